package adopt

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/tf-inventory/tf-inventory/inventory"
)

// A chooser finds the most general globs that name exactly a set of hosts.
type chooser struct {
	pairs    []*pair
	derived  map[string]*derivedGroup
	groupsOf map[*pair][]*derivedGroup // those that a rule may use, the best first
	silenced []string                  // derived groups that must stay empty
	isHost   map[string]bool

	names, reversedNames []string // of the hosts, sorted
	oldGroupOf           map[*pair][]*filling
}

// A derivedGroup is one that the states give by themselves.
type derivedGroup struct {
	name    string
	members []*pair
	rank    rank
}

// rank says how good a rule a group makes.
type rank int

const (
	ofResource rank = iota
	ofModule
	ofTag
	byChance // such as a zone
)

func (p *plan) newChooser() *chooser {
	c := &chooser{pairs: p.pairs, derived: map[string]*derivedGroup{}, groupsOf: map[*pair][]*derivedGroup{}, isHost: map[string]bool{}}
	pairNamed := map[string]*pair{}
	for _, pr := range p.pairs {
		pairNamed[pr.host.Name] = pr
		c.isHost[pr.host.Name] = true
		c.addName(pr.host.Name)
	}
	isOutput := map[string]bool{}
	for _, state := range p.States {
		for _, o := range state.Outputs {
			isOutput[loose(o.Name)] = true
		}
	}
	oldGroups := p.oldGroups()
	for _, g := range p.built.Inventory.Groups {
		d := &derivedGroup{name: g.Name}
		for _, name := range p.view.Members(g.Name) {
			if pairNamed[name] != nil {
				d.members = append(d.members, pairNamed[name])
			}
		}
		if len(d.members) == 0 || g.Name == inventory.All {
			continue
		}
		c.derived[g.Name] = d
		d.rank = rankOf(d, isOutput)
		_, hasFile := p.FileVars[g.Name]
		isOld := oldGroups[g.Name] != nil
		switch {
		case !isOld && (hasFile || slices.Contains(p.Idle, g.Name)):
			c.silenced = append(c.silenced, g.Name)
		case d.rank == byChance:
		case !isOld || sameSet(p.view.Members(g.Name), p.namesNow(p.oldView.Members(g.Name))):
			for _, pr := range d.members {
				c.groupsOf[pr] = append(c.groupsOf[pr], d)
			}
		}
	}
	for _, groups := range c.groupsOf {
		slices.SortStableFunc(groups, func(a, b *derivedGroup) int { return cmp.Compare(a.rank, b.rank) })
	}
	slices.Sort(c.names)
	slices.Sort(c.reversedNames)
	return c
}

func (c *chooser) addName(name string) {
	c.names = append(c.names, name)
	c.reversedNames = append(c.reversedNames, reversed(name))
}

func rankOf(d *derivedGroup, isOutput map[string]bool) rank {
	kind, _, _ := strings.Cut(d.name, "_")
	switch {
	case loose(d.name) == loose(d.members[0].label()):
		return ofResource
	case isOutput[loose(d.name)] && d.members[0].hasSubject: // an output that lists machines is there for something else
		return byChance
	case kind == "module":
		return ofModule
	case slices.Contains([]string{"type", "zone", "login", "workspace", "state", "windows"}, kind):
		return byChance
	}
	return ofTag
}

// fill gives each old group its globs.
func (c *chooser) fill(fillings []*filling) {
	c.oldGroupOf = map[*pair][]*filling{}
	for _, f := range fillings {
		for _, pr := range f.own {
			c.oldGroupOf[pr] = append(c.oldGroupOf[pr], f)
		}
	}
	for _, f := range fillings {
		c.fillOne(f)
	}
}

func (c *chooser) fillOne(f *filling) {
	namesake := c.derived[f.Name]
	if namesake == nil {
		f.globs = c.cover(f, f.own)
		return
	}
	strangers := without(namesake.members, f.own)
	holdsAll := len(namesake.members)-len(strangers) == len(f.own)
	switch {
	case len(strangers) == 0:
		f.globs = c.cover(f, without(f.own, namesake.members))
	case holdsAll && len(f.own) > 0 && isStartOfCount(strangers):
		f.globs = c.takeOut(strangers)
	default:
		f.globs = append([]string{"!*"}, c.cover(f, f.own)...)
		f.comment = "the state's group of this name starts empty"
	}
}

func without(pairs, others []*pair) []*pair {
	isOther := map[*pair]bool{}
	for _, pr := range others {
		isOther[pr] = true
	}
	return filter(pairs, func(pr *pair) bool { return !isOther[pr] })
}

