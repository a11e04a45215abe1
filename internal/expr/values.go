package expr

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// Truthy reports whether a value is true to Python.
func Truthy(v any) bool {
	switch v := v.(type) {
	case nil, absent:
		return false
	case bool:
		return v
	case int64:
		return v != 0
	case float64:
		return v != 0
	case string:
		return v != ""
	case []any:
		return len(v) > 0
	case inventory.Map:
		return len(v) > 0
	}
	return true
}

// Text returns a value as Python's str does.
func Text(v any) string {
	if text, ok := v.(string); ok {
		return text
	}
	return Repr(v)
}

// Repr returns a value as a Python literal.
func Repr(v any) string {
	switch v := v.(type) {
	case nil:
		return "None"
	case bool:
		if v {
			return "True"
		}
		return "False"
	case int64:
		return strconv.FormatInt(v, 10)
	case float64:
		if size := math.Abs(v); size != 0 && (size < 1e-4 || size >= 1e16) {
			return strconv.FormatFloat(v, 'e', -1, 64)
		}
		text := strconv.FormatFloat(v, 'f', -1, 64)
		if !strings.Contains(text, ".") {
			text += ".0"
		}
		return text
	case string:
		return reprString(v)
	case inventory.Template:
		return reprString(string(v))
	case []any:
		return "[" + strings.Join(lists.Map(v, Repr), ", ") + "]"
	case inventory.Map:
		parts := make([]string, len(v))
		for i, f := range v {
			parts[i] = reprString(f.Key) + ": " + Repr(f.Value)
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return fmt.Sprint(v)
}

func reprString(s string) string {
	quote := '\''
	if strings.Contains(s, "'") && !strings.Contains(s, `"`) {
		quote = '"'
	}
	var b strings.Builder
	b.WriteRune(quote)
	for _, r := range s {
		switch {
		case r == quote || r == '\\':
			b.WriteString(`\` + string(r))
		case unicode.IsPrint(r):
			b.WriteRune(r)
		case r <= 0xff && r != '\n' && r != '\r' && r != '\t':
			fmt.Fprintf(&b, `\x%02x`, r)
		default:
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	b.WriteRune(quote)
	return b.String()
}

// weight measures v, and gives up soon after limit.
func weight(v any, limit int) int {
	total := 1
	switch v := v.(type) {
	case string:
		total = max(len(v), 1)
	case []any:
		for i := 0; i < len(v) && total <= limit; i++ {
			total += 16 + weight(v[i], limit-total)
		}
	case inventory.Map:
		for i := 0; i < len(v) && total <= limit; i++ {
			total += 32 + len(v[i].Key) + weight(v[i].Value, limit-total)
		}
	}
	return total
}

// wrongType names the types and never the values, which may be secret.
func wrongType(what string, values ...any) error {
	names := make([]string, len(values))
	for i, v := range values {
		switch v := v.(type) {
		case undefined:
			return v
		case json.Number:
			return errOverflow
		case nil, absent:
			names[i] = "none"
		case inventory.Map:
			names[i] = "a map"
		case []any:
			names[i] = "a list"
		case string:
			names[i] = "a string"
		default:
			names[i] = "a number or bool"
		}
	}
	return &typeError{what + " does not work on " + strings.Join(names, " and "), slices.Contains(names, "none")}
}

// integer and number take a bool for 0 or 1, as Python does.
func integer(v any) (int64, bool) {
	if b, ok := v.(bool); ok {
		if b {
			return 1, true
		}
		return 0, true
	}
	n, ok := v.(int64)
	return n, ok
}

func number(v any) (float64, bool) {
	if n, ok := integer(v); ok {
		return float64(n), true
	}
	f, ok := v.(float64)
	return f, ok
}

func equal(a, b any) bool {
	switch x := a.(type) {
	case nil, string, json.Number:
		return a == b
	case []any:
		y, ok := b.([]any)
		return ok && slices.EqualFunc(x, y, equal)
	case inventory.Map:
		y, ok := b.(inventory.Map)
		return ok && len(x) == len(y) && !slices.ContainsFunc(x, func(f inventory.Field) bool {
			other, found := y.Get(f.Key)
			return !found || !equal(f.Value, other)
		})
	}
	order, err := compare(a, b)
	return err == nil && order == 0
}

func compare(a, b any) (int, error) {
	switch x := a.(type) {
	case string:
		if y, ok := b.(string); ok {
			return cmp.Compare(x, y), nil
		}
	case []any:
		if y, ok := b.([]any); ok {
			for i := range min(len(x), len(y)) {
				if !equal(x[i], y[i]) {
					return compare(x[i], y[i])
				}
			}
			return cmp.Compare(len(x), len(y)), nil
		}
	}
	m, aWhole := integer(a)
	if n, bWhole := integer(b); aWhole && bWhole {
		return cmp.Compare(m, n), nil
	}
	x, aNumber := number(a)
	if y, bNumber := number(b); aNumber && bNumber {
		return cmp.Compare(x, y), nil
	}
	return 0, wrongType("ordering", a, b)
}

// elements returns what a loop over v would meet.
func elements(v any) ([]any, error) {
	items := []any{}
	switch v := v.(type) {
	case []any:
		return v, nil
	case inventory.Map:
		for _, f := range v {
			items = append(items, f.Key)
		}
	case string:
		if len(v) > maxResult/16 {
			return nil, errTooLarge
		}
		for _, r := range v {
			items = append(items, string(r))
		}
	default:
		return nil, wrongType("a loop", v)
	}
	return items, nil
}

func lookUp(container, key any) (any, bool) {
	if m, ok := container.(inventory.Map); ok {
		name, isName := key.(string)
		v, found := m.Get(name)
		return v, found && isName
	}
	index, isIndex := integer(key)
	if !isIndex {
		return nil, false
	}
	items, _ := elements(container)
	if index < 0 {
		index += int64(len(items))
	}
	if index < 0 || index >= int64(len(items)) {
		return nil, false
	}
	return items[index], true
}
