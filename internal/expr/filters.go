package expr

import (
	"encoding/json"
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
)

var (
	tablesOnce sync.Once
	byKind     map[callKind]map[string]function
)

// tables builds the functions on first use: most runs have no expression.
func tables() map[callKind]map[string]function {
	tablesOnce.Do(func() {
		filters := scalarFilters()
		maps.Copy(filters, textFilters())
		maps.Copy(filters, listFilters())
		maps.Copy(filters, regexFilters())
		maps.Copy(filters, addressFilters())
		byKind = map[callKind]map[string]function{filterCall: filters, testCall: allTests(), methodCall: allMethods()}
	})
	return byKind
}

// Names lists the supported filters, tests and methods.
func Names() (filterNames, testNames, methodNames []string) {
	names := func(kind callKind) []string { return slices.Sorted(maps.Keys(tables()[kind])) }
	return names(filterCall), names(testCall), names(methodCall)
}

func scalarFilters() map[string]function {
	fallback := function{"[default_value boolean", true, func(_ *Evaluator, v any, args []any) (any, error) {
		if _, missing := v.(undefined); missing || (Truthy(args[1]) && !Truthy(v)) {
			return or(args[0], ""), nil
		}
		return v, nil
	}}
	return map[string]function{
		"default": fallback,
		"d":       fallback,
		"ternary": {"true_val false_val [none_val", true, func(_ *Evaluator, v any, args []any) (any, error) {
			switch u, missing := v.(undefined); {
			case missing:
				return nil, u
			case v == nil && or(args[2], nil) != nil:
				return args[2], nil
			case Truthy(v):
				return args[0], nil
			}
			return args[1], nil
		}},
		"bool": plain(func(v any) (any, error) {
			if text, ok := v.(string); ok {
				return slices.Contains([]string{"yes", "on", "true", "1"}, strings.ToLower(text)), nil
			}
			return equal(v, true), nil
		}),
		"int": {"[default", false, toInteger},
		"float": {"[default", false, func(_ *Evaluator, v any, args []any) (any, error) {
			if f, ok := toFloat(v); ok {
				return onFloats("+", f, 0)
			}
			return or(args[0], 0.0), nil
		}},
		"abs": {call: func(r *Evaluator, v any, _ []any) (any, error) {
			if n, _ := number(v); n < 0 {
				return arithmetic(r, "-", int64(0), v)
			}
			return arithmetic(r, "-", v, int64(0))
		}},
		"round": {"[precision", false, func(_ *Evaluator, v any, args []any) (any, error) {
			digits, ok := integer(or(args[0], int64(0)))
			if !ok || digits < 0 || digits > 20 {
				return nil, unsupported("this precision")
			}
			if n, ok := integer(v); ok {
				return n, nil
			}
			if f, ok := v.(float64); ok {
				return strconv.ParseFloat(strconv.FormatFloat(f, 'f', int(digits), 64), 64)
			}
			return nil, wrongType("round", v)
		}},
		"from_json": plain(func(v any) (any, error) {
			text, _ := v.(string)
			if !json.Valid([]byte(text)) {
				return nil, errors.New("the input of from_json is not JSON")
			}
			return inWrittenOrder(gjson.Parse(text)), nil
		}),
		"json_query": {params: "expr", call: jsonQuery},
		"to_json":    plain(func(v any) (any, error) { return toJSON(v, false), nil }),
		"tojson":     plain(func(v any) (any, error) { return toJSON(v, true), nil }),
	}
}

func inWrittenOrder(r gjson.Result) any {
	if !r.IsObject() && !r.IsArray() {
		return jsonvar.Parse(r.Raw)
	}
	m, list := inventory.Map{}, []any{}
	r.ForEach(func(key, item gjson.Result) bool {
		if r.IsObject() {
			m = append(m, inventory.Field{Key: key.Str, Value: inWrittenOrder(item)})
		} else {
			list = append(list, inWrittenOrder(item))
		}
		return true
	})
	if r.IsObject() {
		return m
	}
	return list
}

func toFloat(v any) (float64, bool) {
	if _, isBig := v.(json.Number); isBig {
		v = Text(v)
	}
	if text, ok := v.(string); ok {
		f, err := strconv.ParseFloat(strings.ReplaceAll(strings.TrimSpace(text), "_", ""), 64)
		return f, err == nil && !strings.ContainsAny(text, "xX")
	}
	return number(v)
}

func toInteger(_ *Evaluator, v any, args []any) (any, error) {
	if n, err := strconv.ParseInt(strings.TrimSpace(Text(v)), 10, 64); err == nil {
		return n, nil
	}
	f, ok := toFloat(v)
	switch {
	case !ok || math.IsNaN(f):
		return or(args[0], int64(0)), nil
	case math.Abs(f) >= 1<<53:
		return nil, errOverflow
	}
	return int64(f), nil
}
