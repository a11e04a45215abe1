// Package secret recognises values that are secret in practice, whether or not
// a state marks them, and takes them out of other values.
package secret

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// Variable reports whether a variable that a user wrote holds a secret itself,
// as against the path of one, a switch, or a template that fetches one.
func Variable(name string, value any) bool {
	switch v := value.(type) {
	case nil, bool:
		return false
	case inventory.Map:
		return HidesValue(v) || slices.ContainsFunc(v, func(f inventory.Field) bool { return Variable(name+"_"+f.Key, f.Value) })
	case []any:
		return slices.ContainsFunc(v, func(item any) bool { return Variable(name, item) })
	}
	text := jsonvar.Text(value)
	if Text(text) {
		return true
	}
	written := strings.TrimSpace(withoutTemplates(text))
	return Field(name, written) && isValue(written) && !isPathOfSecret(name, written)
}

func isPathOfSecret(name, value string) bool {
	name = strings.ToLower(name)
	namesPath := slices.ContainsFunc([]string{"_file", "_path", "_dir"}, func(end string) bool { return strings.HasSuffix(name, end) })
	isPath := slices.ContainsFunc([]string{"/", "~/", "./", "../", hole + "/"}, func(start string) bool { return strings.HasPrefix(value, start) })
	isKeyFile := isPath && strings.Contains(name, "key") && !strings.Contains(name, "secret")
	return namesPath || isKeyFile
}

// Touches reports whether the value at path holds one of the marked values, or lies within one.
func Touches(marks [][]string, path []string) bool {
	return slices.ContainsFunc(marks, func(marked []string) bool {
		shared := min(len(marked), len(path))
		return slices.Equal(marked[:shared], path[:shared])
	})
}

// A Filter takes secrets out of values.
type Filter struct {
	// Marked reports paths that are secret although their names do not show it.
	Marked func(path []string) bool
	// Known are the texts that are secret wherever they stand.
	Known Known
	// Named holds the paths that the user asked for. A secret on the way to
	// one stays; a secret below one does not.
	Named [][]string
	// Released, if set, gains the path of each secret that stays.
	Released *[][]string
}

// IsSecret reports whether the value at path is a secret as a whole.
func (f Filter) IsSecret(path []string, value any) bool {
	text, _ := value.(string)
	if len(path) > 0 && Field(path[len(path)-1], text) {
		return true
	}
	return Text(text) || f.Known.AreInText(text) || (f.Marked != nil && f.Marked(path))
}

// HidesValue recognises a {key, value} block, as some providers write a map, whose key is a secret's.
func HidesValue(value any) bool {
	block, _ := value.(inventory.Map)
	_, hasValue := block.Get("value")
	return hasValue && Name(block.Text("key", "name", "label"))
}

// Finds reports whether the value at path is or holds a secret.
func (f Filter) Finds(path []string, value any) bool {
	switch v := value.(type) {
	case inventory.Map:
		if HidesValue(v) || slices.ContainsFunc(v, func(field inventory.Field) bool { return f.Finds(append(path, field.Key), field.Value) }) {
			return true
		}
	case []any:
		for i, item := range v {
			if f.Finds(append(path, strconv.Itoa(i)), item) {
				return true
			}
		}
	}
	return f.IsSecret(path, value)
}

// Apply returns the value at path without its secrets, or false if it is one.
// It does not change value.
func (f Filter) Apply(path []string, value any) (any, bool) {
	if f.IsSecret(path, value) {
		return value, f.release(path)
	}
	switch v := value.(type) {
	case inventory.Map:
		kept := make(inventory.Map, 0, len(v))
		for _, field := range v {
			if field.Key == "value" && HidesValue(v) {
				continue
			}
			if item, ok := f.Apply(append(path, field.Key), field.Value); ok {
				kept = append(kept, inventory.Field{Key: field.Key, Value: item})
			}
		}
		return kept, true
	case []any:
		kept := make([]any, 0, len(v))
		for i, item := range v {
			if item, ok := f.Apply(append(path, strconv.Itoa(i)), item); ok {
				kept = append(kept, item)
			}
		}
		return kept, true
	}
	return value, true
}

// release reports whether the user named the secret at path.
func (f Filter) release(path []string) bool {
	isNamed := slices.ContainsFunc(f.Named, func(named []string) bool {
		return len(named) >= len(path) && slices.Equal(named[:len(path)], path)
	})
	if isNamed && f.Released != nil {
		*f.Released = append(*f.Released, slices.Clone(path))
	}
	return isNamed
}
