package inventory

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
)

// ParseJSON reads what an inventory script or "ansible-inventory --list" printed.
func ParseJSON(data []byte) (*Inventory, error) {
	var document Map
	if json.Valid(data) { // unlike gjson, it limits the depth
		document, _ = jsonvar.ParseAnsibles(string(data)).(Map)
	}
	if document == nil {
		return nil, errors.New("not the JSON of an inventory")
	}
	inv := &Inventory{}
	hosts := map[string]*Host{}
	groups := map[string]*Group{}
	for _, f := range document {
		if f.Key == "_meta" {
			continue
		}
		g := &Group{Name: f.Key, Hosts: names(f.Value)}
		if body, ok := f.Value.(Map); ok {
			g.Hosts, g.Children = names(jsonvar.Member[[]any](body, "hosts")), names(jsonvar.Member[[]any](body, "children"))
			g.Vars = jsonvar.Member[Map](body, "vars")
		}
		for _, name := range g.Hosts {
			hosts[name] = &Host{Name: name}
		}
		// Ansible adds these two itself; they say nothing about the inventory.
		if g.Name == All || g.Name == "ungrouped" {
			g.Hosts = nil
			if g.Children = slices.DeleteFunc(g.Children, func(c string) bool { return c == "ungrouped" }); len(g.Vars)+len(g.Children) == 0 {
				continue
			}
		}
		groups[g.Name] = g
	}
	for _, g := range slices.Collect(maps.Values(groups)) {
		for _, child := range g.Children {
			if groups[child] == nil {
				groups[child] = &Group{Name: child}
			}
		}
	}
	meta := jsonvar.Member[Map](document, "_meta")
	var marks [][]string
	for _, path := range jsonvar.Member[[]any](meta, "sensitive") {
		marks = append(marks, names(path))
	}
	for _, f := range jsonvar.Member[Map](meta, "hostvars") {
		if h := hosts[f.Key]; h != nil {
			h.Vars, _ = f.Value.(Map)
			h.Sensitive = slices.Clip(marks)
		}
	}
	inv.Hosts = slices.SortedFunc(maps.Values(hosts), func(a, b *Host) int { return lists.CompareNaturally(a.Name, b.Name) })
	inv.Groups = slices.SortedFunc(maps.Values(groups), func(a, b *Group) int { return cmp.Compare(a.Name, b.Name) })
	return inv, nil
}

func names(list any) []string {
	items, _ := list.([]any)
	var out []string
	for _, item := range items {
		if name := jsonvar.Text(item); name != "" {
			out = append(out, name)
		}
	}
	return out
}
