package expr

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
)

type listFunc func(r *Evaluator, items, args []any) (any, error)

func onList(params string, lenient bool, f listFunc) function {
	return function{params, lenient, func(r *Evaluator, v any, args []any) (any, error) {
		items, err := elements(v)
		if err != nil {
			return nil, err
		}
		return f(r, items, args)
	}}
}

// orNothing makes f take none for an empty list, as Jinja's map and select do.
func orNothing(f function) function {
	call := f.call
	f.call = func(r *Evaluator, v any, args []any) (any, error) {
		if !Truthy(v) {
			return []any{}, nil
		}
		return call(r, v, args)
	}
	return f
}

func listFilters() map[string]function {
	length := function{lenient: true, call: lengthOf}
	return map[string]function{
		"length": length,
		"count":  length,
		"list":   onList("", true, func(_ *Evaluator, items, _ []any) (any, error) { return items, nil }),
		"zip":    onList("[...", false, zip),
		"first":  onList("", true, func(_ *Evaluator, items, _ []any) (any, error) { return end(items, 0), nil }),
		"last":   onList("", true, func(_ *Evaluator, items, _ []any) (any, error) { return end(items, len(items)-1), nil }),
		"join":   {params: "[d", call: func(_ *Evaluator, v any, args []any) (any, error) { return join(v, Text(or(args[0], ""))) }},
		"reverse": {call: func(r *Evaluator, v any, _ []any) (any, error) {
			return slice(r, []any{v, nil, nil, int64(-1)})
		}},
		"sort": onList("[reverse case_sensitive attribute", false, func(_ *Evaluator, items, args []any) (any, error) {
			return sorted(items, Truthy(args[0]), Truthy(args[1]), args[2])
		}),
		"min": extreme(false),
		"max": extreme(true),
		"sum": onList("", false, func(r *Evaluator, items, _ []any) (total any, err error) {
			total = int64(0)
			for i := 0; i < len(items) && err == nil; i++ {
				total, err = arithmetic(r, "+", total, items[i])
			}
			return total, err
		}),
		"unique": onList("", false, func(r *Evaluator, items, _ []any) (any, error) { return distinct(r, items, folded) }),
		"union": onList("other", false, func(r *Evaluator, items, args []any) (any, error) {
			other, err := elements(args[0])
			if err != nil {
				return nil, err
			}
			return distinct(r, slices.Concat(items, other), itself)
		}),
		"intersect":  against(true),
		"difference": against(false),
		"flatten":    onList("", false, func(_ *Evaluator, items, _ []any) (any, error) { return flatten([]any{}, items), nil }),
		"map": orNothing(onList("filter [...", true, func(r *Evaluator, items, args []any) (any, error) {
			return each(items, func(item any) (any, error) { return r.byName(filterCall, item, args) })
		})),
		"select":     choose(true, false),
		"reject":     choose(false, false),
		"selectattr": choose(true, true),
		"rejectattr": choose(false, true),
		"dict2items": {params: "[key_name value_name", call: dictToItems},
		"items2dict": onList("[key_name value_name", false, itemsToDict),
		"combine":    {params: "other [...", call: combine},
	}
}

func lengthOf(_ *Evaluator, v any, _ []any) (any, error) {
	switch v := v.(type) {
	case inventory.Map:
		return int64(len(v)), nil
	case string:
		return int64(utf8.RuneCountInString(v)), nil
	}
	items, err := elements(v)
	return int64(len(items)), err
}

// mapAttribute is map(attribute=...).
var mapAttribute = orNothing(onList("attribute [default", true, func(_ *Evaluator, items, args []any) (any, error) {
	return each(items, func(item any) (any, error) {
		v := attribute(item, args[0])
		if _, missing := v.(undefined); missing && or(args[1], nil) != nil {
			return args[1], nil
		}
		return v, nil
	})
}))

