package expr

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/nikolalohinski/gonja/v2/nodes"
	"github.com/nikolalohinski/gonja/v2/tokens"

	"github.com/tf-inventory/tf-inventory/inventory"
)

// A compiler turns gonja's tree into closures. Its first error sticks.
type compiler struct {
	literals []string
	paths    [][]string
	err      error
}

func (c *compiler) fail(err error) node {
	if c.err == nil {
		c.err = err
	}
	return nil
}

func constant(v any) node { return func(*run) (any, error) { return v, nil } }

// literal returns the value of a tree that is a constant scalar.
func (c *compiler) literal(tree nodes.Node) (any, bool) {
	switch n := tree.(type) {
	case *nodes.String:
		index, _ := strconv.Atoi(n.Val)
		return c.literals[index], true
	case *nodes.Integer:
		return int64(n.Val), true
	case *nodes.Float:
		return n.Val, true
	case *nodes.Bool:
		return n.Val, true
	case *nodes.None:
		return nil, n.Location.Val == "None"
	case *nodes.Name:
		return nil, n.Name.Val == "none"
	}
	return nil, false
}

func (c *compiler) node(tree nodes.Node) node {
	if v, ok := c.literal(tree); ok {
		return constant(v)
	}
	switch n := tree.(type) {
	case *nodes.Name, *nodes.GetAttribute, *nodes.GetItem:
		compiled, _ := c.access(n)
		return compiled
	case *nodes.GetSlice:
		return c.apply(slice, n.Node, n.Start, n.End, n.Step)
	case *nodes.List:
		return c.list(n.Val)
	case *nodes.Dict:
		return c.dict(n)
	case *nodes.Negation:
		return c.apply(func(_ *run, v []any) (any, error) { return !Truthy(v[0]), nil }, n.Term)
	case *nodes.UnaryExpression:
		return c.apply(func(r *run, v []any) (any, error) {
			if f, ok := v[0].(float64); ok && n.Negative {
				return -f, nil
			}
			return arithmetic(r, n.Operator.Val, int64(0), v[0])
		}, n.Term)
	case *nodes.BinaryExpression:
		return c.binary(n)
	case *nodes.FilteredExpression:
		compiled := c.node(n.Expression)
		for _, f := range n.Filters {
			compiled = c.filter(compiled, f)
		}
		return compiled
	case *nodes.Call:
		return c.call(n)
	}
	return c.fail(errors.New("syntax error"))
}

// access compiles a name or a look-up. While the keys are constant it extends
// the name's entry in c.paths, whose index it returns; otherwise -1.
func (c *compiler) access(tree nodes.Node) (node, int) {
	var from, keyTree nodes.Node
	var key any
	isConstant := true
	switch n := tree.(type) {
	case *nodes.Name:
		name := n.Name.Val
		missing := any(undefined(name))
		c.paths = append(c.paths, []string{name})
		return func(r *run) (any, error) {
			v, ok := r.scope(name)
			if _, isTemplate := v.(inventory.Template); isTemplate {
				return nil, unsupported("reading " + name + ", which is a template,")
			} else if !ok {
				return missing, nil
			}
			return v, nil
		}, len(c.paths) - 1
	case *nodes.GetAttribute:
		if from, key = n.Node, any(n.Attribute); n.Attribute == "" {
			key = int64(n.Index)
		}
	case *nodes.GetItem:
		from, keyTree = n.Node, n.Arg
		key, isConstant = c.literal(keyTree)
	default:
		return c.node(tree), -1
	}
	container, path := c.access(from)
	keyNode, missing := constant(key), any(undefined("an item"))
	if isConstant {
		missing = undefined(c.extend(path, key))
	} else {
		keyNode, path = c.node(keyTree), -1
	}
	return func(r *run) (any, error) {
		v, err := container(r)
		if _, isUndefined := v.(undefined); isUndefined || err != nil {
			return v, err
		}
		key, err := r.defined(keyNode)
		if found, ok := lookUp(v, key); ok || err != nil {
			return found, err
		}
		return missing, nil
	}, path
}

// extend adds a key to a path, and returns a name for what it leads to.
func (c *compiler) extend(path int, key any) string {
	name := Text(key)
	if path >= 0 {
		name = c.paths[path][len(c.paths[path])-1] + "." + name
		c.paths[path] = append(c.paths[path], Text(key))
	}
	return name
}

