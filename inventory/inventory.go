// Package inventory holds an Ansible inventory and reads and writes the JSON
// of an inventory script.
//
// Text is data by type: Ansible evaluates a value only if it is a [Template].
// Every plain string that could be taken for one is written as unsafe text.
package inventory

import "strings"

// All is the group that holds every host.
const All = "all"

// Inventory is a set of hosts and groups.
type Inventory struct {
	Hosts  []*Host  // in natural order, but those of one count by index
	Groups []*Group // by name; All is among them only if it has variables or children
	// Bastions are those that hosts jump through and that are not among Hosts, with their connection variables.
	Bastions []*Host
}

// Host is a host with its own variables.
type Host struct {
	Name string
	Vars Map

	// Vars already tell Ansible these. They are for other SSH clients.
	Via              string // the host to jump through
	ViaUser, ViaPort string // for the jump, if they are not that host's own
	KeyAlias         string // the name under which SSH remembers the host's key

	// Sensitive holds the paths in Vars of the values that came from secrets. Ansible gets them, and reports must not.
	Sensitive [][]string
}

// Group is a group with its own hosts, in order.
type Group struct {
	Name     string
	Hosts    []string
	Children []string
	Vars     Map

	Sensitive [][]string // as a Host's
}

// Host returns the host of that name, or nil.
func (inv *Inventory) Host(name string) *Host {
	for _, h := range inv.Hosts {
		if h.Name == name {
			return h
		}
	}
	return nil
}

// Template is text that Ansible may evaluate.
type Template string

// LooksLikeTemplate reports whether Ansible would evaluate s, given the chance.
func LooksLikeTemplate(s string) bool {
	if strings.IndexByte(s, '{') >= 0 && (strings.Contains(s, "{{") || strings.Contains(s, "{%") || strings.Contains(s, "{#")) {
		return true
	}
	return strings.HasPrefix(s, "#jinja2:")
}

// Map is an ordered set of named values. A value is nil, a bool, an int64, a
// float64, a json.Number (for an integer beyond int64), a string, a Template,
// a []any of values, or a Map.
type Map []Field

// Field is one entry of a Map.
type Field struct {
	Key   string
	Value any
}

// Get returns the value of key, and whether it is there.
func (m Map) Get(key string) (any, bool) {
	for i := range m {
		if m[i].Key == key {
			return m[i].Value, true
		}
	}
	return nil, false
}

// Set replaces the value of key, or adds it at the end.
func (m *Map) Set(key string, value any) {
	for i := range *m {
		if (*m)[i].Key == key {
			(*m)[i].Value = value
			return
		}
	}
	*m = append(*m, Field{key, value})
}

// Member returns the value of key, or the zero T if it has none of that type.
func Member[T any](m Map, key string) T {
	v, _ := m.Get(key)
	typed, _ := v.(T)
	return typed
}

// Text returns the first of keys that holds a scalar, as text.
func (m Map) Text(keys ...string) string {
	for _, key := range keys {
		switch v, _ := m.Get(key); v.(type) {
		case nil, Map, []any:
		default:
			return Text(v)
		}
	}
	return ""
}

// Text returns a scalar as text, and "" for any other value of a [Map].
func Text(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case Template:
		return string(v)
	case nil, Map, []any:
		return ""
	default:
		return string(AppendJSON(nil, v))
	}
}
