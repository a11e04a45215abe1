package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tf-inventory/tf-inventory/internal/fnmatch"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
)

func checkGlobs(members map[string][]string) error {
	for _, name := range sortedKeys(members) {
		for _, item := range members[name] {
			if !fnmatch.IsValid(item) {
				return options.Blame("members."+name, fmt.Errorf("%q is not a valid glob", item))
			}
		}
	}
	return nil
}

// FillMembers fills each group of "members" in the order of its globs. The hosts must be sorted.
func (p *Program) FillMembers(d *draft.Draft) error {
	if len(p.rules.Members) == 0 {
		return nil
	}
	r := p.newResolver(d, d.MemberList(), groupsAndHosts)
	if err := r.resolve(); err != nil {
		return err
	}
	for _, f := range r.fillings {
		for _, h := range r.takenOut(f) {
			d.Leave(h, f.group)
		}
		for _, h := range f.added {
			d.Join(h, f.group, d.NextRanks(1), "members")
		}
	}
	for _, f := range r.fillings {
		r.reportUnmatched(d, f, p.mayBeDerived)
		f.checkRemovals(d)
	}
	return nil
}

func (r *resolver) reportUnmatched(d *draft.Draft, f *filling, mayBeDerived func(*draft.Draft, string) bool) {
	for _, item := range f.globs {
		name := strings.TrimPrefix(item, "!")
		isExclusion := item != name
		if (hasWildcard(name) && !isExclusion) || len(r.matches(name, nil, d.MemberList())) > 0 {
			continue
		}
		if hasWildcard(name) { // it may be meant for machines to come, so only check reports it
			d.AddUnmatchedVerdict("members."+f.group.Name, item)
			continue
		}
		g := d.Group(name)
		if isExclusion && g == nil && len(d.Hosts()) > 0 && !d.IsNarrowed() && !isLeftOut(d, name) && !mayBeDerived(d, name) {
			d.RefuseRule("members."+f.group.Name, hint.Errorf("%q matches no host, group or machine, so the group would be too wide", item).Hint("correct or remove it"))
		} else if g == nil || g.Derived { // a group that the user wrote may be empty on purpose
			d.Unmatched("members."+f.group.Name, name)
		}
	}
}

// isLeftOut reports whether a name is that of a machine that is not a host now, such as a stopped one.
func isLeftOut(d *draft.Draft, name string) bool {
	return slices.ContainsFunc(d.Candidates, func(h *draft.Host) bool {
		return h.Name == name || h.BareName == name || h.Origin.Block() == name || strings.HasPrefix(h.Origin.Subject(), name)
	})
}

// mayBeDerived reports whether a name may be that of a derived group, which does not exist while it is empty.
func (p *Program) mayBeDerived(d *draft.Draft, name string) bool {
	prefixes := []string{"tag", "type", "zone", "login", "module", "workspace", "state", "os"}
	for _, keyed := range p.rules.KeyedGroups {
		prefixes = append(prefixes, keyed.Prefix)
	}
	for _, w := range d.Sources[0].Environment {
		prefixes = append(prefixes, w.Name)
	}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return prefix == "" || strings.HasPrefix(name, prefix+"_") })
}

// hasWildcard takes brackets for those of a Terraform address if they follow a dot.
func hasWildcard(item string) bool {
	class := strings.IndexByte(item, '[')
	return strings.ContainsAny(item, "*?") || (class >= 0 && !strings.Contains(item[:class], "."))
}

// checkRemovals refuses a !GLOB that had no effect, as Ansible has no way to take a host out of a child's parent.
func (f *filling) checkRemovals(d *draft.Draft) {
	if len(f.barred) == 0 {
		return
	}
	for _, child := range f.group.Children() {
		for _, h := range d.MemberList().Members(child) {
			place, isBarred := f.barred[h]
			if !isBarred || f.isAdded[h] {
				continue
			}
			key := "members." + f.group.Name
			d.RefuseRule(key, hint.Errorf("%q cannot remove %s, which belongs to %s through its child group %s", f.globs[place], h.Name, f.group.Name, child.Name).
				Hint(`remove %[2]s from "children", and set "members: {%[1]s: [%[2]s, '%[3]s']}"`, f.group.Name, child.Name, f.globs[place]))
			return
		}
	}
}

