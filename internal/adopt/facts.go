package adopt

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A fact is an expression for something that the state knows of a machine, from which a name or a variable may be made.
type fact struct {
	expression string
	kind       factKind
}

// A factKind says how much evidence a fact needs. Among equals, an earlier kind makes the better rule.
type factKind int

const (
	ofAddress factKind = iota
	ofID
	ofName
	ofKey
	ofPartOfName
	ofLabel // a zone or a tag
	ofNumber
)

// addressFacts returns the expressions for one of a machine's addresses.
func addressFacts(m *machine, text string) []string {
	var expressions []string
	if field := m.field(text); field != "" {
		expressions = append(expressions, field)
	}
	if m.ansibleHost == text {
		expressions = append(expressions, "ansible_host")
	}
	if m.resource == nil {
		return expressions
	}
	attribute, _, _ := strings.Cut(m.find(text).From, ".")
	path, found := pathTo(m.resource.Get(attribute), text)
	switch {
	case found == text:
		return append(expressions, attribute+path)
	case found != "": // as in ip=192.0.2.4/24,gw=192.0.2.1
		return append(expressions, attribute+path+` | regex_search('[0-9]+(?:[.][0-9]+){3}')`)
	}
	return expressions
}

// pathTo returns the steps to the first text inside a value that contains an address, and that text.
func pathTo(value tfstate.Value, address string) (path, found string) {
	if len(cutAround(value.Text(), address)) > 1 {
		return "", value.Text()
	}
	place := 0
	for key, part := range value.All() {
		if value.Kind() == tfstate.List {
			key = strconv.Itoa(place)
		}
		if path, found := pathTo(part, address); found != "" {
			return expr.Step(key) + path, found
		}
		place++
	}
	return "", ""
}

// ownNameExpression gives the machine's own name whatever the rules call it, or is "".
func (m *machine) ownNameExpression() string {
	if m.resource == nil || m.NameFrom == "" {
		return ""
	}
	steps := catalog.Steps(m.NameFrom)
	expression, value := steps[0], m.resource.Get(steps[0])
	for _, key := range steps[1:] {
		expression += expr.Step(key)
		value = value.Get(key)
	}
	if value.Text() != m.Name {
		return ""
	}
	return expression
}

// nameFacts are the ways to spell the name that an expression gives.
func nameFacts(expression, name string) []fact {
	facts := []fact{{expression, ofName}}
	if expression == "inventory_hostname" {
		facts = append(facts, fact{"inventory_hostname_short", ofName})
	}
	for _, filter := range []string{"lower", "replace('-', '_')", "replace('_', '-')", "replace('-', '')"} {
		facts = append(facts, fact{expression + " | " + filter, ofName})
	}
	for at, r := range name {
		if !strings.ContainsRune(separators, r) {
			continue
		}
		for _, affix := range []string{"^" + regexp.QuoteMeta(name[:at+1]), regexp.QuoteMeta(name[at:]) + "$"} {
			facts = append(facts, fact{expression + " | regex_replace(" + expr.Repr(affix) + ", '')", ofPartOfName})
		}
	}
	return facts
}

// labelFacts are the machine's key, zone and tags.
func labelFacts(m *machine) []fact {
	var facts []fact
	if m.key() != "" {
		facts = append(facts, fact{"tf_index", ofKey})
	}
	facts = append(facts, fact{"tf.zone", ofLabel})
	for _, tag := range jsonvar.Member[inventory.Map](m.tf, "tags") {
		facts = append(facts, fact{"tf.tags" + expr.Step(tag.Key), ofLabel})
	}
	for _, tag := range jsonvar.Member[[]any](m.tf, "tags") {
		text := jsonvar.Text(tag)
		if end := strings.IndexAny(text, ":=") + 1; end > 0 {
			start := expr.Repr(regexp.QuoteMeta(text[:end]))
			facts = append(facts, fact{"(tf.tags | select('match', " + start + ") | first)[" + strconv.Itoa(end) + ":]", ofLabel})
		}
	}
	return facts
}

// numberFacts take a number from the machines' own names. An index may come to mean another machine, so it serves only where they have none.
func numberFacts(m *machine, ownName string) []fact {
	switch {
	case m.block.hasOwnNames && ownName != "":
		numbers := ownName + " | regex_findall('[0-9]+')"
		return []fact{{numbers + " | last", ofNumber}, {numbers + " | first", ofNumber}}
	case !m.block.hasOwnNames && m.index != nil && m.key() == "":
		return []fact{{"tf_index", ofNumber}}
	case m.key() != "":
		return []fact{{"tf_index | string | regex_findall('[0-9]+') | last", ofNumber}}
	}
	return nil
}
