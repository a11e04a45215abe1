package mapping

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/inventory"
)

type group struct {
	name       string
	derived    bool // nobody wrote its name
	counted    bool // it is named after a resource with count or for_each
	dropped    bool
	login      string
	candidates int // its hosts, with those that were left out

	hosts    []member // filled by linkGroups
	children []*group
	vars     inventory.Map
	ranks    map[string]int
	origins  map[string]string // of vars
}

// A rank is a host's place in the list that declared a group, or 0 without one.
type (
	membership struct {
		group *group
		rank  int
	}
	member struct {
		host *host
		rank int
	}
)

func (g *group) adopt(child *group) {
	if !slices.Contains(g.children, child) {
		g.children = append(g.children, child)
	}
}

func (g *group) credit(variable, from string) {
	if g.origins == nil {
		g.origins = map[string]string{}
	}
	g.origins[variable] = from
}

func (b *build) group(name string) *group {
	g := b.groups[name]
	if g == nil {
		g = &group{name: name, derived: true}
		b.groups[name] = g
	}
	return g
}

// userGroup returns the group of a name that the user wrote.
func (b *build) userGroup(name string) *group {
	g := b.group(inventory.SafeKey(withoutTemplates(name)))
	g.derived = false
	return g
}

// derivedGroup returns the group named by the parts, or nil if that name is not to be had.
func (b *build) derivedGroup(verbatim bool, parts ...string) *group {
	key := b.scratch[:0]
	key = append(key, 's') // safe, or verbatim
	if verbatim {
		key[0] = 'v'
	}
	for _, part := range parts {
		key = append(key, part...)
	}
	b.scratch = key
	g, known := b.derived[string(key)]
	if !known {
		whole := string(key)
		name := withoutTemplates(whole[1:])
		if !verbatim {
			name = safeGroupName(name)
		}
		if name != "" && name != "_meta" && name != inventory.All && name != "ungrouped" {
			g = b.group(inventory.SafeKey(name))
		}
		b.derived[whole] = g
	}
	return g
}

func wordOrUnderscore(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsNumber(r) {
		return r
	}
	return '_'
}

func startsWithDigit(name string) bool { return strings.IndexFunc(name, unicode.IsDigit) == 0 }

func safeGroupName(name string) string {
	if name = strings.Map(wordOrUnderscore, name); startsWithDigit(name) {
		return "_" + name
	}
	return name
}

func (b *build) join(h *host, g *group, rank int, from string) {
	if g == nil || g.name == inventory.All {
		return
	}
	for i := range h.groups {
		if m := &h.groups[i]; m.group == g {
			m.rank = cmp.Or(m.rank, rank)
			return
		}
	}
	g.candidates++
	h.groups = append(h.groups, membership{g, rank})
	b.note(h, AboutGroup, g.name, from)
}

// configGroup returns a group that the config names. A name that is also a
// key of "groups" means the group that that rule makes.
func (b *build) configGroup(name string) *group {
	if _, isRule := b.rules.Groups[name]; isRule {
		return b.ruleGroup(name)
	}
	return b.userGroup(name)
}

func (b *build) addConfigGroups() error {
	set := func(g *group, vars inventory.Map, from string) {
		for _, f := range vars {
			g.vars.Set(f.Key, f.Value)
			g.credit(f.Key, from)
		}
	}
	set(b.userGroup(inventory.All), b.rules.Vars, "vars")
	for _, name := range sortedKeys(b.rules.GroupVars) {
		set(b.configGroup(name), b.rules.GroupVars[name], "group_vars")
	}
	for _, name := range sortedKeys(b.rules.Children) {
		parent := b.configGroup(name)
		for _, child := range b.rules.Children[name] {
			parent.adopt(b.configGroup(child))
		}
	}
	for name := range b.rules.Members {
		b.configGroup(name)
	}
	return nil
}

// eachMember visits the hosts of a group and of its descendants.
func (b *build) eachMember(g *group, seen map[*group]bool, visit func(*host)) {
	if g.name == inventory.All {
		for _, h := range b.hosts {
			visit(h)
		}
		return
	}
	seen[g] = true
	for _, m := range g.hosts {
		visit(m.host)
	}
	for _, child := range g.children {
		if !seen[child] {
			b.eachMember(child, seen, visit)
		}
	}
}

// listHosts fills each group's list from its hosts' memberships.
func (b *build) listHosts() {
	for _, g := range b.groups {
		g.hosts = make([]member, 0, g.candidates)
	}
	for _, h := range b.hosts {
		for _, m := range h.groups {
			if !m.group.dropped {
				m.group.hosts = append(m.group.hosts, member{h, m.rank})
			}
		}
	}
	for _, g := range b.groups {
		if slices.ContainsFunc(g.hosts, func(m member) bool { return m.rank != 0 }) {
			slices.SortStableFunc(g.hosts, func(x, y member) int { return cmp.Compare(cmp.Or(x.rank, math.MaxInt), cmp.Or(y.rank, math.MaxInt)) })
		}
	}
}

func (b *build) linkGroups() error {
	if b.groups["_meta"] != nil {
		return errors.New("a group cannot be called _meta; rename it")
	}
	b.listHosts()
	var parents []*group
	for _, g := range b.groups {
		if len(g.children) > 0 {
			parents = append(parents, g)
		}
	}
	slices.SortFunc(parents, func(x, y *group) int { return cmp.Compare(x.name, y.name) })
	cleared := map[*group]bool{}
	for _, g := range parents {
		if cycle := findCycle(g, nil, cleared); cycle != nil {
			return fmt.Errorf("these groups hold each other in a cycle: %s; remove one of the links", strings.Join(cycle, " > "))
		}
	}
	return nil
}

func findCycle(g *group, trail []string, cleared map[*group]bool) []string {
	if done, seen := cleared[g]; done {
		return nil
	} else if seen {
		return append(trail[slices.Index(trail, g.name):], g.name)
	}
	cleared[g] = false
	for _, child := range g.children {
		if child.name == inventory.All { // it is above every group already
			return []string{child.name, g.name, child.name}
		}
		if cycle := findCycle(child, append(trail, g.name), cleared); cycle != nil {
			return cycle
		}
	}
	cleared[g] = true
	return nil
}
