package describe

import (
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// BuiltIn is the mode without "compat". The others embed it, and override what their tools do differently.
type BuiltIn struct{}

// Reads needs no other attribute.
func (BuiltIn) Reads(_, _ string) bool { return false }

// ListsUnknownType leaves such a type to "resource_types".
func (BuiltIn) ListsUnknownType(string) bool { return false }

// ListsPool leaves the choice to "pools".
func (BuiltIn) ListsPool(string) bool { return true }

// ListsContainers is false, as containers beside machines are usually what runs on them.
func (BuiltIn) ListsContainers() bool { return false }

// Describe treats machines as it does any other host.
func (BuiltIn) Describe(d *draft.Draft, machines []*draft.Host, o *options.Options) error {
	FromFacts(d, machines, o)
	return nil
}

// SharedVars leaves the choice to "output_vars".
func (BuiltIn) SharedVars(*draft.Source) inventory.Map { return nil }

// GroupName follows Ansible's constructed plugin.
func (BuiltIn) GroupName(name string) string { return draft.ConstructedGroupName(name) }

// MayLack is false, as a rule sees the attributes under their own names.
func (BuiltIn) MayLack(string) bool { return false }

// CheckPath looks only at the variable, as the keys below it are the user's.
func (BuiltIn) CheckPath(path options.Path) error {
	if path.HasDefault || path.IsSet("") {
		return nil
	}
	name := path.Steps[0]
	return hint.Errorf("no host has a variable or attribute called %s", name).
		Hint(`check its spelling with "tf-inventory --attributes all", or write "%s | default(VALUE)"`, name)
}
