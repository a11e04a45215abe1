package adopt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A selector is a way to name some machines when a group is filled.
type selector struct {
	items      []string // of members
	expression string   // of groups, where no item will do
	group      string   // the group that it stands for, if it is one

	kind    selectorKind
	label   string // the word in it that may resemble a group's name
	members []*machine
}

// A selectorKind ranks the selectors that do not resemble their group: the narrower and the more lasting come first.
type selectorKind int

const (
	byOldGroup selectorKind = iota // for conditions only
	byNumberedBlocks
	byResource
	byModule
	byResourceInModule
	byTerraformAddress
	byTag
	byNames
	byRest // of a count, after its leaders
	byOutput
	byList
	incidental // such as a zone
)

// isStructural reports whether Terraform's configuration decides the members, so that no unrelated machine can join.
func (k selectorKind) isStructural() bool { return k <= byTerraformAddress }

// derived holds the groups that the states give by themselves.
type derived struct {
	named    map[string]*selector
	of       map[*machine][]*selector // those that a rule may use, the best first
	silenced []string                 // those that must stay empty
}

func derivedSelectors(t *trial, old *oldInventory, e *estate) derived {
	d := derived{named: map[string]*selector{}, of: map[*machine][]*selector{}}
	machineNamed := map[string]*machine{}
	for _, m := range e.paired {
		machineNamed[t.host(m).Name] = m
	}
	c := newClassifier(t, e)
	for _, g := range t.built.Inventory.Groups {
		s := &selector{items: []string{escape(g.Name)}, group: g.Name}
		for _, name := range t.view.Members(g.Name) {
			if m := machineNamed[name]; m != nil {
				s.members = append(s.members, m)
			}
		}
		if len(s.members) == 0 || g.Name == inventory.All {
			continue
		}
		c.classify(s)
		d.named[g.Name] = s
		if old.isUsed[g.Name] {
			d.silenced = append(d.silenced, g.Name)
		} else if staysAsItIs(s, old) {
			for _, m := range s.members {
				d.of[m] = append(d.of[m], s)
			}
		}
	}
	for m, selectors := range d.of {
		depth := func(s *selector) int { return slices.Index(m.modules(), s.label) } // an inner module may be shared
		slices.SortStableFunc(selectors, func(a, b *selector) int { return cmp.Or(int(a.kind-b.kind), depth(a)-depth(b)) })
	}
	return d
}

// staysAsItIs reports whether a derived group keeps its members, and so can serve other rules.
func staysAsItIs(s *selector, old *oldInventory) bool {
	g := old.groupNamed[s.group]
	if g == nil {
		return true
	}
	hosts := old.members(g.Name)
	return len(hosts) == len(s.members) && lists.SameSet(machinesOf(hosts), s.members) && len(g.Children) == 0 && !isPinned(g, old) && s.label != ""
}

// A classifier tells where a derived group comes from.
type classifier struct {
	isOutput map[string]bool
	tags     map[string]tag  // by the squashed name of its group
	isShared map[string]bool // the keys of which several machines have one value
}

type tag struct{ key, value string }

func newClassifier(t *trial, e *estate) classifier {
	c := classifier{isOutput: map[string]bool{}, tags: map[string]tag{}, isShared: map[string]bool{}}
	for _, s := range t.stacks {
		for _, o := range s.State.Outputs {
			c.isOutput[squash(o.Name)] = true
		}
	}
	add := func(group string, t tag) {
		if _, isKnown := c.tags[squash(group)]; isKnown {
			c.isShared[t.key] = true
		}
		c.tags[squash(group)] = t
	}
	for _, m := range e.machines {
		for _, f := range jsonvar.Member[inventory.Map](m.tf, "tags") {
			value := jsonvar.Text(f.Value)
			add("tag"+f.Key+value, tag{f.Key, cmp.Or(value, f.Key)})
		}
		for _, item := range jsonvar.Member[[]any](m.tf, "tags") {
			text := jsonvar.Text(item)
			end := strings.IndexAny(text, ":=")
			add(text, tag{text[:max(end, 0)] + ":", text[end+1:]})
		}
	}
	return c
}

// classify gives a derived group its kind and its label. One without a label can never be used.
func (c classifier) classify(s *selector) {
	m, name := s.members[0], squash(s.group)
	prefix, rest, _ := strings.Cut(s.group, "_")
	module := slices.IndexFunc(m.modules(), func(module string) bool { return squash("module"+module) == name })
	found, isTag := c.tags[name]
	isInModule := slices.ContainsFunc(s.members, func(m *machine) bool { return len(m.modules()) > 0 })
	s.label = s.group
	switch {
	case name == squash(m.label()) && isGeneric(m.label(), isInModule):
		s.kind, s.label = incidental, ""
	case name == squash(m.label()) && isInModule:
		s.kind = byResourceInModule
	case name == squash(m.label()):
		s.kind = byResource
	case module >= 0:
		s.kind, s.label = byModule, m.modules()[module]
	case isTag && c.isShared[found.key]:
		s.kind, s.label = byTag, found.value
	case isTag: // a tag that differs on every machine is a name, and not a role
		s.kind, s.label = incidental, found.value
	case c.isOutput[name] && m.IsMachine:
		s.kind = byOutput
	case slices.Contains([]string{"type", "zone", "login", "workspace", "state", "windows"}, prefix):
		s.kind, s.label = incidental, cmp.Or(rest, prefix)
	default: // such as a named wildcard's
		s.kind = byTag
	}
}

// resembles reports whether a selector seems to be there for a group.
func (s *selector) resembles(group string) bool {
	switch s.kind {
	case incidental:
		return s.label != "" && stem(s.label) == stem(group)
	case byResourceInModule, byOutput, byTerraformAddress:
		return false
	default:
		return resembles(s.label, group)
	}
}

// leadsAlone reports whether a machine is the only one of its resource, and in a group that leads although the resource does not say so.
func leadsAlone(m *machine) bool {
	return !leads(m.family.address) && slices.ContainsFunc(strings.Fields(m.role), leads)
}

// isPinned reports whether a group must never get a second machine.
func isPinned(g *inventory.Group, old *oldInventory) bool {
	hosts := old.members(g.Name)
	if len(hosts) != 1 || hosts[0].machine == nil {
		return false
	}
	return hosts[0].name == g.Name || (leads(g.Name) && !leads(hosts[0].machine.family.address))
}
