package expr

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/inventory"
)

func isA[T any](v any) bool { _, ok := v.(T); return ok }

func allTests() map[string]function {
	is := func(holds ...func(any) bool) function {
		return plain(func(v any) (any, error) {
			return slices.ContainsFunc(holds, func(h func(any) bool) bool { return h(v) }), nil
		})
	}
	presence := func(wanted bool) function {
		return function{lenient: true, call: func(_ *Evaluator, v any, _ []any) (any, error) { return isA[undefined](v) != wanted, nil }}
	}
	remainder := func(params string, wanted int64) function {
		return function{params: params, call: func(r *Evaluator, v any, args []any) (any, error) {
			if _, ok := number(v); !ok {
				return nil, wrongType("%", v)
			}
			rest, err := arithmetic(r, "%", v, append(args, int64(2))[0])
			return equal(rest, wanted), err
		}}
	}
	sequence := is(isA[string], isA[[]any], isA[inventory.Map])
	table := map[string]function{
		"defined":     presence(true),
		"undefined":   presence(false),
		"none":        is(func(v any) bool { return v == nil }),
		"true":        is(func(v any) bool { return isA[bool](v) && Truthy(v) }),
		"false":       is(func(v any) bool { return isA[bool](v) && !Truthy(v) }),
		"truthy":      is(Truthy),
		"falsy":       is(func(v any) bool { return !Truthy(v) }),
		"string":      is(isA[string]),
		"boolean":     is(isA[bool]),
		"integer":     is(isA[int64]),
		"float":       is(isA[float64]),
		"number":      is(isA[int64], isA[float64], isA[bool]),
		"mapping":     is(isA[inventory.Map]),
		"iterable":    sequence,
		"sequence":    sequence,
		"even":        remainder("", 0),
		"odd":         remainder("", 1),
		"divisibleby": remainder("num", 0),
		"contains":    {params: "value", call: func(r *Evaluator, v any, args []any) (any, error) { return r.contains(v, args[0]) }},
		"version":     {params: "version [operator strict version_type", call: versionTest},
		"match":       patternTest(true),
		"search":      patternTest(false),
		"regex":       patternTest(false),
	}
	for op, names := range map[string][]string{
		"==": {"eq", "equalto"}, "!=": {"ne"}, "<": {"lt", "lessthan"}, "<=": {"le"}, ">": {"gt", "greaterthan"}, ">=": {"ge"}, "in": nil,
	} {
		for _, name := range append(names, op) {
			table[name] = function{params: "other", call: func(r *Evaluator, v any, args []any) (any, error) { return r.relation(op, v, args[0]) }}
		}
	}
	return table
}
