package static

import (
	"errors"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// What looks like an inventory and is none.
var (
	ErrPlugin = errors.New("it configures an inventory plugin, and contains no hosts")
	ErrSaved  = hint.Errorf("it is the saved JSON of --list, which contains merged group_vars and decrypted vaults").Hint("name the inventory that it came from")
)

func isYAMLInventory(root *yaml.Node) bool {
	if root.Kind != yaml.MappingNode {
		return false
	}
	hasGroup := slices.ContainsFunc(root.Content, func(n *yaml.Node) bool { return n.Kind == yaml.MappingNode || yamlfile.IsNull(n) })
	return hasGroup || yamlfile.Get(root, "plugin") != nil
}

func (r *Reader) addYAML(root *yaml.Node) error {
	plugin := yamlfile.Get(root, "plugin")
	if plugin != nil && plugin.Kind == yaml.ScalarNode && !yamlfile.IsNull(plugin) {
		return ErrPlugin
	}
	if yamlfile.Get(root, "_meta") != nil {
		return ErrSaved
	}
	yamlfile.KeepLastKeys(root)
	keepVaults(root)
	_, err := r.addGroups(root)
	return err
}

// keepVaults lets encrypted values through as the text that they are.
func keepVaults(n *yaml.Node) {
	if n.Tag == "!vault" {
		n.Tag = "!unsafe"
	}
	for _, child := range n.Content {
		keepVaults(child)
	}
}

// entries takes a lone name for a map of that name, as Ansible does.
func entries(section *yaml.Node) ([]yamlfile.Pair, error) {
	if section.ShortTag() == "!!str" {
		return []yamlfile.Pair{{Key: section, Value: &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}}}, nil
	}
	if section.Kind == yaml.SequenceNode {
		return nil, errorAt(section.Line, "expected a map, not a list: write NAME: for each entry, without a dash")
	}
	return yamlfile.Pairs(section)
}

func (r *Reader) addGroups(section *yaml.Node) ([]*group, error) {
	pairs, err := entries(section)
	if err != nil {
		return nil, err
	}
	var groups []*group
	for _, pair := range pairs {
		if pair.Value.Kind != yaml.MappingNode && !yamlfile.IsNull(pair.Value) {
			continue // Ansible warns, and goes on
		}
		g := r.group(pair.Key.Value, pair.Key.Line)
		if err := r.fillGroup(g, pair.Value); err != nil {
			return nil, err
		}
		groups = append(groups, g)
	}
	return groups, nil
}

func (r *Reader) fillGroup(g *group, body *yaml.Node) error {
	sections, err := yamlfile.Pairs(body)
	if err != nil {
		return err
	}
	for _, section := range sections {
		switch section.Key.Value {
		case "hosts":
			err = r.addYAMLHosts(g, section.Value)
		case "children":
			err = r.addChildren(g, section.Value)
		case "vars":
			err = r.addVars(g, section.Value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *Reader) addChildren(g *group, section *yaml.Node) error {
	children, err := r.addGroups(section)
	for _, child := range children {
		g.add(member{child.Name, true})
	}
	return err
}

func (r *Reader) addVars(g *group, section *yaml.Node) error {
	vars, err := r.variables(section)
	for _, f := range vars {
		g.set(f.Key, f.Value)
	}
	return err
}

func (r *Reader) addYAMLHosts(g *group, section *yaml.Node) error {
	pairs, err := entries(section)
	if err != nil {
		return err
	}
	for _, pair := range pairs {
		if pair.Value.Kind == yaml.ScalarNode && pair.Value.Value != "" && !yamlfile.IsNull(pair.Value) {
			return errorAt(pair.Value.Line, "a host's variables must be a map")
		}
		vars, err := r.variables(pair.Value)
		if err != nil {
			return err
		}
		if err := r.addHosts(g, pair.Key.Value, vars, pair.Key.Line); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reader) variables(section *yaml.Node) (inventory.Map, error) {
	if section.Kind == yaml.ScalarNode && section.Value == "" {
		return nil, nil
	}
	pairs, err := entries(section)
	if err != nil {
		return nil, err
	}
	vars := make(inventory.Map, len(pairs))
	for i, pair := range pairs {
		value, err := yamlfile.Value(pair.Value)
		if err != nil {
			return nil, err
		}
		vars[i] = inventory.Field{Key: pair.Key.Value, Value: value}
		if losesType(pair.Value) {
			r.retyped = append(r.retyped, pair.Key.Value)
		}
	}
	return vars, nil
}

// losesType takes a value that was read without an error, so its aliases end.
func losesType(n *yaml.Node) bool {
	if n.Alias != nil {
		return losesType(n.Alias)
	}
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 {
			key, _ := yamlfile.Value(child)
			if _, isText := key.(string); !isText && child.ShortTag() != "!!merge" {
				return true
			}
		}
		if losesType(child) {
			return true
		}
	}
	return n.ShortTag() == "!!timestamp"
}
