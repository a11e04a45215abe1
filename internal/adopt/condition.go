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

// condition returns one that holds for just the chosen, and for the next machine of each family whose heirs they are.
func (e *estate) condition(chosen []*machine) condition {
	if group := e.groupOf(chosen); group != "" {
		return condition{group, true}
	}
	var s subset
	for _, part := range byFamily(chosen) {
		f := part[0].family
		if part[0].IsMachine && (len(part) == len(f.paired) || hasHeirs(part)) {
			s.families = append(s.families, f)
			s.except = append(s.except, lists.Without(f.paired, part)...)
		} else {
			s.singles = append(s.singles, part...)
		}
	}
	if !lists.Every(slices.Concat(s.except, s.singles), func(m *machine) bool { return e.markOf(m).expression != "" }) {
		return condition{}
	}
	return condition{e.spell(s, true), slices.ContainsFunc(s.families, func(f *family) bool { return f.grows })}
}

// groupOf returns the condition on a group that has just these machines, or "". A group outlasts a move into a module.
func (e *estate) groupOf(machines []*machine) string {
	for _, g := range e.groupsOf[machines[0]] {
		if g.kind.isStructural() && lists.SameSet(g.members, machines) {
			return expr.Repr(g.group) + " in group_names"
		}
	}
	return ""
}

// A subset is whole families with exceptions, and single machines.
type subset struct {
	families        []*family
	except, singles []*machine
}

// spell returns the expression for being inside a subset, or outside it.
func (e *estate) spell(s subset, inside bool) string {
	or, and := " or ", " and "
	if !inside {
		or, and = and, or
	}
	var terms []string
	if len(s.families) > 0 {
		terms = e.inFamilies(s.families, inside)
	}
	if exceptions := e.amongMachines(s.except, !inside); len(exceptions) > 0 {
		terms = []string{strings.Join(append([]string{bracket(terms, or)}, exceptions...), and)}
		if len(s.singles) > 0 {
			terms[0] = "(" + terms[0] + ")"
		}
	}
	return strings.Join(append(terms, e.amongMachines(s.singles, inside)...), or)
}

func bracket(terms []string, operator string) string {
	if len(terms) == 1 {
		return terms[0]
	}
	return "(" + strings.Join(terms, operator) + ")"
}

// inFamilies returns a term for the group of each of a few families, or else one over Terraform addresses.
func (e *estate) inFamilies(families []*family, inside bool) []string {
	const few = 4
	if inside && len(families) <= few {
		var groups []string
		for _, f := range families {
			groups = append(groups, e.groupOf(f.paired))
		}
		if !slices.Contains(groups, "") {
			return groups
		}
	}
	block := e.addressOf + ".split('[')[0]"
	var addresses []any
	for _, f := range families {
		addresses = append(addresses, f.address)
		if m := f.machines[0]; m.resource == nil || strings.Contains(m.resource.Module, "[") {
			block = e.addressOf + " | regex_replace('[[][^]]*]', '')"
		}
	}
	return []string{among(block, addresses, inside)}
}

// A mark tells one machine from the others: it is the only one for which the expression has that value.
type mark struct{ expression, value string }

// markOf prefers a machine's own name, as an index may come to mean another machine. The mark is zero if only its address would do.
func (e *estate) markOf(m *machine) mark {
	switch {
	case m.family.hasOwnNames && m.ownNameExpression() != "":
		return mark{"(" + m.ownNameExpression() + " | default(''))", m.Name}
	case m.IsMachine && m.hasSubject:
		return mark{e.addressOf, m.Subject}
	case !m.isAddress(m.hostname):
		return mark{"inventory_hostname", m.hostname}
	}
	return mark{}
}

// amongMachines returns a term for each kind of mark.
func (e *estate) amongMachines(machines []*machine, inside bool) []string {
	var marks []mark
	for _, m := range machines {
		if found := e.markOf(m); found.expression != "" {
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
func writeFilter(t *trial, old *oldInventory, e *estate) {
	const mostNamed = 10
	var out subset
	for _, f := range e.families {
		absent := lists.Without(f.machines, f.paired)
		if f.machines[0].IsMachine && len(absent) > len(f.paired) {
			out.families = append(out.families, f)
			out.except = append(out.except, f.paired...)
			if f.hasOwnNames && len(f.paired) == 0 && len(absent) <= mostNamed { // a name outlasts a move into a module
				out.singles = append(out.singles, lists.Filter(absent, func(m *machine) bool { return m.ownNameExpression() != "" })...)
			}
		} else {
			out.singles = append(out.singles, absent...)
		}
	}
	if text := e.spell(out, false); text != "" {
		t.config.Set("filter", text, old.name+" lacks these machines. Remove the filter to let them in.")
	}
}
