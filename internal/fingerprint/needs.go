package fingerprint

import (
	"maps"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
)

// classesOf returns the classes of some hosts. With dynamic inventories, whose hosts are in every run, any play may run.
func (g *Graph) classesOf(hosts map[string]string, withDynamic bool) []*class {
	var classes []*class
	isListed := map[*class]bool{}
	for _, h := range g.hosts {
		if hosts[h.name] != "" && !isListed[h.class] {
			isListed[h.class] = true
			classes = append(classes, h.class)
		}
	}
	if withDynamic && g.dynamic.File != "" {
		all := func(string) bool { return true }
		classes = append(classes, g.classOf(g.plays, append(varsOf(g.project.GroupVars, all), varsOf(g.project.HostVars, all)...)))
	}
	return classes
}

// AddNeeded adds to the selected hosts, each of which has a reason, those that their plays need beside them.
func (g *Graph) AddNeeded(selected map[string]string, isAllowed func(host string) bool) {
	isFollowed := map[*hostSet]bool{}
	for queue := g.classesOf(selected, true); len(queue) > 0; queue = queue[1:] {
		for _, n := range g.linksOf(queue[0]).needs {
			if n.isGathered || isFollowed[n.hosts] {
				continue
			}
			isFollowed[n.hosts] = true
			for _, h := range n.hosts.members {
				if selected[h.name] == "" && isAllowed(h.name) {
					selected[h.name] = n.reason
					queue = append(queue, h.class)
				}
			}
		}
	}
}

// FactsToGather returns the other hosts whose facts the selected ones read. It has patterns too, if only Ansible knows all their hosts.
func (g *Graph) FactsToGather(selected map[string]string, withDynamic bool) []string {
	isWanted, isFollowed := map[string]bool{}, map[*hostSet]bool{}
	for _, c := range g.classesOf(selected, withDynamic) {
		for _, s := range g.linksOf(c).facts {
			if isFollowed[s] {
				continue
			}
			isFollowed[s] = true
			if g.dynamic.File != "" && !withDynamic && !jsonvar.LooksLikeTemplate(s.pattern) {
				isWanted[s.pattern] = true
			}
			for _, h := range s.members {
				if selected[h.name] == "" {
					isWanted[h.name] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(isWanted))
}

// An Outcome is how a run went.
type Outcome struct {
	Selected map[string]string
	Due      map[string]string // the hosts that need a run, selected or not
	Failed   map[string]bool   // or unreachable, also for gathering
	// LacksFacts has the unselected hosts whose facts a full run would have gathered.
	LacksFacts map[string]bool
}

// Lacking returns the selected hosts that did not have all that they read, each with what it lacked.
func (g *Graph) Lacking(o Outcome) map[string]string {
	own := map[*class]string{}
	for _, c := range g.classesOf(o.Selected, false) {
		own[c] = o.lackedBy(g.linksOf(c))
	}
	lacking := map[string]string{}
	for _, h := range g.hosts {
		if o.Selected[h.name] == "" {
			continue
		}
		// A provider that lacked something may have given a wrong value.
		if i := slices.IndexFunc(g.closureOf(h.class), func(c *class) bool { return own[c] != "" }); i >= 0 {
			lacking[h.name] = own[h.class.closure[i]]
		}
	}
	return lacking
}

func (o Outcome) lackedBy(l *links) string {
	var read, needed, providers []*hostSet
	for _, r := range l.reads {
		read = append(read, r.hosts)
	}
	for _, n := range l.needs {
		if n.isProvider {
			providers = append(providers, n.hosts)
		}
		if !n.isGathered {
			needed = append(needed, n.hosts)
		}
	}
	if name := firstIn(append(read, providers...), func(name string) bool { return o.Failed[name] }); name != "" {
		return "reads " + name + ", which failed"
	}
	if name := firstIn(needed, func(name string) bool { return o.Selected[name] == "" }); name != "" {
		return "ran without " + name
	}
	if name := firstIn(providers, func(name string) bool { return o.Selected[name] == "" && o.Due[name] != "" }); name != "" {
		return "ran without " + name
	}
	if name := firstIn(l.facts, func(name string) bool { return o.LacksFacts[name] }); name != "" {
		return "lacked the facts of " + name
	}
	return ""
}

func firstIn(sets []*hostSet, holds func(name string) bool) string {
	for _, s := range sets {
		for _, h := range s.members {
			if holds(h.name) {
				return h.name
			}
		}
	}
	return ""
}

// Adders returns the hosts whose plays use add_host.
func (g *Graph) Adders() []string {
	var names []string
	for _, p := range lists.Filter(g.makers, func(p *play) bool { return p.AddsHosts }) {
		names = append(names, lists.Map(p.hosts.members, func(h *host) string { return h.name })...)
	}
	return names
}
