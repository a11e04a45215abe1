package expr

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/words"
)

// A function is a filter, a test or a method.
type function struct {
	// params names the arguments. Those from "[" on are optional, and are omitted
	// when left out; "..." takes any more.
	params string
	// lenient functions also take values that are or hold undefined ones.
	lenient bool
	call    func(r *Evaluator, subject any, args []any) (any, error)
}

// plain wraps a function of the subject alone.
func plain(f func(subject any) (any, error)) function {
	return function{call: func(_ *Evaluator, v any, _ []any) (any, error) { return f(v) }}
}

// bind puts arguments in the order of f's parameters, leaving gaps as zero values.
func bind[T any](name string, f function, args []T, named map[string]T) ([]T, error) {
	required, optional, _ := strings.Cut(f.params, "[")
	params := strings.Fields(required + " " + optional)
	if n := len(params) - 1; n >= 0 && params[n] == "..." {
		params = params[:n]
	} else if len(args) > len(params) {
		return nil, unsupported(fmt.Sprintf("%s with %s", name, words.Count(len(args), "argument")))
	}
	bound := make([]T, max(len(params), len(args)))
	copy(bound, args)
	for _, key := range slices.Sorted(maps.Keys(named)) {
		i := slices.Index(params, key)
		if i < len(args) {
			return nil, unsupported(fmt.Sprintf("the argument %s of %s", key, name))
		}
		bound[i] = named[key]
	}
	for i, param := range strings.Fields(required) {
		if _, given := named[param]; !given && i >= len(args) {
			return nil, fmt.Errorf("%s needs its argument %s", name, param)
		}
	}
	return bound, nil
}

const builtinPrefix = "ansible.builtin."

func find(kind callKind, name string) (function, error) {
	table := tables()[kind]
	short := strings.TrimPrefix(name, builtinPrefix)
	for _, collection := range []string{"ansible.utils.", "ansible.netcommon."} {
		if strings.HasPrefix(name, collection+"ip") {
			short = name[len(collection):]
		}
	}
	if name == "community.general.json_query" {
		short = "json_query"
	}
	f, ok := table[short]
	if !ok {
		return f, fmt.Errorf("the %s %q is unknown or %w (the nearest is %s)",
			kind, name, ErrUnsupported, words.Nearest(name, slices.Sorted(maps.Keys(table))))
	}
	return f, nil
}

// invoke calls f with evaluated arguments.
func (r *Evaluator) invoke(f function, subject any, args []any) (any, error) {
	if !f.lenient {
		subject = r.orNull(subject)
		for i := range args {
			args[i] = r.orNull(args[i])
		}
		if err := errors.Join(r.whole(subject), r.allWhole(args)); err != nil {
			return nil, err
		}
	}
	result, err := r.charged(f.call(r, subject, args))
	if err != nil && subject == nil && !errors.Is(err, ErrUnsupported) {
		return nil, &typeError{err.Error(), true}
	}
	return result, err
}

func (c *compiler) call(t call) node {
	if t.kind == functionCall {
		return c.function(t)
	}
	f, err := find(t.kind, t.name)
	if err != nil {
		return c.fail(err)
	}
	before := len(c.paths)
	subject, path := c.access(t.subject)
	if slices.Contains([]string{"default", "d", "defined", "undefined"}, strings.TrimPrefix(t.name, builtinPrefix)) {
		for _, guarded := range c.paths[before:] {
			c.guarded[guarded[0]] = true
		}
	}
	switch {
	case t.name == "map" && t.named["attribute"] != nil:
		t.name, f = "map(attribute=...)", mapAttribute
	case t.name == "regex_search" && len(t.args) > 1:
		f = regexSearchGroups
	case t.name == "get" && len(t.args) > 0:
		key, isConstant := t.args[0].(literal)
		if isConstant {
			c.extend(path, key.value)
		}
	}
	args, err := bind(t.name, f, t.args, t.named)
	if err != nil {
		return c.fail(err)
	}
	if err := checkConstants(t.name, args); err != nil {
		return c.fail(err)
	}
	for i := range args {
		if args[i] == nil {
			args[i] = literal{omitted}
		}
	}
	return invocation(f, subject, lists.Map(args, c.node))
}

func invocation(f function, subject node, args []node) node {
	return func(r *Evaluator) (any, error) {
		v, err := subject(r)
		if err != nil {
			return nil, err
		}
		values := r.scratch(len(args))
		for i, arg := range args {
			values[i], err = arg(r)
			if err != nil {
				return nil, err
			}
		}
		return r.invoke(f, v, values)
	}
}

// omitted stands for an optional argument that was not given.
var omitted any = absent{}

type absent struct{}

func or(arg, fallback any) any {
	if _, isOmitted := arg.(absent); isOmitted {
		return fallback
	}
	return arg
}

// checkConstants finds at once the errors in arguments that name a filter, a
// test or a pattern, which would otherwise show only on some hosts.
func checkConstants(name string, args []tree) error {
	place := 0
	if name == "selectattr" || name == "rejectattr" {
		place = 1
	}
	if place >= len(args) {
		return nil
	}
	arg, _ := args[place].(literal)
	text, isText := arg.value.(string)
	if !isText {
		return nil
	}
	var err error
	switch name {
	case "map":
		_, err = find(filterCall, text)
	case "select", "reject", "selectattr", "rejectattr":
		_, err = find(testCall, text)
	case "json_query", "community.general.json_query":
		_, err = compileQuery(text)
	case "regex_replace", "regex_search", "regex_findall", "match", "search", "regex":
		_, err = compilePattern(patternKey{source: text})
	}
	return err
}

// byName calls a filter or test that an argument names, as map and select do.
func (r *Evaluator) byName(kind callKind, subject any, nameAndArgs []any) (any, error) {
	name := Text(nameAndArgs[0])
	f, err := find(kind, name)
	if err != nil {
		return nil, err
	}
	args, err := bind(name, f, nameAndArgs[1:], nil)
	if err != nil {
		return nil, err
	}
	for i := len(nameAndArgs) - 1; i < len(args); i++ {
		args[i] = omitted
	}
	if name == "regex_search" && len(nameAndArgs) > 2 {
		f, args = regexSearchGroups, nameAndArgs[1:]
	}
	return r.invoke(f, subject, args)
}
