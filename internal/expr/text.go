package expr

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// Python's case mappings are Unicode's full ones: ß becomes SS.
func lower(s string) string { return recase(s, strings.ToLower, cases.Lower) }
func upper(s string) string { return recase(s, strings.ToUpper, cases.Upper) }

func recase(s string, ascii func(string) string, full func(language.Tag, ...cases.Option) cases.Caser) string {
	if isASCII(s) {
		return ascii(s)
	}
	return full(language.Und).String(s)
}

func isASCII(s string) bool { return !strings.ContainsFunc(s, func(r rune) bool { return r > '\x7f' }) }

type textFunc func(r *Evaluator, s string, args []any) (any, error)

// onText is a filter, which takes any value as text. onString is a method, which needs a string.
func onText(params string, f textFunc) function {
	return function{params: params, call: func(r *Evaluator, v any, args []any) (any, error) { return f(r, Text(v), args) }}
}

func onString(params string, f textFunc) function {
	return function{params: params, call: func(r *Evaluator, v any, args []any) (any, error) {
		if s, ok := v.(string); ok {
			return f(r, s, args)
		}
		return nil, wrongType("a string method", v)
	}}
}

func mapped(f func(string) string) textFunc {
	return func(_ *Evaluator, s string, _ []any) (any, error) { return f(s), nil }
}

func textFilters() map[string]function {
	return map[string]function{
		"string": onText("", mapped(strings.Clone)),
		"lower":  onText("", mapped(lower)),
		"upper":  onText("", mapped(upper)),
		"capitalize": onText("", mapped(func(s string) string {
			runes := []rune(s)
			first := min(1, len(runes))
			return strings.ToTitle(string(runes[:first])) + lower(string(runes[first:]))
		})),
		"title":    onText("", mapped(title)),
		"basename": onString("", mapped(func(s string) string { return s[strings.LastIndexByte(s, '/')+1:] })),
		"trim":     onText("[chars", strip(strings.Trim)),
		"replace":  onText("old new [count", replace),
		"split":    onString("[sep maxsplit", split),
		"format":   {params: "[...", call: func(_ *Evaluator, v any, args []any) (any, error) { return format(Text(v), args) }},
	}
}

// title starts a word where Jinja does: after a dash, a space or an opening bracket.
func title(s string) string {
	startsWord := true
	return strings.Map(func(r rune) rune {
		cased := unicode.ToLower(r)
		if startsWord {
			cased = unicode.ToUpper(r)
		}
		startsWord = unicode.IsSpace(r) || strings.ContainsRune("-({[<", r)
		return cased
	}, s)
}

func allMethods() map[string]function {
	onMap := func(each func(inventory.Field) any) function {
		return plain(func(v any) (any, error) {
			m, ok := v.(inventory.Map)
			if !ok {
				return nil, wrongType("a map method", v)
			}
			return lists.Map(m, each), nil
		})
	}
	return map[string]function{
		"get": {"key [default", true, func(r *Evaluator, v any, args []any) (any, error) {
			if _, ok := v.(inventory.Map); !ok {
				return nil, wrongType("get", v)
			}
			if found, ok := r.lookUp(v, args[0]); ok {
				return found, nil
			}
			return or(args[1], nil), r.whole(args[0])
		}},
		"keys":       onMap(func(f inventory.Field) any { return f.Key }),
		"values":     onMap(func(f inventory.Field) any { return f.Value }),
		"items":      onMap(func(f inventory.Field) any { return []any{f.Key, f.Value} }),
		"lower":      onString("", mapped(lower)),
		"upper":      onString("", mapped(upper)),
		"strip":      onString("[chars", strip(strings.Trim)),
		"lstrip":     onString("[chars", strip(strings.TrimLeft)),
		"rstrip":     onString("[chars", strip(strings.TrimRight)),
		"replace":    onString("old new [count", replace),
		"split":      onString("[sep maxsplit", split),
		"startswith": onString("prefix", affix(strings.HasPrefix)),
		"endswith":   onString("suffix", affix(strings.HasSuffix)),
		"join":       onString("items", func(_ *Evaluator, s string, args []any) (any, error) { return join(args[0], s) }),
	}
}

func strip(trim func(s, cutset string) string) textFunc {
	return func(_ *Evaluator, s string, args []any) (any, error) {
		if or(args[0], nil) == nil {
			return trim(s, " \t\n\r\v\f\u0085\u00a0\u3000"), nil
		}
		return trim(s, Text(args[0])), nil
	}
}

func affix(has func(s, affix string) bool) textFunc {
	return func(_ *Evaluator, s string, args []any) (any, error) {
		choices, isTuple := args[0].([]any)
		if !isTuple {
			choices = args
		}
		return slices.ContainsFunc(choices, func(choice any) bool { return has(s, Text(choice)) }), nil
	}
}

func count(arg any) int {
	if n, ok := integer(arg); ok {
		return int(min(n, maxResult))
	}
	return -1
}

func replace(_ *Evaluator, s string, args []any) (any, error) {
	old, replacement := Text(args[0]), Text(args[1])
	if err := checkSize(strings.Count(s, old), len(replacement)); err != nil {
		return nil, err
	}
	return strings.Replace(s, old, replacement, count(args[2])), nil
}

func split(_ *Evaluator, s string, args []any) (any, error) {
	limit := count(args[1])
	switch separator := or(args[0], nil); {
	case pieces(s, separator, limit) > maxResult/16:
		return nil, errTooLarge
	case separator == nil && limit < 0:
		return jsonvar.List(strings.Fields(s)...), nil
	case separator == nil:
		return nil, unsupported("maxsplit without a separator")
	case separator == "":
		return nil, errors.New("split needs a separator that is not empty")
	case limit >= 0:
		limit++
	}
	return jsonvar.List(strings.SplitN(s, Text(args[0]), limit)...), nil
}

// pieces counts what splitting s gives, without making it.
func pieces(s string, separator any, limit int) int {
	n := 0
	if separator == nil {
		for range strings.FieldsSeq(s) {
			n++
		}
	} else {
		n = strings.Count(s, Text(separator)) + 1
	}
	if limit >= 0 {
		return min(n, limit+1)
	}
	return n
}

func join(v any, separator string) (any, error) {
	items, err := elements(v)
	if err == nil {
		err = checkSize(len(items), len(separator))
	}
	if err != nil {
		return nil, err
	}
	return joined(items, separator), nil
}
