package compat

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/inventory"
)

// Flags are those of the other tools' flags that were given, with their values.
type Flags map[string]string

// modeOfFlag gives the mode that has each flag.
var modeOfFlag = map[string]string{"inventory": "terraform-inventory", "root": "kubespray", "hostfile": "kubespray", "nometa": "kubespray"}

// IsFlag reports whether one of the other tools has a flag of that name.
func IsFlag(name string) bool { return modeOfFlag[name] != "" }

// AddFlags adds the other tools' flags, hidden. The mode is not known until the config is read.
func AddFlags(set *pflag.FlagSet) {
	for name := range modeOfFlag {
		if name == "root" {
			set.String(name, "", "")
		} else {
			set.Bool(name, false, "")
		}
		set.Lookup(name).Hidden = true
	}
}

// Given returns the other tools' flags that were parsed.
func Given(set *pflag.FlagSet) Flags {
	given := Flags{}
	for name := range modeOfFlag {
		if set.Changed(name) {
			given[name] = set.Lookup(name).Value.String()
		}
	}
	return given
}

func (f Flags) has(name string) bool {
	_, isGiven := f[name]
	return isGiven
}

func (f Flags) check(mode string) error {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if modeOfFlag[name] != mode {
			return fmt.Errorf("--%s needs --compat %s", name, modeOfFlag[name])
		}
	}
	return nil
}

// Format returns the format that the flags ask for, or "".
func (f Flags) Format() string {
	if f.has("inventory") {
		return "ini"
	}
	return ""
}

// Printer returns what the flags ask to print the inventory with, or nil.
func (f Flags) Printer() func(io.Writer, *inventory.Inventory) error {
	switch {
	case f.has("hostfile"):
		return printHostfile
	case f.has("nometa"):
		return printWithoutMeta
	}
	return nil
}