func each(items []any, f func(any) (any, error)) (_ any, err error) {
	results := make([]any, len(items))
	for i, item := range items {
		if results[i], err = f(item); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func end(items []any, i int) any {
	if len(items) == 0 {
		return undefined("an item of an empty list")
	}
	return items[i]
}

// attribute follows a dotted path.
func attribute(v, path any) any {
	for step := range strings.SplitSeq(Text(path), ".") {
		key := any(step)
		if n, err := strconv.ParseInt(step, 10, 64); err == nil {
			key = n
		}
		var found bool
		if v, found = lookUp(v, key); !found {
			return undefined("an item's attribute")
		}
	}
	return v
}

func zip(_ *Evaluator, items, others []any) (any, error) {
	rows := make([]any, len(items))
	for i, item := range items {
		rows[i] = []any{item}
	}
	for _, other := range others {
		column, err := elements(other)
		if err != nil {
			return nil, err
		}
		rows = rows[:min(len(rows), len(column))]
		for i, row := range rows {
			rows[i] = append(jsonvar.Items(row), column[i])
		}
	}
	return rows, nil
}

func itself(v any) any { return v }

// folded is the key by which Jinja sorts and compares: strings ignore case.
func folded(v any) any {
	if s, ok := v.(string); ok {
		return lower(s)
	}
	return v
}

func sorted(items []any, reverse, caseSensitive bool, by any) (_ []any, err error) {
	key := func(v any) any {
		if or(by, nil) != nil {
			v = attribute(v, by)
		}
		if caseSensitive {
			return v
		}
		return folded(v)
	}
	items = append([]any{}, items...)
	slices.SortStableFunc(items, func(a, b any) int {
		if reverse {
			a, b = b, a
		}
		order, failed := compare(key(a), key(b))
		err = cmp.Or(err, failed)
		return order
	})
	return items, err
}

func extreme(highest bool) function {
	return onList("", false, func(_ *Evaluator, items, _ []any) (any, error) {
		items, err := sorted(items, highest, false, nil)
		return end(items, 0), err
	})
}

func distinct(r *Evaluator, items []any, key func(any) any) ([]any, error) {
	if err := r.spend(len(items), weight(items, maxResult)/16); err != nil {
		return nil, err
	}
	var keys []any
	kept := []any{}
	for _, item := range items {
		if seen, _ := contains(keys, key(item)); !seen {
			keys, kept = append(keys, key(item)), append(kept, item)
		}
	}
	return kept, nil
}

// against keeps the items that are, or are not, in another list.
func against(wanted bool) function {
	return onList("other", false, func(r *Evaluator, items, args []any) (any, error) {
		other, err := elements(args[0])
		if err = cmp.Or(err, r.spend(len(items), len(other))); err != nil {
			return nil, err
		}
		items, err = distinct(r, items, itself)
		return slices.DeleteFunc(items, func(item any) bool {
			found, _ := contains(other, item)
			return found != wanted
		}), err
	})
}

func flatten(flat, items []any) []any {
	for _, item := range items {
		if inner, ok := item.([]any); ok {
			flat = flatten(flat, inner)
		} else if item != nil && !equal(item, "None") && !equal(item, "null") {
			flat = append(flat, item)
		}
	}
	return flat
}

// choose is select, reject and their forms that test an attribute.
func choose(wanted, byAttribute bool) function {
	params := "[..."
	if byAttribute {
		params = "attribute [..."
	}
	return orNothing(onList(params, true, func(r *Evaluator, items, args []any) (_ any, err error) {
		chosen := []any{}
		for _, item := range items {
			v, test := item, args
			if byAttribute {
				v, test = attribute(item, args[0]), args[1:]
			}
			if len(test) > 0 {
				v, err = r.byName(testCall, v, test)
			}
			if err = cmp.Or(err, r.whole(v)); err != nil {
				return nil, err
			}
			if Truthy(v) == wanted {
				chosen = append(chosen, item)
			}
		}
		return chosen, nil
	}))
}

func dictToItems(_ *Evaluator, v any, args []any) (any, error) {
	m, ok := v.(inventory.Map)
	if !ok {
		return nil, wrongType("dict2items", v)
	}
	items := make([]any, len(m))
	for i, f := range m {
		items[i] = inventory.Map{{Key: Text(or(args[0], "key")), Value: f.Key}, {Key: Text(or(args[1], "value")), Value: f.Value}}
	}
	return items, nil
}

func itemsToDict(r *Evaluator, items, args []any) (any, error) {
	m := inventory.Map{}
	if err := r.spend(len(items), len(items)); err != nil {
		return nil, err
	}
	for _, item := range items {
		key, hasKey := lookUp(item, or(args[0], "key"))
		value, hasValue := lookUp(item, or(args[1], "value"))
		if !hasKey || !hasValue {
			return nil, errors.New("items2dict needs a key and a value in every item")
		}
		m.Set(Text(key), value)
	}
	return m, nil
}

func combine(r *Evaluator, v any, args []any) (any, error) {
	all := inventory.Map{}
	for _, part := range flatten(nil, append([]any{v}, args...)) {
		m, ok := part.(inventory.Map)
		if !ok {
			return nil, wrongType("combine", part)
		}
		if err := r.spend(len(m), len(all)+len(m)); err != nil {
			return nil, err
		}
		for _, f := range m {
			all.Set(f.Key, f.Value)
		}
	}
	return all, nil
}
