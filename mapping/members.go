package mapping

import (
	"path"
)

// fillMembers fills each group of "members" in the order of its globs.
func (b *build) fillMembers() error {
	if len(b.rules.Members) == 0 {
		return nil
	}
	b.listHosts()
	globs := map[*group][]string{}
	for name, list := range b.rules.Members {
		globs[b.configGroup(name)] = list
	}
	names := sortedKeys(b.groups)
	// A glob may name another such group, so go round until nothing is added.
	for grew := true; grew; b.listHosts() {
		grew = false
		for _, name := range names {
			g := b.groups[name]
			before := g.candidates
			for _, glob := range globs[g] {
				b.addMatches(g, glob, names)
			}
			grew = grew || g.candidates > before
		}
	}
	return nil
}

func (b *build) addMatches(g *group, glob string, groupNames []string) {
	matches := func(name string) bool { ok, _ := path.Match(glob, name); return ok }
	add := func(h *host) {
		b.lastRank++
		b.join(h, g, b.lastRank, "members")
	}
	for _, name := range groupNames {
		// "*" would match every derived group, and scramble the hosts' order.
		if other := b.groups[name]; other != g && !other.dropped && glob != "*" && matches(name) {
			b.eachMember(other, map[*group]bool{}, add)
		}
	}
	for _, h := range b.hosts {
		if matches(h.name) || matches(h.plain) {
			add(h)
		}
	}
}
