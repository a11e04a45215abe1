package draft

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Naming says how firmly a host holds its name.
type Naming uint8

// The ways of naming, from the weakest.
const (
	NameDerived Naming = iota // from the state, or by a rule
	NameWritten               // by the user, in an output
	NamePinned                // by the user, for Ansible; it must not change
	NameChosen                // by rename; it may even be that of a group
)

// A Host is a candidate for the inventory.
type Host struct {
	// The earlier steps propose a name, and say why. Only package naming sets the final one.
	ProposedName string
	ProposedBy   string
	Naming       Naming
	Name         string
	BareName     string // before any suffix

	Origin     *Origin
	Duplicates []*Origin      // the same machine in other states
	Facts      *catalog.Facts // shared with what find returned, so a change needs a copy
	Record     tfstate.Value  // the first record that describes it
	Exclusion  Exclusion

	MayShareGroupName bool // if it is alone there, as under the tool that plays were written for
	HasExplicitRecord bool
	KeepsAddress      bool         // the user chose it, so a bastion does not swap it for the private one
	LacksAddress      bool         // it has nothing in the user's address list
	OwnPort           uint16       // that it listens on, if ansible_port is a forwarded one
	AddressKind       address.Kind // of the derived ansible_host

	// Its own variables are two layers. Derived ones yield to its groups' variables, and written ones override them.
	Derived inventory.Map
	Written inventory.Map
	// RuleVars are for expressions alone.
	RuleVars inventory.Map
	// Sensitive holds the paths in them of the values that came from secrets.
	Sensitive [][]string

	Notes []Note

	memberships []membership
}

// A Note says where a part of a host came from. A host has many, so it holds only a part of a mapping.Decision.
type Note struct {
	About       mapping.Aspect
	Key, Reason string
}

// Included reports whether the host is in the inventory, as far as is known.
func (h *Host) Included() bool { return h.Exclusion.Verdict == "" }

// IsMachine reports whether the host is a resource of a machine type.
func (h *Host) IsMachine() bool { return h.Origin.Kind.IsMachine() }

// Subjects returns what Terraform calls the host, in each state that has it.
func (h *Host) Subjects() []string {
	subjects := []string{h.Origin.Subject()}
	for _, duplicate := range h.Duplicates {
		subjects = append(subjects, duplicate.Subject())
	}
	return subjects
}

// Writes reports whether the user wrote that variable for the host.
func (h *Host) Writes(name string) bool {
	_, found := h.Written.Get(name)
	return found
}

// Var returns one of the host's own variables.
func (h *Host) Var(name string) (any, bool) {
	value, found := h.Written.Get(name)
	if found {
		return value, true
	}
	return h.Derived.Get(name)
}

// HasAddress reports whether the host has an ansible_host of its own.
func (h *Host) HasAddress() bool {
	_, found := h.Var("ansible_host")
	return found
}

// Vars returns the host's own variables.
func (h *Host) Vars() inventory.Map {
	if len(h.Written) == 0 {
		return slices.Clip(h.Derived)
	}
	vars := make(inventory.Map, 0, len(h.Derived)+len(h.Written))
	for _, f := range h.Derived {
		if !h.Writes(f.Key) {
			vars = append(vars, f)
		}
	}
	return append(vars, h.Written...)
}

// Write sets a variable that the user wrote.
func (d *Draft) Write(h *Host, name string, value any, from string) {
	h.Written.Set(name, value)
	d.Note(h, mapping.AboutVariable, name, from)
}

// WriteMissing is Write for those of vars that nothing has written yet.
func (d *Draft) WriteMissing(h *Host, vars inventory.Map, from string) {
	for _, f := range vars {
		if !h.Writes(f.Key) {
			d.Write(h, f.Key, f.Value, from)
		}
	}
}

// Derive sets a variable that comes from the state.
func (d *Draft) Derive(h *Host, name string, value any, from string) {
	h.Derived.Set(name, value)
	d.Note(h, mapping.AboutVariable, name, from)
}
