// Package jsonvar holds the values of Ansible's variables, and reads and writes their JSON.
package jsonvar

import "strings"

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
			continue
		default:
			return Text(v)
		}
	}
	return ""
}

// Text returns a scalar as text, and "" for any other value of a Map.
func Text(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case Template:
		return string(v)
	case nil, Map, []any:
		return ""
	default:
		return string(Append(nil, v))
	}
}

// List returns texts as a list.
func List(texts ...string) []any {
	list := make([]any, len(texts))
	for i, text := range texts {
		list[i] = text
	}
	return list
}

// Items returns the items of a list. It takes nil for an empty one, and any other value for a list of one.
func Items(value any) []any {
	list, isList := value.([]any)
	if isList || value == nil {
		return list
	}
	return []any{value}
}
