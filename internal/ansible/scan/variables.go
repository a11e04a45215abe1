package scan

import (
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// variables has every place that sets a variable. It knows no precedence: a variable may have the value of any of them.
type variables struct {
	definitions map[string][]value
	inventories []inventoryVars // searched only for the names that are asked for

	answers map[question][]string
	asked   int // how many questions there have been
}

type inventoryVars struct {
	at   scope
	vars inventory.Map
}

type question struct{ name, member string }

func (v *variables) define(name string, definition value) {
	v.definitions[name] = append(v.definitions[name], definition)
}

// defineAll takes a map of variables, or a list of such maps.
func (s scope) defineAll(n *yaml.Node) {
	if n.Kind == yaml.SequenceNode {
		for _, item := range n.Content {
			s.defineAll(item)
		}
	}
	if n.Kind != yaml.MappingNode {
		return
	}
	for pair := range slices.Chunk(n.Content, 2) {
		if pair[0].Value == "<<" {
			s.defineAll(pair[1])
		}
		s.scanner.variables.define(pair[0].Value, s.valueOf(pair[1]))
	}
}

// values returns what a variable can be. One that nothing sets may be a fact, or come from a vault.
func (v *variables) values(name string, q query) []string {
	v.asked++
	key := question{name, q.member}
	if answer, isKnown := v.answers[key]; isKnown {
		return answer
	}
	v.answers[key] = []string{unknown} // for a variable that refers to itself
	definitions := slices.Clip(v.definitions[name])
	for _, each := range v.inventories {
		if found, isSet := each.vars.Get(name); isSet {
			definitions = append(definitions, each.at.valueOf(nodeOf(found)))
		}
	}
	if len(definitions) == 0 {
		return v.answers[key]
	}
	var values []string
	for _, definition := range definitions {
		values = append(values, definition(q)...)
	}
	v.answers[key] = slices.Clip(lists.Distinct(values))
	return v.answers[key]
}

// nodeOf returns an inventory's value as if a file had it.
func nodeOf(value any) *yaml.Node {
	switch v := value.(type) {
	case inventory.Map:
		n := &yaml.Node{Kind: yaml.MappingNode}
		for _, f := range v {
			n.Content = append(n.Content, nodeOf(f.Key), nodeOf(f.Value))
		}
		return n
	case []any:
		return &yaml.Node{Kind: yaml.SequenceNode, Content: lists.Map(v, nodeOf)}
	case inventory.Template:
		return textNode(string(v), 0)
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: unsafeTag, Value: jsonvar.Text(value)}
}

func textNode(text string, line int) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text, Line: line}
}
