// Package values works on the values of an inventory.Map at any depth.
package values

import "github.com/tf-inventory/tf-inventory/inventory"

// ReplaceText replaces each string, or each template, in a value. It changes lists and maps in place, and leaves their keys.
func ReplaceText[T string | inventory.Template](value any, replace func(T) any) any {
	switch v := value.(type) {
	case T:
		return replace(v)
	case []any:
		for i := range v {
			v[i] = ReplaceText(v[i], replace)
		}
	case inventory.Map:
		for i := range v {
			v[i].Value = ReplaceText(v[i].Value, replace)
		}
	}
	return value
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
