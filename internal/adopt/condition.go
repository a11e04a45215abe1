package adopt

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/lists"
)

// A condition is an expression that holds for some machines.
type condition struct {
	text  string // empty if there is none
	grows bool   // a machine that is added can satisfy it
}

// condition returns one that holds for just the chosen, and for the next machine of each block whose models they are.
func (set *machineSet) condition(chosen []*machine) condition {
	if group := set.groupOf(chosen); group != "" {
		return condition{group, true}
	}
	var s subset
	for _, part := range byBlock(chosen) {
		b := part[0].block
		if part[0].IsMachine && (len(part) == len(b.paired) || takesNextMachine(part)) {
			s.blocks = append(s.blocks, b)
			s.except = append(s.except, lists.Without(b.paired, part)...)
		} else {
			s.singles = append(s.singles, part...)
		}
	}
	if !lists.Every(slices.Concat(s.except, s.singles), func(m *machine) bool { return set.markOf(m).expression != "" }) {
		return condition{}
	}
	return condition{set.spell(s, true), slices.ContainsFunc(s.blocks, func(b *block) bool { return b.grows })}
}

// groupOf returns the condition on a group that has just these machines, or "". A group outlasts a move into a module.
func (set *machineSet) groupOf(machines []*machine) string {
	for _, g := range set.groupsOf[machines[0]] {
		if g.kind.isStructural() && lists.SameSet(g.members, machines) {
			return expr.Repr(g.group) + " in group_names"
		}
	}
	return ""
}

// A subset is whole blocks with exceptions, and single machines.
type subset struct {
	blocks          []*block
	except, singles []*machine
}

// spell returns the expression for being inside a subset, or outside it.
func (set *machineSet) spell(s subset, inside bool) string {
	or, and := " or ", " and "
	if !inside {
		or, and = and, or
	}
	var terms []string
	if len(s.blocks) > 0 {
		terms = set.inBlocks(s.blocks, inside)
	}
	if exceptions := set.amongMachines(s.except, !inside); len(exceptions) > 0 {
		terms = []string{strings.Join(append([]string{bracket(terms, or)}, exceptions...), and)}
		if len(s.singles) > 0 {
			terms[0] = "(" + terms[0] + ")"
		}
	}
	return strings.Join(append(terms, set.amongMachines(s.singles, inside)...), or)
}

func bracket(terms []string, operator string) string {
	if len(terms) == 1 {
		return terms[0]
	}
	return "(" + strings.Join(terms, operator) + ")"
}

// inBlocks returns a term for the group of each of a few blocks, or else one over Terraform addresses.
func (set *machineSet) inBlocks(blocks []*block, inside bool) []string {
	const few = 4
	if inside && len(blocks) <= few {
		var groups []string
		for _, b := range blocks {
			groups = append(groups, set.groupOf(b.paired))
		}
		if !slices.Contains(groups, "") {
			return groups
		}
	}
	blockAddress := set.addressOf + ".split('[')[0]"
	var addresses []any
	for _, b := range blocks {
		addresses = append(addresses, b.address)
		if m := b.machines[0]; m.resource == nil || strings.Contains(m.resource.Module, "[") {
			blockAddress = set.addressOf + " | regex_replace('[[][^]]*]', '')"
		}
	}
	return []string{among(blockAddress, addresses, inside)}
}

// A mark tells one machine from the others: it is the only one for which the expression has that value.
type mark struct{ expression, value string }

// markOf prefers a machine's own name, as an index may come to mean another machine. The mark is zero if only its address would do.
func (set *machineSet) markOf(m *machine) mark {
	switch {
	case m.block.hasOwnNames && m.ownNameExpression() != "":
		return mark{"(" + m.ownNameExpression() + " | default(''))", m.Name}
	case m.IsMachine && m.hasSubject:
		return mark{set.addressOf, m.Subject}
	case !m.isAddress(m.hostname):
		return mark{"inventory_hostname", m.hostname}
	}
	return mark{}
}

// amongMachines returns a term for each kind of mark.
func (set *machineSet) amongMachines(machines []*machine, inside bool) []string {
	var marks []mark
	for _, m := range machines {
		if found := set.markOf(m); found.expression != "" {
			marks = append(marks, found)
		}
	}
	var terms []string
	for _, alike := range lists.Partition(marks, func(m mark) string { return m.expression }) {
		var values []any
		for _, m := range alike {
			values = append(values, m.value)
		}
		terms = append(terms, among(alike[0].expression, values, inside))
	}
	return terms
}

func among(expression string, values []any, inside bool) string {
	if inside {
		return expression + " in " + expr.Repr(values)
	}
	return expression + " not in " + expr.Repr(values)
}

// writeFilter leaves out the machines that the old inventory lacks. The next machine of a resource goes with most of the others.
func writeFilter(t *trial, old *oldInventory, set *machineSet) {
	const mostNamed = 10
	var out subset
	for _, b := range set.blocks {
		absent := lists.Without(b.machines, b.paired)
		if b.machines[0].IsMachine && len(absent) > len(b.paired) {
			out.blocks = append(out.blocks, b)
			out.except = append(out.except, b.paired...)
			if b.hasOwnNames && len(b.paired) == 0 && len(absent) <= mostNamed { // a name outlasts a move into a module
				out.singles = append(out.singles, lists.Filter(absent, func(m *machine) bool { return m.ownNameExpression() != "" })...)
			}
		} else {
			out.singles = append(out.singles, absent...)
		}
	}
	if text := set.spell(out, false); text != "" {
		t.config.Set("filter", text, old.name+" lacks these machines. Remove the filter to let them in.")
	}
}
