package adopt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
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
	byRest // of a count, after its primaries
	byOutput
	byList
	incidental // such as a zone
)

// isStructural reports whether Terraform's configuration decides the members, so that no unrelated machine can join.
func (k selectorKind) isStructural() bool { return k <= byTerraformAddress }

// derived holds the groups that the states give by themselves.
type derived struct {
	named     map[string]*selector
	of        map[*machine][]*selector // those that a rule may use, the best first
	keptEmpty []string                 // those that must stay empty
}

func derivedSelectors(t *trial, old *oldInventory, set *machineSet) derived {
	d := derived{named: map[string]*selector{}, of: map[*machine][]*selector{}}
	machineNamed := map[string]*machine{}
	for _, m := range set.paired {
		machineNamed[t.host(m).Name] = m
	}
	isRoleKey := sharedTagKeys(set.machines)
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
		s.classify(t.built.GroupOrigins[g.Name], isRoleKey)
		d.named[g.Name] = s
		if old.isUsed[g.Name] {
			d.keptEmpty = append(d.keptEmpty, g.Name)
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

// A tag is a key and its value. A tag that is only a word, such as role:web, is split at its : or =.
type tag struct{ key, value string }

func tagOf(key, value string) tag {
	if key != "" {
		return tag{key, cmp.Or(value, key)}
	}
	end := strings.IndexAny(value, ":=")
	return tag{value[:max(end, 0)] + ":", value[end+1:]}
}

// sharedTagKeys returns the keys of which several machines have one value. Any other tag is a name, and not a role.
func sharedTagKeys(machines []*machine) map[string]bool {
	isSeen := map[tag]bool{}
	isShared := map[string]bool{}
	add := func(t tag) {
		isShared[t.key] = isShared[t.key] || isSeen[t]
		isSeen[t] = true
	}
	for _, m := range machines {
		for _, f := range jsonvar.Member[inventory.Map](m.tf, "tags") {
			add(tagOf(f.Key, jsonvar.Text(f.Value)))
		}
		for _, word := range jsonvar.Member[[]any](m.tf, "tags") {
			add(tagOf("", jsonvar.Text(word)))
		}
	}
	return isShared
}

// classify gives a group the kind and the label of its best origin. One without a label can never be used.
// A group without an origin is one that the user wrote in Terraform, which is as good as a tag.
func (s *selector) classify(origins []mapping.GroupOrigin, isRoleKey map[string]bool) {
	s.kind, s.label = byTag, s.group
	for i, origin := range origins {
		kind, label := s.judge(origin, isRoleKey)
		if i == 0 || kind < s.kind {
			s.kind, s.label = kind, label
		}
	}
}

func (s *selector) judge(origin mapping.GroupOrigin, isRoleKey map[string]bool) (kind selectorKind, label string) {
	first := s.members[0]
	switch origin.Kind {
	case mapping.ByResource, mapping.ByOutput:
		isInModule := slices.ContainsFunc(s.members, func(m *machine) bool { return len(m.modules()) > 0 })
		switch isOwnBlock := origin.Value == first.Block; {
		case isOwnBlock && isGeneric(first.Block, isInModule):
			return incidental, ""
		case isOwnBlock && isInModule:
			return byResourceInModule, s.group
		case isOwnBlock:
			return byResource, s.group
		case origin.Value == origin.Key && first.IsMachine: // the whole output, and not a key in it
			return byOutput, s.group
		}
	case mapping.ByModule:
		return byModule, origin.Value
	case mapping.ByTag:
		t := tagOf(origin.Key, origin.Value)
		if isRoleKey[t.key] || t.key == "ansible_groups" {
			return byTag, t.value
		}
		return incidental, t.value
	case mapping.ByType, mapping.ByZone, mapping.ByLogin, mapping.ByWorkspace, mapping.ByState, mapping.ByWindows:
		return incidental, origin.Value
	}
	return byTag, s.group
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

// isLonePrimary reports whether a machine is the only one of its resource, and in a group for primaries although its resource is not named so.
func isLonePrimary(m *machine) bool {
	return !namesPrimary(m.block.address) && slices.ContainsFunc(strings.Fields(m.role), namesPrimary)
}

// isPinned reports whether a group must never get a second machine.
func isPinned(g *inventory.Group, old *oldInventory) bool {
	hosts := old.members(g.Name)
	if len(hosts) != 1 || hosts[0].machine == nil {
		return false
	}
	return hosts[0].name == g.Name || (namesPrimary(g.Name) && !namesPrimary(hosts[0].machine.block.address))
}
