package jsonvar

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Parse turns valid JSON into a value of a [Map], with its keys sorted.
// No string in it is a Template.
func Parse(text string) any { return value(gjson.Parse(text), false) }

// ParseAnsibles is Parse for JSON that Ansible wrote or would read, whose text may be templates.
func ParseAnsibles(text string) any { return value(gjson.Parse(text), true) }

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
		if fromAnsible && len(m) == 1 {
			return Unwrap(m)
		}
		slices.SortStableFunc(m, func(a, b Field) int { return cmp.Compare(a.Key, b.Key) })
		return m
	}
	return nil
}

// Unwrap returns the text in Ansible's wrapper for unsafe text, and any other value as it is.
func Unwrap(value any) any {
	if m, _ := value.(Map); len(m) == 1 && m[0].Key == "__ansible_unsafe" {
		return Text(m[0].Value)
	}
	return value
}
