package describe

import (
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A StateTool is another program that makes an inventory of states. It sees every attribute.
type StateTool struct {
	BuiltIn

	// Present returns how the tool lists a machine, or false if it does not.
	Present func(Machine) (Listing, bool)
	// OtherTypes, which may be nil, reports whether to offer Present a type that the catalogue lacks.
	OtherTypes func(resourceType string) bool

	SharesOutputs    bool // every output that is not a secret is a variable of all the hosts
	KeepsOrder       bool // a group's hosts are in the order of their resources, and not of their names
	AllowsGroupOfOne bool // a host may have the name of a group in which it is alone
}

// Reads needs every attribute.
func (t *StateTool) Reads(_, _ string) bool { return true }

// ListsUnknownType asks OtherTypes.
func (t *StateTool) ListsUnknownType(resourceType string) bool {
	return t.OtherTypes != nil && t.OtherTypes(resourceType)
}

// ListsContainers is true, as the tools do not tell them from machines.
func (t *StateTool) ListsContainers() bool { return true }

// SharedVars follows SharesOutputs.
func (t *StateTool) SharedVars(source *draft.Source) inventory.Map {
	if !t.SharesOutputs {
		return nil
	}
	return source.Outputs.Pick(draft.Selection{All: true}, source.Secrets).Values
}

// Describe lists each machine as Present says.
func (t *StateTool) Describe(d *draft.Draft, machines []*draft.Host, o *options.Options) error {
	for _, h := range machines {
		machine := machineOf(h, o)
		machine.Attributes = h.Origin.PickAttributes(draft.Selection{All: true}).Values
		listing, isListed := t.Present(machine)
		if !isListed {
			h.Exclusion = notListed
			continue
		}
		rank := draft.Unranked
		if t.KeepsOrder {
			rank = d.NextRanks(1)
		}
		listing.applyTo(d, h, rank)
		h.MayShareGroupName = t.AllowsGroupOfOne
	}
	return nil
}
