package adopt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A groupRule is how an old group gets its own hosts.
type groupRule struct {
	group       *inventory.Group
	items       []string // of members
	expressions []string // of groups
	comment     string
	keepsFirst  bool // its first host stays first when a machine is added
}

// A chooser finds the best exact selectors for each old group.
type chooser struct {
	trial      *trial
	old        *oldInventory
	machineSet *machineSet
	derived    derived
	globs      *globber
}

// A target is the machines that one group must get.
type target struct {
	group   *inventory.Group
	has     map[*machine]bool
	isExact map[*selector]bool // it has no machine outside the group
	// startsEmpty is set if the derived group of that name must be emptied first.
	startsEmpty bool
}

func (t *target) admits(s *selector) bool {
	isExact, isKnown := t.isExact[s]
	if !isKnown {
		isExact = len(s.members) <= len(t.has) && lists.Every(s.members, func(m *machine) bool { return t.has[m] })
		t.isExact[s] = isExact
	}
	return isExact
}

// choose returns the rule for an old group: the best selector for each resource that has machines in it, in the order of its hosts.
func (c *chooser) choose(g *inventory.Group) *groupRule {
	hosts := c.old.named(g.Hosts)
	machines := machinesOf(hosts)
	goal := &target{group: g, has: lists.Set(machines), isExact: map[*selector]bool{}}
	goal.startsEmpty = c.mustStartEmpty(goal, machines)
	rule := &groupRule{group: g}
	parts := byBlock(machines)
	const mostParts = 5 // a group of more resources than that, and of every host, is meant for any machine
	if len(hosts) == len(c.old.hosts) && len(parts) > mostParts {
		rule.items = []string{"*"}
		return rule
	}

	partOf := map[*block][]*machine{}
	for _, part := range parts {
		partOf[part[0].block] = part
	}
	isCovered := map[*machine]bool{}
	for i, h := range hosts {
		if isCovered[h.machine] {
			continue
		}
		best, comment := c.list([]*oldHost{h}), ""
		if h.machine != nil {
			best, comment = c.best(goal, partOf[h.machine.block])
		}
		rule.add(best, comment)
		rule.keepsFirst = rule.keepsFirst || (i == 0 && best.keepsOrder())
		for _, m := range best.members {
			isCovered[m] = true
		}
	}
	if !goal.startsEmpty {
		return rule
	}
	if len(parts) == 1 && c.onlyExcludes(rule, parts[0][0].block) {
		rule.items = rule.items[1:]
		return rule
	}
	rule.items = slices.Concat([]string{"!*"}, rule.items, g.Children) // "!*" cannot remove the hosts of a child
	rule.comment = cmp.Or(rule.comment, "the state's group of this name starts empty")
	return rule
}

// mustStartEmpty reports whether the state gives a group of the same name that has, or may get, the wrong machines.
func (c *chooser) mustStartEmpty(goal *target, machines []*machine) bool {
	staysAlone := isPinned(goal.group, c.old)
	if sameName := c.derived.named[goal.group.Name]; sameName != nil {
		isUnusable := sameName.label == ""
		return !goal.admits(sameName) || isUnusable || staysAlone
	}
	// A resource's group may have given way to the host of its name. It returns once the config names it.
	return staysAlone && len(machines) == 1 && machines[0].block.grows && machines[0].Block == goal.group.Name
}

// onlyExcludes reports whether a rule is a whole resource less some machines, and the state's group of its name is that resource already.
func (c *chooser) onlyExcludes(rule *groupRule, b *block) bool {
	startsWithResource := len(rule.items) > 1 && rule.items[0] == b.address
	return startsWithResource && c.derived.named[rule.group.Name].isAllOf(b)
}

func (r *groupRule) add(s *selector, comment string) {
	r.comment = cmp.Or(r.comment, comment)
	switch {
	case s.expression != "":
		r.expressions = append(r.expressions, s.expression)
	case s.group != r.group.Name: // the derived group of that name is there already
		r.items = append(r.items, s.items...)
	}
}

// isAllOf reports whether a derived group, which may be nil, is a resource already.
func (s *selector) isAllOf(b *block) bool {
	return s != nil && s.kind.isStructural() && lists.SameSet(s.members, b.paired)
}

// keepsOrder reports whether a machine that is added comes after those that a selector has now.
func (s *selector) keepsOrder() bool {
	if s.kind == byList {
		return true
	}
	b := s.members[0].block
	isOfOneBlock := lists.Every(s.members, func(m *machine) bool { return m.block == b })
	isInOrder := b.isCount || !b.grows // the entries of an output keep the output's order
	return isOfOneBlock && isInOrder && (s.kind.isStructural() || s.kind == byRest)
}

