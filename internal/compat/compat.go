// Package compat has the modes in which tf-inventory takes the place of another tool, so that plays
// which were written for that tool's names, groups and variables run unchanged.
//
// Each tool is one file that adjusts the Settings: it reads the tool's flags and environment variables,
// and fills in a describe.StateTool. So the main path has no branch for any of them.
package compat

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/compat/cloudplugin"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper/describe"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

var modes = map[string]func(*Settings, Flags) error{
	"kubespray":           kubespray,
	"nbering":             nbering,
	"sacloud":             sacloud,
	"terraform-inventory": terraformInventory,
}

// Names lists the modes.
func Names() []string { return slices.Concat(cloudplugin.Names(), slices.Sorted(maps.Keys(modes))) }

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
func Apply(name string, s *Settings, flags Flags) error {
	name = strings.ToLower(name)
	if err := flags.check(name); err != nil || name == "" {
		return err
	}
	plugin := cloudplugin.Find(name)
	if plugin != nil {
		var err error
		s.Mode, err = plugin.Apply(&s.Rules, s.Plugin, s.Env)
		return err
	}
	apply := modes[name]
	if apply == nil {
		return &mapping.RuleError{Key: "compat", Err: fmt.Errorf("%q is not one of %s", name, strings.Join(Names(), ", "))}
	}
	return apply(s, flags)
}

// listMachines makes s list machines alone, stopped or not, as all these tools do.
func listMachines(s *Settings, tool describe.StateTool) {
	if s.Rules.HostsFrom == nil {
		s.Rules.HostsFrom = []string{"resources"}
	}
	s.Rules.IncludeStopped = true
	present := tool.Present
	tool.Present = func(m describe.Machine) (describe.Listing, bool) {
		listing, isListed := present(m)
		if len(s.Rules.Address) > 0 {
			listing.Vars = withChosenAddress(listing.Vars, m)
		}
		return listing, isListed
	}
	s.Mode = &tool
}

// withChosenAddress lets the key "address" override the other tool's own choice, but not the user's on the machine.
func withChosenAddress(vars inventory.Map, m describe.Machine) inventory.Map {
	chosen := cmp.Or(m.Options.Text("ansible_host"), m.Address)
	if chosen == "" {
		return slices.DeleteFunc(vars, func(f inventory.Field) bool { return f.Key == "ansible_host" })
	}
	vars.Set("ansible_host", chosen)
	return vars
}

// perState caches something about each state, for as long as others keep that state.
func perState[T any](compute func(*tfstate.State) T) func(*tfstate.State) T {
	var cache stack.Cache[struct{}, T]
	return func(s *tfstate.State) T {
		return cache.Get(s, struct{}{}, func() T { return compute(s) })
	}
}

// list returns a list attribute, which is empty where the state has null.
func list(m inventory.Map, key string) []any {
	return append([]any{}, jsonvar.Member[[]any](m, key)...)
}
