package naming

import (
	"fmt"
	"slices"

	"github.com/tf-inventory/tf-inventory/mapping/internal/draft"
	"github.com/tf-inventory/tf-inventory/mapping/internal/trace"
)

// CheckChosen checks the names that rename gave, once the hosts are sorted and the groups are filled.
func CheckChosen(d *draft.Draft) error {
	hosts := d.Hosts()
	for i, h := range hosts {
		if i > 0 && hosts[i-1].Name == h.Name {
			return trace.Blame("rename", fmt.Errorf("%s and %s would both be called %s; give one another name", describe(hosts[i-1]), describe(h), h.Name))
		}
		g := d.Group(h.Name)
		if h.Naming != draft.NameChosen || g == nil || g.Dropped {
			continue
		}
		// Ansible gives such a host's variables to the group, which is harmless only if it is alone there.
		members := d.Roster().Members(g)
		other := slices.IndexFunc(members, func(m *draft.Host) bool { return m != h })
		switch {
		case other >= 0:
			return trace.Blame("rename", fmt.Errorf("%s is the name of a group that holds %s, and Ansible would give that the host's address; "+
				"choose another name", h.Name, members[other].Name))
		case len(members) == 0:
			return trace.Blame("rename", fmt.Errorf("%s is the name of a group that does not hold that host; choose another name", h.Name))
		}
	}
	return nil
}

func describe(h *draft.Host) string { return h.Origin.Subject() + " in " + h.Origin.Source.Name }