// cover returns the globs for a set: one rule if it can, and else one for each resource.
func (c *chooser) cover(f *filling, set []*pair) []string {
	if len(set) == 0 {
		return nil
	}
	inSet := map[*derivedGroup]int{}
	for _, pr := range set {
		for _, g := range c.groupsOf[pr] {
			inSet[g]++
		}
	}
	// within returns the best group that holds all of a part, and nothing outside the set.
	within := func(part []*pair) *derivedGroup {
		for _, g := range c.groupsOf[part[0]] {
			holds := func(pr *pair) bool { return slices.Contains(c.groupsOf[pr], g) }
			if g.name != f.Name && inSet[g] == len(g.members) && every(part, holds) {
				return g
			}
		}
		return nil
	}
	if g := within(set); g != nil {
		return []string{escape(g.name)}
	}
	if len(set) == len(c.pairs) {
		return []string{"*"}
	}
	var globs []string
	isWritten := map[*derivedGroup]bool{}
	for _, part := range byResource(set) {
		g := within(part)
		if g == nil {
			return c.coverParts(f, set, within)
		}
		if !isWritten[g] {
			isWritten[g] = true
			globs = append(globs, escape(g.name))
		}
	}
	return globs
}

// coverParts is for a set that splits a resource.
func (c *chooser) coverParts(f *filling, set []*pair, within func([]*pair) *derivedGroup) []string {
	if glob := c.nameGlob(set); glob != "" {
		return []string{glob}
	}
	var globs []string
	for _, part := range byResource(set) {
		g, glob, rest := within(part), c.nameGlob(part), c.restOfCount(f, part)
		switch {
		case g != nil:
			globs = append(globs, escape(g.name))
		case glob != "":
			globs = append(globs, glob)
		case rest != nil:
			globs = append(globs, rest...)
		default:
			globs = append(globs, listed(part, "")...)
		}
	}
	return slices.Compact(globs)
}

func byResource(set []*pair) [][]*pair {
	var parts [][]*pair
	place := map[string]int{}
	for _, pr := range set {
		resource, _ := pr.resource()
		i, isKnown := place[resource]
		if !isKnown {
			i = len(parts)
			place[resource] = i
			parts = append(parts, nil)
		}
		parts[i] = append(parts[i], pr)
	}
	return parts
}

func listed(set []*pair, sign string) []string {
	var globs []string
	for _, pr := range set {
		if pr.glob() != "" {
			globs = append(globs, sign+pr.glob())
		}
	}
	return globs
}

// restOfCount returns the globs for all but the first machines of a count, or nil.
func (c *chooser) restOfCount(f *filling, part []*pair) []string {
	for _, g := range c.groupsOf[part[0]] {
		if g.rank != ofResource || g.name == f.Name || len(g.members) > 2*len(part)+mostFirst {
			continue
		}
		first := without(g.members, part)
		if isStartOfCount(first) && len(without(first, f.own)) == len(first) {
			return append([]string{escape(g.name)}, c.takeOut(first)...)
		}
	}
	return nil
}

// mostFirst is how many machines at the start of a count may have another role, as a cluster's controllers do.
const mostFirst = 5

func isStartOfCount(set []*pair) bool {
	var keys []string
	for _, pr := range set {
		_, key := pr.resource()
		keys = append(keys, key)
	}
	return len(set) > 0 && len(set) <= mostFirst && sameSet(keys, strings.Split("01234", "")[:len(set)])
}

// takeOut returns the globs that take a few hosts out: their group, if they are one.
func (c *chooser) takeOut(set []*pair) []string {
	for _, f := range c.oldGroupOf[set[0]] {
		if len(f.own) == len(set) && len(f.Children) == 0 && len(without(set, f.own)) == 0 {
			return []string{"!" + escape(f.Name)}
		}
	}
	return listed(set, "!")
}

// nameGlob returns a glob such as worker-* or *-db that only the set's names match, or "".
func (c *chooser) nameGlob(set []*pair) string {
	var names, backwards []string
	for _, pr := range set {
		// The next machine would not get an alias, nor an address like these.
		if withoutDomain(loose(pr.host.Name)) != withoutDomain(loose(pr.firstName)) || pr.isAddress(pr.host.Name) {
			return ""
		}
		names = append(names, pr.host.Name)
		backwards = append(backwards, reversed(pr.host.Name))
	}
	const shortest = 2
	start := strings.TrimRight(commonStart(names), "0123456789")
	isNumbered := len(set) > 1 || start != names[0]
	if isNumbered && len(start) >= shortest && countStarting(c.names, start) == len(set) {
		return escape(start) + "*"
	}
	end := commonStart(backwards)
	end = end[:strings.LastIndexAny(end, "-_.")+1]
	if len(set) > 1 && len(end) > shortest && countStarting(c.reversedNames, end) == len(set) {
		return "*" + escape(reversed(end))
	}
	return ""
}

func commonStart(names []string) string {
	start := []rune(names[0])
	for _, name := range names {
		for !strings.HasPrefix(name, string(start)) {
			start = start[:len(start)-1]
		}
	}
	return string(start)
}

func countStarting(sorted []string, start string) int {
	rest := sorted[sort.SearchStrings(sorted, start):]
	return sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(rest[i], start) })
}

func reversed(text string) string {
	letters := []rune(text)
	slices.Reverse(letters)
	return string(letters)
}

var escape = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "!", `\!`).Replace

// glob returns what names the machine in members, or "".
func (m *machine) glob() string {
	if m.handle() == m.Subject {
		return m.Subject
	}
	return escape(m.handle())
}

// exactGlob is glob, safe from a group or a suffixed host that has the same name.
func (m *machine) exactGlob() string {
	if m.hasSubject {
		return m.Subject
	}
	return m.glob()
}
