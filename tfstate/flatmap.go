package tfstate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// A flat map spells nested values as dotted keys. "NAME.#" holds the length of
// a list and "NAME.%" that of a map; the lengths are never trusted, only the
// keys that are there.
type flatEntry struct {
	key   string // what is left of the key below the value being built
	value Value
}

func (d *decoder) flatAttributes(s *scanner, f *filter) []Attribute {
	var entries []flatEntry
	n := 0
	for key := range s.members("an instance's attributes") {
		name, _, nested := bytes.Cut(key, []byte("."))
		switch a := d.ask(f, n, name); {
		case !a.keep:
			s.skip()
		case !nested:
			entries = append(entries, flatEntry{a.name, d.take(s)})
		case bytes.Count(key, []byte(".")) > maxDepth:
			s.reject("an attribute is nested too deep")
		default:
			dotted := string(key)
			entries = append(entries, flatEntry{dotted, d.take(s)})
		}
		n++
	}
	return nest(entries)
}

// nest groups entries by the first part of their keys.
func nest(entries []flatEntry) []Attribute {
	slices.SortStableFunc(entries, func(a, b flatEntry) int { return cmp.Compare(firstPart(a.key), firstPart(b.key)) })
	var members []Attribute
	for len(entries) > 0 {
		name, n := firstPart(entries[0].key), 1
		for n < len(entries) && firstPart(entries[n].key) == name {
			n++
		}
		group := entries[:n]
		entries = entries[n:]
		if n == 1 && group[0].key == name {
			members = append(members, Attribute{name, group[0].value})
			continue
		}
		group = slices.DeleteFunc(group, func(e flatEntry) bool { return e.key == name })
		for i := range group {
			group[i].key = group[i].key[len(name)+1:]
		}
		members = append(members, Attribute{name, collection(group)})
	}
	return members
}

func firstPart(key string) string {
	part, _, _ := strings.Cut(key, ".")
	return part
}

// collection builds the list, map or block that entries spell.
func collection(entries []flatEntry) Value {
	var counted, isMap, nested bool
	indexed := true
	entries = slices.DeleteFunc(entries, func(e flatEntry) bool {
		counted, isMap = counted || e.key == "#", isMap || e.key == "%"
		return e.key == "#" || e.key == "%"
	})
	for _, e := range entries {
		// A set's elements are keyed by a hash, with "~" before a computed one.
		indexed = indexed && strings.Trim(firstPart(e.key), "~-0123456789") == ""
		nested = nested || strings.HasSuffix(e.key, ".#") || strings.HasSuffix(e.key, ".%")
	}
	isList := indexed && !isMap
	var members []Attribute
	if !isList && (isMap || counted) && !nested {
		// Version 1 counts maps with "#" too. A map's keys may hold dots.
		for _, e := range entries {
			members = append(members, Attribute{e.key, e.value})
		}
	} else {
		members = nest(entries)
	}
	parts := make([]string, len(members))
	if isList {
		slices.SortStableFunc(members, func(a, b Attribute) int { return cmp.Compare(len(a.Name), len(b.Name)) })
		for i, m := range members {
			parts[i] = m.Value.raw
		}
		return Value{"[" + strings.Join(parts, ",") + "]"}
	}
	for i, m := range members {
		parts[i] = quote(m.Name) + ":" + m.Value.raw
	}
	return Value{"{" + strings.Join(parts, ",") + "}"}
}

func quote(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
		return `"` + s + `"`
	}
	quoted, _ := json.Marshal(s) // cannot fail on a string
	return string(quoted)
}
