package render

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tf-inventory/tf-inventory/internal/hosts/address"
	"github.com/tf-inventory/tf-inventory/internal/text/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

func yamlLayout(p *page) error {
	var hosts inventory.Map
	for _, h := range p.inv.Hosts {
		if err := checkHostName(h.Name, address.IsIP(h.Name)); err != nil {
			return err
		}
		hosts = append(hosts, inventory.Field{Key: h.Name, Value: h.Vars})
	}
	document := inventory.Map{{Key: inventory.All, Value: groupBody(hosts, &inventory.Group{})}}
	for _, g := range p.inv.Groups {
		if g.Name == inventory.All {
			document[0].Value = groupBody(hosts, g)
		} else {
			document = append(document, inventory.Field{Key: g.Name, Value: groupBody(named(g.Hosts), g)})
		}
	}
	encoder := yaml.NewEncoder(p)
	encoder.SetIndent(2)
	if err := encoder.Encode(node(document)); err != nil {
		return err
	}
	return encoder.Close()
}

func named(names []string) inventory.Map {
	m := make(inventory.Map, len(names))
	for i, name := range names {
		m[i] = inventory.Field{Key: name, Value: inventory.Map{}}
	}
	return m
}

func groupBody(hosts inventory.Map, g *inventory.Group) inventory.Map {
	body := inventory.Map{{Key: "hosts", Value: hosts}}
	if len(g.Children) > 0 {
		body.Set("children", named(g.Children))
	}
	if len(g.Vars) > 0 {
		body.Set("vars", g.Vars)
	}
	return body
}

func node(value any) *yaml.Node {
	switch v := value.(type) {
	case inventory.Map:
		n := &yaml.Node{Kind: yaml.MappingNode}
		for _, f := range v {
			n.Content = append(n.Content, textNode(inventory.SafeKey(f.Key)), node(f.Value))
		}
		return n
	case []any:
		n := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range v {
			n.Content = append(n.Content, node(item))
		}
		return n
	case inventory.Template:
		return textNode(string(v))
	case string:
		n := textNode(v)
		if inventory.LooksLikeTemplate(v) {
			n.Tag = "!unsafe"
		}
		return n
	}
	text := string(inventory.AppendJSON(nil, value))
	if _, isFloat := value.(float64); isFloat && !strings.Contains(text, ".") {
		text = strings.Replace(text, "e", ".0e", 1) // or YAML 1.1 takes it for text
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: text}
}

// textNode quotes all that YAML 1.1, which Ansible reads, might take for something else.
func textNode(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if _, isBool := yamlfile.Bool(text); isBool || !isWord(text) && !isIPv4(text) {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}
