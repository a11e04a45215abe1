// Package compat stands in for the tools that this one replaces. Each is one
// file that adjusts the Settings, so the main path has no branch for any of them.
package compat

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Settings are what a run is made of.
type Settings struct {
	Rules   mapping.Rules
	Sources []source.Spec
	Options source.Options

	// RootModuleOnly leaves out the resources of child modules.
	RootModuleOnly bool
	// Format and Print, if set, replace the chosen output.
	Format string
	Print  func(io.Writer, *inventory.Inventory) error
}

var modes = map[string]func(*Settings, *pflag.FlagSet) error{
	"kubespray":           kubespray,
	"nbering":             nbering,
	"sacloud":             sacloud,
	"terraform-inventory": terraformInventory,
}

// theirFlags are the other tools' flags, each with the mode that has it.
var theirFlags = map[string]string{"inventory": "terraform-inventory", "root": "kubespray", "hostfile": "kubespray", "nometa": "kubespray"}

// AddFlags adds the other tools' flags, hidden. The mode is not known until the config is read.
func AddFlags(flags *pflag.FlagSet) {
	for name := range theirFlags {
		if name == "root" {
			flags.String(name, "", "")
		} else {
			flags.Bool(name, false, "")
		}
		flags.Lookup(name).Hidden = true
	}
}

// ByLink returns the mode that the program's name asks for, or "".
func ByLink(called string) string {
	switch strings.TrimSuffix(filepath.Base(called), ".exe") {
	case "terraform-inventory":
		return "terraform-inventory"
	case "sacloud_inventory.py":
		return "sacloud"
	}
	return ""
}

// Apply adjusts s to a mode, which may be "" for none.
func Apply(mode string, s *Settings, flags *pflag.FlagSet) error {
	mode = strings.ToLower(mode)
	for _, name := range slices.Sorted(maps.Keys(theirFlags)) {
		if flags.Changed(name) && theirFlags[name] != mode {
			return fmt.Errorf("--%s needs --compat %s", name, theirFlags[name])
		}
	}
	if mode == "" {
		return nil
	}
	apply := modes[mode]
	if apply == nil {
		return &mapping.RuleError{Key: "compat", Err: fmt.Errorf("%q is not one of %s", mode, strings.Join(slices.Sorted(maps.Keys(modes)), ", "))}
	}
	return apply(s, flags)
}

// Prepare takes out of a state what the settings leave out.
func (s *Settings) Prepare(state *tfstate.State) {
	if s.RootModuleOnly {
		state.Resources = slices.DeleteFunc(state.Resources, func(r tfstate.Resource) bool { return r.Module != "" })
	}
}

// listMachines makes s list machines alone, stopped or not, as all these tools do.
func (s *Settings) listMachines(style mapping.Style) {
	if s.Rules.HostsFrom == nil {
		s.Rules.HostsFrom = []string{"resources"}
	}
	s.Rules.IncludeStopped, s.Rules.Style = true, &style
}

// perState caches something about each state.
func perState[T any](compute func(*tfstate.State) T) func(*tfstate.State) T {
	known := map[*tfstate.State]T{}
	return func(s *tfstate.State) T {
		if _, ok := known[s]; !ok {
			known[s] = compute(s)
		}
		return known[s]
	}
}

// list returns a list attribute, which is empty where the state has null.
func list(m inventory.Map, key string) []any {
	return append([]any{}, inventory.Member[[]any](m, key)...)
}
