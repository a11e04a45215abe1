package mapping

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tf-inventory/tf-inventory/inventory"
)

// separateNamesFromGroups sees to it that no host has a group's name: Ansible
// would put that host's variables, its address among them, on the group.
func (b *build) separateNamesFromGroups() error {
	b.namesSettled = true
	for _, h := range b.hosts {
		g := b.groups[h.name]
		reserved := h.name == inventory.All || h.name == "ungrouped" || h.name == "localhost" && !h.written
		switch {
		case reserved && h.pinned:
			return fmt.Errorf("%s: a host cannot be called %s; rename it", h.subject(), h.name)
		case reserved:
			b.suffix(h, "Ansible reserves that name")
		case g == nil:
		case g.derived && (h.pinned || !g.counted && g.login == "" && g.holdsOnly(h)):
			g.dropped = true
		case g.derived || !h.written:
			b.suffix(h, "a group has that name")
		case h.hasAddress():
			return fmt.Errorf("%s is the name of both a host and a group, and Ansible would give the host's address to the group; rename one", h.name)
		default:
			b.warn("%s is the name of both a host and a group, so Ansible's patterns select the host alone; rename one", h.name)
		}
	}
	b.sortHosts()
	return nil
}

func (g *group) holdsOnly(h *host) bool {
	return g.candidates == 1 && slices.ContainsFunc(h.groups, func(m membership) bool { return m.group == g })
}

func (h *host) hasAddress() bool {
	_, found := h.variables().Get("ansible_host")
	return found
}

func (b *build) suffix(h *host, why string) {
	b.claim(h, cleanName(h.name+"-"+cmp.Or(suffixes[0].of(h), suffixes[1].of(h), "host")), why+", so it has a suffix")
}