// best returns the best exact selector for the part of a block that is in a group.
// The comment names the second, if the two would treat a next machine differently.
func (c *chooser) best(goal *target, part []*machine) (_ *selector, comment string) {
	candidates := lists.Filter(c.propose(goal, part), func(s *selector) bool {
		return goal.admits(s) && len(s.members) >= len(part) && len(lists.Without(part, s.members)) == 0
	})
	slices.SortStableFunc(candidates, func(a, b *selector) int {
		return cmp.Or(firstIf(a.resembles(goal.group.Name))-firstIf(b.resembles(goal.group.Name)), int(a.kind-b.kind))
	})
	list := c.list(hostsOf(part))
	if isPinned(goal.group, c.old) {
		candidates = slices.Insert(candidates, 0, list)
	} else {
		candidates = append(candidates, list)
	}
	best, b := candidates[0], part[0].block
	switch {
	case len(candidates) == 1 || !b.grows:
		return best, ""
	case best == list && candidates[1].expression == "" && part[0].old.name != goal.group.Name: // the group of a host's name can take no other
		return best, "or [" + strings.Join(candidates[1].items, ", ") + "], to take the next machine too"
	case candidates[1] == list && len(part) < len(b.paired):
		return best, "or a list of its hosts, to leave the next machine out"
	}
	return best, ""
}

func firstIf(holds bool) int {
	if holds {
		return 0
	}
	return 1
}

// propose returns the selectors that may fit, exact or not.
func (c *chooser) propose(goal *target, part []*machine) []*selector {
	m, b := part[0], part[0].block
	selectors := lists.Filter(c.derived.of[m], func(s *selector) bool {
		return s.group != goal.group.Name && (s.kind != incidental || s.resembles(goal.group.Name))
	})
	if sameNameGroup := c.derived.named[goal.group.Name]; sameNameGroup != nil && !goal.startsEmpty {
		selectors = slices.Insert(selectors, 0, sameNameGroup)
	}
	selectors = append(selectors, c.globs.numberedBlocks(m)...)
	isWhole := len(part) == len(b.paired)
	for _, s := range c.globs.hostNames(part) {
		if !isWhole || len(s.members) > len(part) {
			selectors = append(selectors, s)
		}
	}
	whole := c.wholeBlock(b, goal.group.Name)
	switch {
	case isWhole && whole != nil:
		selectors = append(selectors, whole)
	case takesNextMachine(part) && whole != nil:
		selectors = append(selectors, c.rest(whole, part))
	}
	if !isWhole && !goal.startsEmpty && expr.IsIdentifier(goal.group.Name) { // groups would change any other name
		selectors = append(selectors, c.globs.hiddenNames(part)...)
	}
	return selectors
}

// wholeBlock returns the best selector for all of a resource, or nil.
func (c *chooser) wholeBlock(b *block, forGroup string) *selector {
	m := b.paired[0]
	for _, s := range c.derived.of[m] {
		if s.group != forGroup && s.isAllOf(b) {
			return s
		}
	}
	switch {
	case !m.IsMachine:
		return nil
	case !b.grows && m.old.name == m.Block && len(b.paired) == 1: // the host took the place of its resource's group
		return &selector{items: []string{escape(m.Block)}, kind: byResource, members: b.paired}
	}
	return &selector{items: []string{b.address}, kind: byTerraformAddress, members: b.paired}
}

// rest selects a resource less its primaries, which it names by their group if they have one.
func (c *chooser) rest(whole *selector, part []*machine) *selector {
	primaries := hostsOf(lists.Without(whole.members, part))
	out := c.list(primaries).items
	for group := range strings.FieldsSeq(primaries[0].machine.role) {
		if lists.SameSet(c.old.members(group), primaries) {
			out = []string{escape(group)}
			break
		}
	}
	s := &selector{items: slices.Clone(whole.items), kind: byRest, members: part}
	for _, item := range out {
		s.items = append(s.items, "!"+item)
	}
	return s
}

// list selects hosts one by one.
func (c *chooser) list(hosts []*oldHost) *selector {
	s := &selector{kind: byList, members: machinesOf(hosts)}
	for _, h := range hosts {
		switch name := configKey(c.trial, h); {
		case h.machine != nil && name == h.machine.Subject:
			s.items = append(s.items, name)
		case name != "":
			s.items = append(s.items, escape(name))
		}
	}
	return s
}
