package naming

import (
	"cmp"
	"fmt"

	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping/internal/clean"
	"github.com/tf-inventory/tf-inventory/mapping/internal/draft"
)

// SeparateFromGroups sees to it that no host has a group's name: Ansible would
// put that host's variables, its address among them, on the group.
func SeparateFromGroups(d *draft.Draft) error {
	r := &registry{draft: d, avoidGroups: true}
	for _, h := range d.Included() {
		if err := r.separate(h); err != nil {
			return err
		}
	}
	return nil
}

func (r *registry) separate(h *draft.Host) error {
	g := r.draft.Group(h.Name)
	switch {
	case isReserved(h) && isPinned(h):
		return fmt.Errorf("%s: a host cannot be called %s; rename it", h.Origin.Subject(), h.Name)
	case isReserved(h):
		r.addSuffix(h, "Ansible reserves that name")
	case g == nil:
	case givesWay(g, h):
		g.Dropped = true
	case h.Naming == draft.NameChosen: // CheckChosen sees to it, once the group is filled
	case h.IsNamedByTool && h.IsIn(g) && g.HoldsOnly(h) && !g.HasChildren():
		h.Naming = draft.NameChosen
	case g.Derived || h.Naming == draft.NameDerived:
		r.addSuffix(h, "a group has that name")
	case h.HasAddress():
		return fmt.Errorf("%s is the name of both a host and a group, and Ansible would give the host's address to the group; rename one", h.Name)
	default:
		r.draft.Warn("%s is the name of both a host and a group, so Ansible's patterns select the host alone; rename one", h.Name)
	}
	return nil
}

func isReserved(h *draft.Host) bool {
	if h.Name == "localhost" {
		return h.Naming == draft.NameDerived
	}
	return h.Name == inventory.All || h.Name == "ungrouped"
}

// givesWay reports whether a group is left out for the host of its name.
func givesWay(g *draft.Group, h *draft.Host) bool {
	if !g.Derived {
		return false
	}
	saysNothingMore := !g.Counted && g.Login == "" && g.HoldsOnly(h)
	return isPinned(h) || h.KeepsName || saysNothingMore
}

func (r *registry) addSuffix(h *draft.Host, why string) {
	r.rename(h, suffixed(h), why+", so it has a suffix")
}

func suffixed(h *draft.Host) string {
	return clean.Host(h.Name + "-" + cmp.Or(h.Origin.Key(), h.Origin.Block(), "host"))
}

// ApartFromGroup returns the name that h will have, going by the groups so far.
func ApartFromGroup(d *draft.Draft, h *draft.Host) string {
	g := d.Group(h.Name)
	if isReserved(h) || g != nil && !givesWay(g, h) {
		return suffixed(h)
	}
	return h.Name
}
