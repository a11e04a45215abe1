package adopt

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/fnmatch"
	"github.com/tf-inventory/tf-inventory/internal/lists"
)

// An affix is what the names of one role have in common: a start, which a number may follow, or an end.
type affix struct {
	start, end string
	isNumbered bool
}

// affixesOf returns the affixes of some names. One name shows only a numbered start.
func affixesOf(names []string) []affix {
	var affixes []affix
	start, end := names[0], names[0]
	for _, name := range names {
		for !strings.HasPrefix(name, start) {
			start = start[:len(start)-1]
		}
		for !strings.HasSuffix(name, end) {
			end = end[1:]
		}
	}
	if before, _, _ := cutNumber(names[0]); isNumbered(names[0]) && strings.HasPrefix(start, before) {
		affixes = append(affixes, affix{start: before, isNumbered: true})
	}
	if len(names) > 1 {
		affixes = append(affixes, affix{start: start[:strings.LastIndexAny(start, separators)+1]})
		if cut := strings.IndexAny(end, separators); cut >= 0 {
			affixes = append(affixes, affix{end: end[cut:]})
		}
	}
	return lists.Filter(affixes, func(a affix) bool { return strings.ContainsFunc(a.start+a.end, unicode.IsLetter) })
}

func (a affix) glob() string {
	if a.isNumbered {
		return escape(a.start) + "[0-9]*"
	}
	return escape(a.start) + "*" + escape(a.end)
}

// test returns the expression that holds if another has this affix.
func (a affix) test(expression string) string {
	shape := regexp.QuoteMeta(a.start)
	switch {
	case a.isNumbered:
		shape += "[0-9]"
	case a.end != "":
		shape += ".*" + regexp.QuoteMeta(a.end) + "$"
	}
	return "(" + expression + " | default('') | string) is match(" + expr.Repr(shape) + ")"
}

// A namedSet is a host or a group, as an item of members finds it.
type namedSet struct {
	name  string
	hosts []*oldHost
}

// A globber proposes globs, and knows what they would match.
type globber struct {
	sets           *fnmatch.Index[namedSet]
	keys, ownNames *fnmatch.Index[*machine]
	matched        map[string]*selector
}

func newGlobber(old *oldInventory, set *machineSet, d derived) *globber {
	var sets []namedSet
	for _, h := range old.hosts {
		sets = append(sets, namedSet{h.name, []*oldHost{h}})
	}
	for _, g := range old.groups {
		sets = append(sets, namedSet{g.Name, old.members(g.Name)})
	}
	for name, s := range d.named {
		if old.groupNamed[name] == nil && !old.isUsed[name] {
			sets = append(sets, namedSet{name, hostsOf(s.members)})
		}
	}
	return &globber{
		sets:     fnmatch.NewIndex(sets, func(s namedSet) []string { return []string{s.name} }),
		keys:     fnmatch.NewIndex(set.paired, func(m *machine) []string { return []string{m.key()} }),
		ownNames: fnmatch.NewIndex(set.paired, func(m *machine) []string { return []string{m.Name} }),
		matched:  map[string]*selector{},
	}
}

func hostsOf(machines []*machine) []*oldHost {
	hosts := make([]*oldHost, len(machines))
	for i, m := range machines {
		hosts[i] = m.old
	}
	return hosts
}

// item returns the selector for a glob in members. It has no members if the glob would match a static host.
func (g *globber) item(a affix, kind selectorKind) *selector {
	glob := a.glob()
	if g.matched[glob] != nil {
		return g.matched[glob]
	}
	s := &selector{items: []string{glob}, kind: kind, label: strings.TrimPrefix(a.start+a.end, "module_")}
	g.matched[glob] = s
	var hosts []*oldHost
	for _, set := range g.sets.Match(glob) {
		hosts = append(hosts, set.hosts...)
	}
	if machines := machinesOf(hosts); len(machines) == len(hosts) {
		s.members = slices.Collect(maps.Keys(lists.Set(machines)))
	}
	return s
}

// numberedBlocks returns the globs over resources and modules such as runner_1 and runner_2.
func (g *globber) numberedBlocks(m *machine) []*selector {
	blockName := m.Block
	if modules := m.modules(); len(modules) > 0 {
		blockName = "module_" + modules[0]
	}
	var selectors []*selector
	for _, a := range affixesOf([]string{strings.ReplaceAll(blockName, "-", "_")}) {
		if s := g.item(a, byNumberedBlocks); len(s.members) > len(m.block.paired) {
			selectors = append(selectors, s)
		}
	}
	return selectors
}

// hostNames returns the globs over the hosts' names, if a next machine would get a name like theirs.
func (g *globber) hostNames(part []*machine) []*selector {
	var names []string
	for _, m := range part {
		if (m.isRenamed && m.old.name != m.Name) || m.isAddress(m.old.name) {
			return nil
		}
		names = append(names, m.old.name)
	}
	var selectors []*selector
	for _, a := range affixesOf(names) {
		selectors = append(selectors, g.item(a, byNames))
	}
	return selectors
}

// hiddenNames returns the expressions over the keys and the own names of machines whose hosts are called otherwise.
func (g *globber) hiddenNames(part []*machine) []*selector {
	var selectors []*selector
	propose := func(expression string, nameOf func(*machine) string, index *fnmatch.Index[*machine]) {
		for _, a := range affixesOf(lists.Map(part, nameOf)) {
			selectors = append(selectors, &selector{expression: a.test(expression), kind: byNames, label: a.start + a.end, members: index.Match(a.glob())})
		}
	}
	propose("tf_index", (*machine).key, g.keys)
	if expression := part[0].ownNameExpression(); expression != "" && part[0].block.hasOwnNames {
		propose(expression, func(m *machine) string { return m.Name }, g.ownNames)
	}
	return selectors
}
