package adopt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/lists"
)

// compose writes a rule for each variable that follows from what the state knows of the machines that have it.
func (v *variables) compose(document *config.Document, set *machineSet, refs *references) {
	type holding struct {
		name    string
		machine *machine
	}
	var holdings []holding
	for _, m := range set.paired {
		for _, f := range v.ofHost[m.old] {
			holdings = append(holdings, holding{f.Key, m})
		}
	}
	c := &composer{machineSet: set, variables: v, refs: refs}
	c.inferrer.needsOwnNumber = true
	c.inferrer.mayCopy = func(text string) bool { return !refs.owners.areIn(text) && refs.outputs.equalTo(text) == "" }
	for _, alike := range lists.Partition(holdings, func(h holding) string { return h.name }) {
		holders := make([]*machine, len(alike))
		for i, h := range alike {
			holders[i] = h.machine
		}
		if entry, ok := c.rule(alike[0].name, holders); ok && !document.IsPinned("compose") {
			document.Add("compose", entry)
		}
	}
}

// A composer makes the rules of compose.
type composer struct {
	machineSet *machineSet
	variables  *variables
	refs       *references
	inferrer   inferrer
	clauses    int // in all its rules so far
}

// rule returns the entry for a variable, and takes the variable from the hosts that it serves.
func (c *composer) rule(name string, holders []*machine) (config.Entry, bool) {
	isEndpoint := slices.Contains(addressVariables, name) || name == "ansible_port" || name == "ansible_ssh_port"
	c.inferrer.facts = factsForVariables
	if isEndpoint {
		c.inferrer.facts = factsForEndpoints
	}
	entry := config.Entry{Key: name}
	var clauses []string
	eachPart(holders, func(part []*machine) bool {
		if c.clauses == mostRules {
			return false
		}
		found, ok := c.infer(name, part)
		if !ok || (found.isConstant && (isEndpoint || len(part) == 1)) {
			return false
		}
		if len(part) < len(c.machineSet.paired) {
			limit := c.machineSet.condition(part)
			isWorthIt := limit.grows || (len(part) == len(holders) && !found.isConstant)
			if limit.text == "" || !isWorthIt {
				return false
			}
			found.text += " if " + limit.text
		}
		clauses = append(clauses, found.text)
		c.clauses++
		if found.other != "" {
			entry.Comment = cmp.Or(entry.Comment, "or "+found.other+", which differs on the next machine")
		}
		c.variables.take(hostsOf(part), name)
		return true
	})
	entry.Value = strings.Join(clauses, " else ")
	return entry, len(clauses) > 0
}

func (c *composer) infer(name string, machines []*machine) (formula, bool) {
	samples := make([]sample, len(machines))
	for i, m := range machines {
		value, _ := c.variables.ofHost[m.old].Get(name)
		samples[i] = sample{m, value}
	}
	if c.refs.output(samples[0].value) != "" && len(samples) == 1 {
		return formula{}, false
	}
	found, ok := c.inferrer.infer(samples)
	return found, ok && (!found.isConstant || c.refs.output(samples[0].value) == "")
}

// factsForEndpoints has no numbers: a guessed address or port could reach another machine.
func factsForEndpoints(m *machine, _ bool) []fact {
	facts := []fact{{"inventory_hostname", ofName}, {"tf.id", ofID}}
	if own := m.ownNameExpression(); own != "" {
		facts = append(facts, fact{own, ofName})
	}
	return facts
}

// factsForVariables takes a tag, a zone or a number only from machines whose values differ, as one value may be chance.
func factsForVariables(m *machine, differ bool) []fact {
	var facts []fact
	const shortestID = 6 // a shorter one is a mere number
	if differ || len(m.tf.Text("id")) >= shortestID {
		facts = append(facts, fact{"tf.id", ofID})
	}
	own := m.ownNameExpression()
	if !differ {
		if m.block.grows && isNumbered(m.hostname) {
			facts = append(facts, fact{"inventory_hostname", ofName})
		}
		return facts
	}
	facts = append(facts, nameFacts("inventory_hostname", m.hostname)...)
	if own != "" && m.Name != m.hostname {
		facts = append(facts, nameFacts(own, m.Name)...)
	}
	return slices.Concat(facts, labelFacts(m), numberFacts(m, own))
}
