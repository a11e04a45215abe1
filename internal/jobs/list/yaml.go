package list

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

func yamlLayout(p *page) error {
	all := &inventory.Group{Name: inventory.All}
	hosts := make(inventory.Map, len(p.inv.Hosts))
	for i, h := range p.inv.Hosts {
		if err := checkHostName(h.Name, address.IsIP(h.Name)); err != nil {
			return err
		}
		hosts[i] = inventory.Field{Key: h.Name, Value: h.Vars}
	}
	others := slices.Clone(p.inv.Groups)
	i := slices.IndexFunc(others, func(g *inventory.Group) bool { return g.Name == inventory.All })
	if i >= 0 {
		all = others[i]
		others = slices.Delete(others, i, i+1)
	}
	p.yamlGroup(all, hosts)
	for _, g := range others {
		p.yamlGroup(g, named(g.Hosts))
	}
	return nil
}

func named(names []string) inventory.Map {
	m := make(inventory.Map, len(names))
	for i, name := range names {
		m[i] = inventory.Field{Key: name, Value: noVars}
	}
	return m
}

var noVars any = inventory.Map{}

func (p *page) yamlGroup(g *inventory.Group, hosts inventory.Map) {
	body := inventory.Map{{Key: "hosts", Value: hosts}}
	if len(g.Children) > 0 {
		body.Set("children", named(g.Children))
	}
	if len(g.Vars) > 0 {
		body.Set("vars", g.Vars)
	}
	p.yamlMap(inventory.Map{{Key: g.Name, Value: body}}, "", "")
}

// yamlMap writes in block style, as it goes: a tree of the whole document would take many times its size.
// The first line starts with lead, which is the indent or a list's dash.
func (p *page) yamlMap(m inventory.Map, lead, indent string) {
	for _, f := range m {
		p.WriteString(lead)
		lead = indent
		key := yamlText(jsonvar.SafeKey(f.Key))
		if len(key) > longestSimpleKey {
			key = "? " + key + "\n" + indent
		}
		p.WriteString(key)
		p.WriteByte(':')
		p.yamlValue(f.Value, indent+"  ")
	}
}

// longestSimpleKey is well within what YAML lets a key have without a question mark.
const longestSimpleKey = 128

// yamlValue writes what follows a key.
func (p *page) yamlValue(value any, indent string) {
	if isScalar(value) {
		p.WriteByte(' ')
		p.WriteString(yamlScalar(value))
		p.WriteByte('\n')
		return
	}
	p.WriteByte('\n')
	p.yamlCollection(value, indent, indent)
}

func (p *page) yamlCollection(value any, lead, indent string) {
	m, isMap := value.(inventory.Map)
	if isMap {
		p.yamlMap(m, lead, indent)
		return
	}
	list, _ := value.([]any)
	for _, item := range list {
		if isScalar(item) {
			p.WriteString(lead + "- " + yamlScalar(item) + "\n")
		} else {
			p.yamlCollection(item, lead+"- ", indent+"  ")
		}
		lead = indent
	}
}

// isScalar reports whether a value stays on its line, as an empty list or map does too.
func isScalar(value any) bool {
	switch v := value.(type) {
	case inventory.Map:
		return len(v) == 0
	case []any:
		return len(v) == 0
	}
	return true
}

func yamlScalar(value any) string { return yamlfile.Scalar(value, yamlText) }

// yamlText quotes all that YAML 1.1, which Ansible reads, might take for something else.
func yamlText(text string) string {
	_, isBool := yamlfile.Bool(text)
	isPlain := isWord(text) || isIPv4(text)
	if isPlain && !isBool && !strings.EqualFold(text, "null") {
		return text
	}
	return yamlfile.Quote(text)
}