// apply compiles a function of operands that must all be defined. A nil operand is None.
func (c *compiler) apply(f func(*run, []any) (any, error), operands ...nodes.Node) node {
	compiled := make([]node, len(operands))
	for i, operand := range operands {
		if compiled[i] = constant(nil); operand != nil {
			compiled[i] = c.node(operand)
		}
	}
	values := make([]any, len(operands)) // reused, as nothing recurses
	return func(r *run) (v any, err error) {
		for i, operand := range compiled {
			if values[i], err = r.defined(operand); err != nil {
				return nil, err
			}
		}
		return r.charged(f(r, values))
	}
}

// list lets undefined members through, as Ansible does: they fail when used.
func (c *compiler) list(items []nodes.Expression) node {
	compiled := make([]node, len(items))
	for i, item := range items {
		compiled[i] = c.node(item)
	}
	return func(r *run) (_ any, err error) {
		list := make([]any, len(compiled))
		for i, item := range compiled {
			if list[i], err = item(r); err != nil {
				return nil, err
			}
		}
		return r.charged(list, nil)
	}
}

func (c *compiler) dict(n *nodes.Dict) node {
	var items []nodes.Expression
	for _, pair := range n.Pairs {
		items = append(items, pair.Key, pair.Value)
	}
	pairs := c.list(items)
	return func(r *run) (any, error) {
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

func isComparison(n *nodes.BinaryExpression) bool {
	switch n.Operator.Token.Type {
	case tokens.Equals, tokens.Ne, tokens.LowerThan, tokens.LowerThanOrEqual, tokens.GreaterThan, tokens.GreaterThanOrEqual:
		return true
	default:
		return false
	}
}

func (c *compiler) binary(n *nodes.BinaryExpression) node {
	op := n.Operator.Token.Val
	switch {
	case n.Left == nil || n.Right == nil:
		return c.fail(errIncomplete)
	case op == "and" || op == "or":
		return either(c.node(n.Left), c.node(n.Right), op == "or")
	case isComparison(n):
		relate := func(_ *run, v []any) (any, error) { return relation(op, v[0], v[1]) }
		if chain, ok := n.Left.(*nodes.BinaryExpression); ok && isComparison(chain) { // a < b < c
			return either(c.binary(chain), c.apply(relate, chain.Right, n.Right), false)
		}
		return c.apply(relate, n.Left, n.Right)
	case op == "%" && pseudoCall(n.Right) == tupleCall:
		return c.apply(func(_ *run, v []any) (any, error) {
			args, _ := v[1].([]any)
			return format(v[0], args)
		}, n.Left, n.Right)
	}
	return c.apply(func(r *run, v []any) (any, error) { return arithmetic(r, op, v[0], v[1]) }, n.Left, n.Right)
}

// either gives left if its truth is stopAt, and otherwise right.
func either(left, right node, stopAt bool) node {
	return func(r *run) (any, error) {
		v, err := r.defined(left)
		if err != nil || Truthy(v) == stopAt {
			return v, err
		}
		return right(r)
	}
}

// pseudoCall returns the name of the function that tree calls, if it is a call by name.
func pseudoCall(tree nodes.Node) string {
	if call, ok := tree.(*nodes.Call); ok {
		if name, ok := call.Func.(*nodes.Name); ok {
			return name.Name.Val
		}
	}
	return ""
}

func (c *compiler) call(n *nodes.Call) node {
	if method, ok := n.Func.(*nodes.GetAttribute); ok {
		return c.method(method, n)
	}
	name := pseudoCall(n)
	switch {
	case name != groupCall && name != tupleCall && name != ifCall:
		return c.fail(unsupported(fmt.Sprintf("the function %q", name)))
	case len(n.Kwargs) > 0 || name == groupCall && len(n.Args) != 1:
		return c.fail(errors.New("syntax error inside parentheses"))
	case name == groupCall:
		return c.node(n.Args[0])
	case name == tupleCall:
		return c.list(n.Args)
	}
	then, condition, otherwise := c.node(n.Args[0]), c.node(n.Args[1]), constant(undefined("the missing else"))
	if len(n.Args) > 2 {
		otherwise = c.node(n.Args[2])
	}
	return func(r *run) (any, error) {
		v, err := r.defined(condition)
		switch {
		case err != nil:
			return nil, err
		case Truthy(v):
			return then(r)
		}
		return otherwise(r)
	}
}
