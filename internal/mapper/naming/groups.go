package naming

import (
	"cmp"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// AvoidGroups sees to it that no host has a group's name: Ansible would
// put that host's variables, its address among them, on the group.
func AvoidGroups(d *draft.Draft) {
	r := &registry{draft: d, avoidGroups: true}
	for _, h := range d.Included() {
		r.separate(h)
		makeNameUnresolvable(d, h)
	}
}

func (r *registry) separate(h *draft.Host) {
	g := r.draft.Group(h.Name)
	switch {
	case isReserved(h) && isPinned(h):
		r.draft.Refuse("name "+h.Name, hint.Errorf("%s: a host cannot be called %s", h.Origin.Subject(), h.Name).Offer(renaming(h)))
	case isReserved(h):
		r.addSuffix(h, "Ansible reserves that name")
	case g == nil:
		return
	case h.MayShareGroupName && h.IsIn(g) && g.HoldsOnly(h) && !g.HasChildren():
		h.Naming = draft.NameChosen
	case givesWay(r.draft, g, h):
		g.Dropped = true
	case h.Naming == draft.NameChosen:
		return // Check sees to it, once the group is filled
	case g.Derived || h.Naming == draft.NameDerived:
		r.addSuffix(h, "a group has that name")
	}
}

func isReserved(h *draft.Host) bool {
	if h.Name == "localhost" {
		return h.Naming == draft.NameDerived
	}
	return h.Name == inventory.All || h.Name == "ungrouped"
}

// givesWay reports whether a group is left out for the host of its name.
func givesWay(d *draft.Draft, g *draft.Group, h *draft.Host) bool {
	if !g.Derived {
		return false
	}
	_, hasFile := d.AnsibleSettings.Groups[g.Name]
	saysNothingMore := !hasFile && !g.Counted && g.Login == "" && g.HoldsOnly(h)
	return isPinned(h) || saysNothingMore
}

func (r *registry) addSuffix(h *draft.Host, why string) {
	r.rename(h, suffixed(h), why+", so it has a suffix")
}

func suffixed(h *draft.Host) string {
	return draft.SafeHostName(h.Name + "-" + cmp.Or(h.Origin.Key(), h.Origin.Block(), "host"))
}

// ApartFromGroup returns the name that h will have, going by the groups so far.
func ApartFromGroup(d *draft.Draft, h *draft.Host) string {
	g := d.Group(h.Name)
	if isReserved(h) || (g != nil && !givesWay(d, g, h)) {
		return suffixed(h)
	}
	return h.Name
}
