package naming

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// Check refuses the names that the user wrote and that clash, once the groups are filled.
func Check(d *draft.Draft) {
	chosen := map[string]*draft.Host{}
	for _, h := range d.Hosts() {
		if h.Naming == draft.NameChosen && chosen[h.Name] == nil {
			chosen[h.Name] = h
		}
	}
	for _, h := range d.Hosts() {
		if other := chosen[h.Name]; other != nil && other != h {
			d.Refuse("name "+h.Name, options.Blame("rename", hint.Errorf("%s and %s would both be called %s", other.Origin.Place(), h.Origin.Place(), h.Name).
				Hint("give one of them another name")))
		}
		if g := d.Group(h.Name); g != nil && !g.Dropped {
			checkHostNamedAsGroup(d, h, g)
		}
	}
	checkHostVars(d)
}

// checkHostNamedAsGroup looks at a host with a group's name. Ansible gives such a host's variables
// to the group, which is harmless only if the host is alone there.
func checkHostNamedAsGroup(d *draft.Draft, h *draft.Host, g *draft.Group) {
	members := d.MemberList().Members(g)
	other := slices.IndexFunc(members, func(m *draft.Host) bool { return m != h })
	hasVariables := len(h.Vars()) > 0
	var problem hint.Problem
	switch {
	case other >= 0 && hasVariables:
		problem = hint.Errorf("%s is the name of both a host and a group, so Ansible would give that host's variables to %s", h.Name, members[other].Name)
	case len(members) == 0 && hasVariables:
		problem = hint.Errorf("%s is the name of both a host and a group that does not contain it, so Ansible would lose that host's variables", h.Name)
	case h.Naming != draft.NameChosen || other >= 0:
		d.Warn("%s is the name of both a host and a group, so Ansible's patterns select only the host. Rename one of them", h.Name)
		return
	default:
		return
	}
	if h.Naming == draft.NameChosen {
		d.Refuse("name "+h.Name, options.Blame("rename", problem.Hint("choose another name")))
		return
	}
	d.Refuse("name "+h.Name, problem.Offer(renaming(h)))
}

func renaming(h *draft.Host) hint.Choice {
	return hint.Set("to rename the host", "rename: "+yamlfile.Flow(inventory.Map{{Key: h.Name, Value: h.Name + "-host"}}))
}