// A memberChange is what "members" does to one host's groups.
type memberChange struct{ joins, leaves []string }

func (c memberChange) applyTo(groups []string) []string {
	kept := slices.DeleteFunc(slices.Clone(groups), func(name string) bool { return slices.Contains(c.leaves, name) })
	return append(kept, c.joins...)
}

// previewMembers says what "members" makes of the names and groups that exist
// so far, for expressions to see. It changes nothing.
func (p *Program) previewMembers(d *draft.Draft, by matching) map[*draft.Host]memberChange {
	if len(p.rules.Members) == 0 {
		return nil
	}
	// A machine that is left out takes part in naming, so it must see the same groups as if it ran.
	r := p.newResolver(d, d.MemberListOf(d.Candidates), by)
	_ = r.resolve() // FillMembers reports it
	changes := map[*draft.Host]memberChange{}
	for _, f := range r.fillings {
		for _, h := range r.takenOut(f) {
			changes[h] = memberChange{changes[h].joins, append(changes[h].leaves, f.group.Name)}
		}
		for _, h := range f.added {
			changes[h] = memberChange{append(changes[h].joins, f.group.Name), changes[h].leaves}
		}
	}
	return changes
}

// matching says which names globs are tried on.
type matching int

const (
	groupsOnly matching = iota
	groupsAndHosts
)

// A filling is one group of "members" while it is filled.
type filling struct {
	group *draft.Group
	globs []string
	// barred gives for each host the place of the last !GLOB that takes it out.
	barred map[*draft.Host]int

	added   []*draft.Host
	isAdded map[*draft.Host]bool
}

// A resolver works out the fillings without touching the draft.
type resolver struct {
	start    *draft.MemberList
	fillings []*filling // by name
	groups   *fnmatch.Index[*draft.Group]
	hosts    *fnmatch.Index[*draft.Host]
	by       matching
	machines func() machineIndex // made on first use
}

func (p *Program) newResolver(d *draft.Draft, start *draft.MemberList, by matching) *resolver {
	// Two keys can be one group, as front-end and front_end are where a rule makes the first.
	byGroup := map[*draft.Group]*filling{}
	for _, name := range sortedKeys(p.rules.Members) {
		g := d.WrittenGroup(p.rules.ConfigGroup(name))
		if byGroup[g] == nil {
			byGroup[g] = &filling{group: g}
		}
		byGroup[g].globs = append(byGroup[g].globs, p.rules.Members[name]...)
	}
	groups := slices.DeleteFunc(d.Groups(), func(g *draft.Group) bool { return g.Dropped })
	return &resolver{
		start:    start,
		by:       by,
		machines: sync.OnceValue(func() machineIndex { return indexMachines(start.Hosts()) }),
		fillings: slices.SortedFunc(maps.Values(byGroup), func(a, b *filling) int { return cmp.Compare(a.group.Name, b.group.Name) }),
		groups:   fnmatch.NewIndex(groups, func(g *draft.Group) []string { return []string{g.Name} }),
		hosts: fnmatch.NewIndex(start.Hosts(), func(h *draft.Host) []string {
			if by == groupsOnly {
				return nil
			}
			return slices.Compact([]string{h.Name, h.BareName})
		}),
	}
}

// resolve fills the groups. A !GLOB may name another of them, so it starts again until what is barred stays the same.
func (r *resolver) resolve() error {
	r.bar(r.start)
	for range len(r.fillings) + 1 {
		changed := r.bar(r.fill())
		if changed == nil {
			return nil
		}
	}
	unsettled := r.bar(r.fill())
	if unsettled == nil {
		return nil
	}
	return options.Blame("members."+unsettled.group.Name, hint.Errorf("what it removes depends on what it contains").Hint("remove one of the ! globs"))
}

// bar works out what each !GLOB takes out, and returns the first filling in which that changed.
func (r *resolver) bar(memberList *draft.MemberList) (changed *filling) {
	for _, f := range r.fillings {
		barred := map[*draft.Host]int{}
		for place, glob := range f.globs {
			negated, isNegated := strings.CutPrefix(glob, "!")
			if !isNegated {
				continue
			}
			for _, h := range r.matches(negated, f.group, memberList) {
				barred[h] = place
			}
		}
		if changed == nil && !maps.Equal(barred, f.barred) {
			changed = f
		}
		f.barred = barred
	}
	return changed
}

