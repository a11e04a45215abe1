package expr

import (
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A node is a compiled part of an expression.
type node func(*Evaluator) (any, error)

// A compiler turns a tree into closures. Its first error sticks.
type compiler struct {
	paths   [][]string
	guarded map[string]bool
	err     error
}

func (c *compiler) fail(err error) node {
	if c.err == nil {
		c.err = err
	}
	return nil
}

func constant(v any) node { return func(*Evaluator) (any, error) { return v, nil } }

// node compiles a tree. A part that was left out is None.
func (c *compiler) node(t tree) node {
	switch t := t.(type) {
	case literal:
		return constant(t.value)
	case name, item:
		compiled, _ := c.access(t)
		return compiled
	case slicing:
		return c.apply(slice, t.of, t.start, t.end, t.step)
	case listing:
		return c.list(t.items)
	case dictionary:
		return c.dictionary(t)
	case unary:
		return c.unary(t)
	case binary:
		return c.binary(t)
	case choice:
		return c.choice(t)
	case call:
		return c.call(t)
	}
	return constant(nil)
}

// noPath stands for the path of a value that no name and constant keys lead to.
const noPath = -1

// access compiles a name or a look-up. While the keys are constant it extends
// the name's entry in c.paths, whose index it returns.
func (c *compiler) access(t tree) (node, int) {
	switch t := t.(type) {
	case name:
		c.paths = append(c.paths, []string{string(t)})
		return variable(string(t)), len(c.paths) - 1
	case item:
		container, path := c.access(t.of)
		key, isConstant := t.key.(literal)
		if !isConstant {
			return lookingUp(container, c.node(t.key), undefined("an item")), noPath
		}
		return lookingUp(container, constant(key.value), undefined(c.extend(path, key.value))), path
	}
	return c.node(t), noPath
}

func variable(name string) node {
	missing := any(undefined(name))
	return func(r *Evaluator) (any, error) {
		v, found := r.scope(name)
		if !found {
			return missing, nil
		}
		if isA[inventory.Template](v) {
			return nil, unsupported("reading " + name + ", which is a template,")
		}
		return v, nil
	}
}

func lookingUp(container, key node, missing any) node {
	return func(r *Evaluator) (any, error) {
		v, err := container(r)
		if err != nil || isA[undefined](v) {
			return v, err
		}
		k, err := r.defined(key)
		if err != nil {
			return nil, err
		}
		found, ok := r.lookUp(v, k)
		if !ok {
			return missing, nil
		}
		return found, nil
	}
}

// extend adds a key to a path, and returns a name for what it leads to.
func (c *compiler) extend(path int, key any) string {
	if path == noPath {
		return Text(key)
	}
	steps := c.paths[path]
	c.paths[path] = append(steps, Text(key))
	return steps[len(steps)-1] + "." + Text(key)
}

// apply compiles a function of operands that must all be defined.
func (c *compiler) apply(f func(*Evaluator, []any) (any, error), operands ...tree) node {
	compiled := lists.Map(operands, c.node)
	return func(r *Evaluator) (any, error) {
		values := r.scratch(len(compiled))
		for i, operand := range compiled {
			v, err := r.defined(operand)
			if err != nil {
				return nil, err
			}
			values[i] = v
		}
		return r.charged(f(r, values))
	}
}

// list lets undefined members through, as Ansible does: they fail when used.
func (c *compiler) list(items []tree) node {
	compiled := lists.Map(items, c.node)
	return func(r *Evaluator) (any, error) {
		list := make([]any, len(compiled))
		for i, member := range compiled {
			v, err := member(r)
			if err != nil {
				return nil, err
			}
			list[i] = v
		}
		return r.charged(list, nil)
	}
}

func (c *compiler) dictionary(t dictionary) node {
	pairs := c.list(t)
	return func(r *Evaluator) (any, error) {
		v, err := pairs(r)
		flat, _ := v.([]any)
		m := make(inventory.Map, 0, len(flat)/2)
		for i := 0; i < len(flat); i += 2 {
			switch key := flat[i].(type) {
			case string:
				m.Set(key, flat[i+1])
			case undefined:
				return nil, key
			default:
				return nil, unsupported("a key that is not a string")
			}
		}
		return m, err
	}
}

func (c *compiler) unary(t unary) node {
	return c.apply(func(r *Evaluator, v []any) (any, error) {
		if t.operator == "not" {
			return !Truthy(v[0]), nil
		}
		fraction, isFraction := v[0].(float64)
		if isFraction && t.operator == "-" {
			return -fraction, nil // 0 - 0.0 would lose the sign
		}
		return arithmetic(r, t.operator, int64(0), v[0])
	}, t.operand)
}

func (c *compiler) binary(t binary) node {
	if texts := textsOf(t.right); texts != nil && (t.operator == "in" || t.operator == "not in") {
		return c.apply(func(_ *Evaluator, v []any) (any, error) {
			text, isText := v[0].(string)
			return (isText && texts[text]) == (t.operator == "in"), nil
		}, t.left)
	}
	switch t.operator {
	case "and", "or":
		return either(c.node(t.left), c.node(t.right), t.operator == "or")
	case "==", "!=", "<", "<=", ">", ">=", "in", "not in":
		return c.apply(func(r *Evaluator, v []any) (any, error) { return r.relation(t.operator, v[0], v[1]) }, t.left, t.right)
	}
	list, _ := t.right.(listing)
	if t.operator == "%" && list.isTuple {
		return c.apply(func(_ *Evaluator, v []any) (any, error) { return format(v[0], v[1:]) }, append([]tree{t.left}, list.items...)...)
	}
	return c.apply(func(r *Evaluator, v []any) (any, error) { return arithmetic(r, t.operator, v[0], v[1]) }, t.left, t.right)
}

// textsOf returns a list of constant strings as a set, so that a long one is not searched for each host. For any other tree it is nil.
func textsOf(t tree) map[string]bool {
	list, isList := t.(listing)
	if !isList {
		return nil
	}
	texts := make(map[string]bool, len(list.items))
	for _, member := range list.items {
		constant, _ := member.(literal)
		text, isText := constant.value.(string)
		if !isText {
			return nil
		}
		texts[text] = true
	}
	return texts
}

// either gives left if its truth is stopAt, and otherwise right.
func either(left, right node, stopAt bool) node {
	return func(r *Evaluator) (any, error) {
		v, err := r.defined(left)
		if err != nil || Truthy(v) == stopAt {
			return v, err
		}
		return right(r)
	}
}

func (c *compiler) choice(t choice) node {
	then := c.node(t.then)
	condition := c.node(t.condition)
	otherwise := constant(ErrNoElse)
	if t.otherwise != nil {
		otherwise = c.node(t.otherwise)
	}
	return func(r *Evaluator) (any, error) {
		v, err := r.defined(condition)
		if err != nil {
			return nil, err
		}
		if Truthy(v) {
			return then(r)
		}
		return otherwise(r)
	}
}
