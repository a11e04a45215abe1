package inventory

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tf-inventory/tf-inventory/internal/text/natural"
)

// ParseValue turns valid JSON into a value of a [Map], with its keys sorted.
// No string in it is a Template.
func ParseValue(text string) any { return value(gjson.Parse(text), false) }

// value converts r. Where Ansible wrote it, a string may be a template unless
// it is wrapped as unsafe.
func value(r gjson.Result, fromAnsible bool) any {
	switch {
	case r.Type == gjson.String && fromAnsible && LooksLikeTemplate(r.Str):
		return Template(r.Str)
	case r.Type == gjson.String:
		return r.Str
	case r.Type == gjson.Number:
		if n, err := strconv.ParseInt(r.Raw, 10, 64); err == nil {
			return n
		}
		if strings.ContainsAny(r.Raw, ".eE") && !math.IsInf(r.Num, 0) {
			return r.Num
		}
		return json.Number(r.Raw)
	case r.IsBool():
		return r.Bool()
	case r.IsArray():
		list := []any{}
		r.ForEach(func(_, item gjson.Result) bool {
			list = append(list, value(item, fromAnsible))
			return true
		})
		return list
	case r.IsObject():
		m := Map{}
		r.ForEach(func(key, item gjson.Result) bool {
			m = append(m, Field{key.Str, value(item, fromAnsible)})
			return true
		})
		if fromAnsible && len(m) == 1 && m[0].Key == "__ansible_unsafe" {
			return Text(m[0].Value)
		}
		slices.SortStableFunc(m, func(a, b Field) int { return cmp.Compare(a.Key, b.Key) })
		return m
	}
	return nil
}

// ParseJSON reads what an inventory script or "ansible-inventory --list" printed.
func ParseJSON(data []byte) (*Inventory, error) {
	var document Map
	if json.Valid(data) { // unlike gjson, it limits the depth
		document, _ = value(gjson.ParseBytes(data), true).(Map)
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
			g.Hosts, g.Children = names(Member[[]any](body, "hosts")), names(Member[[]any](body, "children"))
			g.Vars = Member[Map](body, "vars")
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
	for _, f := range Member[Map](Member[Map](document, "_meta"), "hostvars") {
		if h := hosts[f.Key]; h != nil {
			h.Vars, _ = f.Value.(Map)
		}
	}
	inv.Hosts = slices.SortedFunc(maps.Values(hosts), func(a, b *Host) int { return natural.Compare(a.Name, b.Name) })
	inv.Groups = slices.SortedFunc(maps.Values(groups), func(a, b *Group) int { return cmp.Compare(a.Name, b.Name) })
	return inv, nil
}

func names(list any) []string {
	items, _ := list.([]any)
	var out []string
	for _, item := range items {
		if name := Text(item); name != "" {
			out = append(out, name)
		}
	}
	return out
}