// fill goes round until nothing is added, as a glob may name another of the groups.
func (r *resolver) fill() *draft.MemberList {
	for _, f := range r.fillings {
		f.added = nil
		f.isAdded = map[*draft.Host]bool{}
	}
	for {
		memberList := r.memberList()
		grew := false
		for _, f := range r.fillings {
			before := len(f.added)
			r.addMatches(f, memberList)
			grew = grew || len(f.added) > before
		}
		if !grew {
			return memberList
		}
	}
}

func (r *resolver) addMatches(f *filling, memberList *draft.MemberList) {
	for place, glob := range f.globs {
		if strings.HasPrefix(glob, "!") {
			continue
		}
		for _, h := range r.matches(glob, f.group, memberList) {
			takenOutLater := f.barred[h] > place
			if !f.isAdded[h] && !takenOutLater {
				f.isAdded[h] = true
				f.added = append(f.added, h)
			}
		}
	}
}

// matches returns the hosts of the groups that glob names, other than own, and then the hosts that it names.
// A name that neither has may be the own name of a machine that the rules call otherwise.
func (r *resolver) matches(glob string, own *draft.Group, memberList *draft.MemberList) []*draft.Host {
	if glob == "*" { // it would match every derived group, and scramble the hosts' order
		return memberList.Hosts()
	}
	machines := r.machinesAt(glob)
	if len(machines) > 0 {
		return machines
	}
	var hosts []*draft.Host
	for _, g := range r.groups.Match(glob) {
		if g != own {
			hosts = append(hosts, memberList.Members(g)...)
		}
	}
	hosts = append(hosts, r.hosts.Match(glob)...)
	if len(hosts) == 0 && r.by == groupsAndHosts && len(r.groups.Match(glob)) == 0 {
		return r.machines().byOwnName[glob]
	}
	return hosts
}

// machinesAt returns the machines, in each state, that have a Terraform address or are instances of the resource there.
func (r *resolver) machinesAt(text string) []*draft.Host {
	if !strings.Contains(text, ".") {
		return nil
	}
	return r.machines().byAddress[text]
}

// A machineIndex finds machines by what does not depend on the rules.
type machineIndex struct{ byAddress, byOwnName map[string][]*draft.Host }

func indexMachines(hosts []*draft.Host) machineIndex {
	x := machineIndex{byAddress: map[string][]*draft.Host{}, byOwnName: map[string][]*draft.Host{}}
	for _, h := range hosts {
		if !h.IsMachine() {
			continue
		}
		addresses := append(h.Subjects(), draft.WithoutKeys(h.Origin.Subject()))
		slices.Sort(addresses)
		for _, at := range slices.Compact(addresses) {
			x.byAddress[at] = append(x.byAddress[at], h)
		}
		if h.Facts.Name != "" {
			x.byOwnName[h.Facts.Name] = append(x.byOwnName[h.Facts.Name], h)
		}
	}
	return x
}

// takenOut returns the hosts that were in the group already and that a !GLOB names.
func (r *resolver) takenOut(f *filling) []*draft.Host {
	var hosts []*draft.Host
	for _, m := range r.start.Own(f.group) {
		_, isBarred := f.barred[m.Host]
		if isBarred {
			hosts = append(hosts, m.Host)
		}
	}
	return hosts
}

// member list returns the groups as they would be with what has been added so far.
func (r *resolver) memberList() *draft.MemberList {
	changed := make(map[*draft.Group][]draft.Member, len(r.fillings))
	for _, f := range r.fillings {
		var ranked, added, unranked []draft.Member
		for _, m := range r.start.Own(f.group) {
			_, isBarred := f.barred[m.Host]
			switch {
			case isBarred:
				continue
			case m.Rank == draft.Unranked:
				unranked = append(unranked, m)
			default:
				ranked = append(ranked, m)
			}
		}
		for _, h := range f.added {
			added = append(added, draft.Member{Host: h})
		}
		changed[f.group] = slices.Concat(ranked, added, unranked) // a host that comes twice counts where it comes first
	}
	return r.start.With(changed)
}
