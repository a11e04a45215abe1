package draft

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// A Group holds hosts and other groups.
type Group struct {
	Name    string
	Origins []mapping.GroupOrigin // what it is named after, if anything
	Derived bool                  // nobody wrote its name
	Counted bool                  // it is named after a resource with count or for_each
	Login   string                // the login that its hosts share, if it is a login group
	Dropped bool                  // it gave way to a host of its name

	Sensitive [][]string // as a Host's

	id       int
	size     int // its own hosts, with those that are left out
	weak     int // how many of them joined weakly
	children []*Group
	isChild  map[*Group]bool

	vars     inventory.Map
	settings map[string]setting
}

// A setting is where a variable stands in its group's, and where it came from.
type setting struct {
	index int
	from  string
}

// Set sets a variable.
func (g *Group) Set(name string, value any, from string) {
	old, isSet := g.settings[name]
	if isSet {
		g.vars[old.index].Value = value
		g.settings[name] = setting{old.index, from}
		return
	}
	if g.settings == nil {
		g.settings = map[string]setting{}
	}
	g.settings[name] = setting{len(g.vars), from}
	g.vars = append(g.vars, inventory.Field{Key: name, Value: value})
}

// Sets reports whether the group itself sets a variable.
func (g *Group) Sets(name string) bool {
	_, isSet := g.settings[name]
	return isSet
}

// From says where one of the group's variables came from.
func (g *Group) From(name string) string { return g.settings[name].from }

// AddChild puts child in g.
func (g *Group) AddChild(child *Group) {
	if g.isChild[child] {
		return
	}
	if g.isChild == nil {
		g.isChild = map[*Group]bool{}
	}
	g.isChild[child] = true
	g.children = append(g.children, child)
}

// Children returns the groups that g holds directly.
func (g *Group) Children() []*Group { return g.children }

// HasChildren reports whether g holds other groups.
func (g *Group) HasChildren() bool { return len(g.children) > 0 }

// HoldsOnly reports whether no candidate but h is directly in g, other than weakly.
func (g *Group) HoldsOnly(h *Host) bool {
	firm := g.size - g.weak
	if slices.ContainsFunc(h.memberships, func(m membership) bool { return m.group == g && !m.isWeak }) {
		firm--
	}
	return firm == 0
}

// Group returns the group of exactly that name, or nil.
func (d *Draft) Group(name string) *Group { return d.groups[name] }

// Groups returns every group, by name.
func (d *Draft) Groups() []*Group {
	return slices.SortedFunc(maps.Values(d.groups), func(a, b *Group) int { return cmp.Compare(a.Name, b.Name) })
}

func (d *Draft) groupCalled(name string) *Group {
	name = jsonvar.SafeKey(name)
	g := d.groups[name]
	if g == nil {
		g = &Group{Name: name, Derived: true, id: len(d.groups)}
		d.groups[name] = g
		d.memberList = nil
	}
	return g
}

// WrittenGroup returns the group of a name that the user wrote.
func (d *Draft) WrittenGroup(name string) *Group {
	g := d.groupCalled(WithoutTemplates(name))
	g.Derived = false
	return g
}

// Spelling says what becomes of the characters that Ansible rejects in a derived group's name.
type Spelling byte

// The spellings.
const (
	Safe Spelling = iota
	Verbatim
)

// DerivedGroup returns the group that the parts name together, or nil if Ansible reserves that name.
func (d *Draft) DerivedGroup(origin mapping.GroupOrigin, spelling Spelling, parts ...string) *Group {
	// This runs for every tag of every host, so a known name costs no allocation.
	d.scratch = append(d.scratch[:0], origin.Kind...)
	for _, part := range parts {
		d.scratch = append(d.scratch, byte(spelling))
		d.scratch = append(d.scratch, part...)
	}
	g, isKnown := d.derived[string(d.scratch)]
	if isKnown {
		return g
	}
	name := WithoutTemplates(strings.Join(parts, ""))
	if spelling == Safe {
		name = SafeGroupName(name)
	}
	if !slices.Contains([]string{"", "_meta", inventory.All, "ungrouped"}, name) {
		g = d.groupCalled(name)
		g.Origins = append(g.Origins, origin)
	}
	d.derived[string(d.scratch)] = g
	return g
}

// A Rank is a host's place in the list that put it in a group.
type Rank int32

// Unranked hosts follow the ranked ones, by name.
const Unranked Rank = 0

// NextRanks sets aside n ranks, after all that were given so far, and returns the first.
func (d *Draft) NextRanks(n int) Rank {
	first := d.lastRank + 1
	d.lastRank += n
	return Rank(first)
}

type membership struct {
	group  *Group
	rank   Rank
	isWeak bool
}

// usualGroups is about how many derived groups a machine has.
const usualGroups = 8

// Join puts h in g, which may be nil for none. The first rank that it gets there stays.
func (d *Draft) Join(h *Host, g *Group, rank Rank, from string) {
	if g == nil || g.Name == inventory.All {
		return
	}
	d.memberList = nil
	for i := range h.memberships {
		m := &h.memberships[i]
		if m.group == g {
			m.rank = cmp.Or(m.rank, rank)
			if m.isWeak {
				m.isWeak = false
				g.weak--
			}
			return
		}
	}
	if h.memberships == nil {
		h.memberships = make([]membership, 0, usualGroups)
	}
	h.memberships = append(h.memberships, membership{group: g, rank: rank})
	g.size++
	d.Note(h, mapping.AboutGroup, g.Name, from)
}

// JoinWeakly is Join for a group that is not worth renaming a host for: it gives way to a host of its name.
func (d *Draft) JoinWeakly(h *Host, g *Group, from string) {
	if g == nil || h.IsIn(g) {
		return
	}
	d.Join(h, g, Unranked, from)
	h.memberships[len(h.memberships)-1].isWeak = true
	g.weak++
}

// Leave takes h out of g.
func (d *Draft) Leave(h *Host, g *Group) {
	i := slices.IndexFunc(h.memberships, func(m membership) bool { return m.group == g })
	if i < 0 {
		return
	}
	if h.memberships[i].isWeak {
		g.weak--
	}
	h.memberships = slices.Delete(h.memberships, i, i+1)
	g.size--
	d.memberList = nil
}

// Absorb gives h the groups and the written variables of its duplicate, which stops being a candidate.
func (d *Draft) Absorb(h, duplicate *Host) {
	from := duplicate.Origin.Place()
	for _, m := range slices.Clone(duplicate.memberships) {
		d.Leave(duplicate, m.group)
		if m.isWeak {
			d.JoinWeakly(h, m.group, from)
		} else {
			d.Join(h, m.group, m.rank, from)
		}
	}
	d.WriteMissing(h, duplicate.Written, from)
	h.Sensitive = append(h.Sensitive, duplicate.Sensitive...)
	h.Duplicates = append(h.Duplicates, duplicate.Origin)
	for i := range d.Verdicts {
		if d.Verdicts[i].MergedInto == duplicate {
			d.Verdicts[i].MergedInto = h
		}
	}
	d.AddMergedVerdict(h, duplicate.Origin.Source, duplicate.Origin.Subject())
}

// IsIn reports whether h is in g itself, as against through a child.
func (h *Host) IsIn(g *Group) bool {
	return slices.ContainsFunc(h.memberships, func(m membership) bool { return m.group == g })
}

// AppendGroupNames appends the groups that h is directly in.
func (h *Host) AppendGroupNames(names []string) []string {
	for _, m := range h.memberships {
		names = append(names, m.group.Name)
	}
	return names
}
