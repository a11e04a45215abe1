package expr

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/nikolalohinski/gonja/v2/nodes"

	"github.com/tf-inventory/tf-inventory/internal/text/words"
)

// A function is a filter, a test or a method.
type function struct {
	// params names the arguments. Those from "[" on are optional, and are omitted
	// when left out; "..." takes any more.
	params string
	// lenient functions also take values that are or hold undefined ones.
	lenient bool
	call    func(r *run, subject any, args []any) (any, error)
}

// plain wraps a function of the subject alone.
func plain(f func(subject any) (any, error)) function {
	return function{call: func(_ *run, v any, _ []any) (any, error) { return f(v) }}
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

func find(kind string, table map[string]function, name string) (function, error) {
	f, ok := table[strings.TrimPrefix(name, "ansible.builtin.")]
	if !ok {
		return f, fmt.Errorf("the %s %q is unknown or %w (the nearest is %s)",
			kind, name, ErrUnsupported, words.Nearest(name, slices.Sorted(maps.Keys(table))))
	}
	return f, nil
}

// invoke calls f with evaluated arguments.
func (r *run) invoke(f function, subject any, args []any) (any, error) {
	if !f.lenient {
		if err := errors.Join(whole(subject), whole(args)); err != nil {
			return nil, err
		}
	}
	return r.charged(f.call(r, subject, args))
}

func (c *compiler) invocation(name string, f function, subject node, args []nodes.Expression, named map[string]nodes.Expression) node {
	trees, err := bind(name, f, args, named)
	if err != nil {
		return c.fail(err)
	}
	c.checkConstants(name, trees)
	compiled := make([]node, len(trees))
	for i, tree := range trees {
		if tree != nil {
			compiled[i] = c.node(tree)
		}
	}
	values := make([]any, len(trees))
	return func(r *run) (any, error) {
		v, err := subject(r)
		for i, arg := range compiled {
			if values[i] = omitted; arg != nil && err == nil {
				values[i], err = arg(r)
			}
		}
		if err != nil {
			return nil, err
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

// checkConstants finds at once the faults in arguments that name a filter, a
// test or a pattern, which would otherwise show only on some hosts.
func (c *compiler) checkConstants(name string, args []nodes.Expression) {
	check := func(i int, f func(string) error) {
		if i < len(args) {
			v, _ := c.literal(args[i])
			if text, ok := v.(string); ok {
				if err := f(text); err != nil {
					c.fail(err)
				}
			}
		}
	}
	isTest := func(name string) error { _, err := find("test", tests(), name); return err }
	switch name {
	case "map":
		check(0, func(name string) error { _, err := find("filter", filters(), name); return err })
	case "select", "reject":
		check(0, isTest)
	case "selectattr", "rejectattr":
		check(1, isTest)
	case "regex_replace", "regex_search", "regex_findall", "match", "search", "regex":
		check(0, func(text string) error { _, err := compilePattern(text, false, false); return err })
	}
}

func (c *compiler) filter(subject node, call *nodes.FilterCall) node {
	name, negated := strings.CutPrefix(call.Name, notPrefix)
	name, isTest := strings.CutPrefix(name, testPrefix)
	kind, table := "filter", filters()
	if isTest || negated {
		kind, table = "test", tests()
	}
	f, err := find(kind, table, name)
	if err != nil {
		return c.fail(err)
	}
	switch {
	case name == "map" && call.Kwargs["attribute"] != nil:
		name, f = "map(attribute=...)", mapAttribute
	case name == "regex_search" && len(call.Args) > 1:
		f = regexSearchGroups
	}
	compiled := c.invocation(name, f, subject, call.Args, call.Kwargs)
	if !negated {
		return compiled
	}
	return func(r *run) (any, error) {
		v, err := r.defined(compiled)
		return !Truthy(v), err
	}
}

func (c *compiler) method(method *nodes.GetAttribute, call *nodes.Call) node {
	f, err := find("method", methods(), method.Attribute)
	if err != nil {
		return c.fail(err)
	}
	subject, path := c.access(method.Node)
	if method.Attribute == "get" && len(call.Args) > 0 {
		if key, ok := c.literal(call.Args[0]); ok {
			c.extend(path, key)
		}
	}
	return c.invocation(method.Attribute, f, subject, call.Args, call.Kwargs)
}

// byName calls a filter or test that an argument names, as map and select do.
func (r *run) byName(kind string, table map[string]function, subject any, nameAndArgs []any) (any, error) {
	name := Text(nameAndArgs[0])
	f, err := find(kind, table, name)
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
