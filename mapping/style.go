package mapping

import (
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping/internal/claim"
	"github.com/tf-inventory/tf-inventory/mapping/internal/describe"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A Style presents machines as another inventory tool does. Everything else,
// from reading sources to keeping names apart, stays as it is.
type Style struct {
	// Adopts reports whether to offer Describe a type that is no known machine. It may be nil.
	Adopts func(resourceType string) bool
	// Describe returns the look of a machine, or false if it is no host.
	Describe func(Machine) (Look, bool)
	// Shared turns a state's outputs, less the secrets, into variables of all its hosts. It may be nil.
	Shared func(outputs inventory.Map) inventory.Map
	// KeepOrder orders a group's hosts as their resources are, not by name.
	KeepOrder bool
}

// Machine is what a Style is shown.
type Machine struct {
	Resource   *tfstate.Resource
	State      *tfstate.State
	Attributes inventory.Map // less the secrets
	Name       string        // its own, or ""
	Address    string        // its best, or ""
	Options    inventory.Map // host variables that the user wrote on the machine itself
}

// Look is how a Style presents a machine.
type Look struct {
	Name   string
	Groups []string
	Vars   inventory.Map
}

// forStage returns the Style in the describe stage's terms.
func (s Style) forStage() *describe.Style {
	present := func(m describe.Machine) (describe.Look, bool) {
		look, isListed := s.Describe(Machine{
			Resource:   m.Origin.Resource,
			State:      m.Origin.Source.State,
			Attributes: m.Origin.PickAttributes(claim.Selection{All: true}).Values,
			Name:       m.Name,
			Address:    m.Address,
			Options:    m.Options,
		})
		return describe.Look(look), isListed
	}
	return &describe.Style{Describe: present, Shared: s.Shared, KeepOrder: s.KeepOrder}
}
