// Package expr evaluates a subset of Jinja expressions as Ansible does.
//
// gonja lexes and parses. Its evaluator is not used, because it differs from
// Ansible on null, undefined, division and more: the tree is compiled to
// closures with Python's semantics instead. Nothing here loops without bound
// or reaches a file, a command or the environment.
package expr

import (
	"errors"
	"fmt"
	"strings"
)

// Expr is a compiled expression. It is not safe for concurrent use.
type Expr struct {
	// Paths are the names that it uses, each with the constant keys that follow it.
	Paths [][]string

	root node
	run  run
}

// Scope supplies the value of a name, in the types of an inventory.Map.
type Scope func(name string) (value any, defined bool)

// ErrUnsupported marks an expression that Ansible may evaluate and this package
// cannot. Skipping it would silently give another inventory than Ansible's.
var ErrUnsupported = errors.New("outside the supported subset of Jinja")

func unsupported(what string) error { return fmt.Errorf("%s is %w", what, ErrUnsupported) }

// undefined is the value of a missing name or key, and the error of using it.
// It holds text from the expression, never from a value.
type undefined string

func (u undefined) Error() string { return string(u) + " is undefined" }

// CompileTemplate compiles text with {{ expressions }} in it.
func CompileTemplate(source string) (*Expr, error) {
	parts := []string{"''"}
	for source != "" {
		text, rest, opened := strings.Cut(source, "{{")
		inner, after, closed := strings.Cut(rest, "}}")
		if opened != closed || strings.ContainsAny(text, `{'\`) {
			return nil, unsupported("a template with more than text and {{ expressions }}")
		}
		if parts = append(parts, "'"+text+"'"); opened {
			parts = append(parts, "("+inner+")")
		}
		source = after
	}
	return Compile(strings.Join(parts, " ~ "))
}

// Compile compiles an expression.
func Compile(source string) (e *Expr, err error) {
	defer func() {
		if recover() != nil { // the parser's, on input that it did not foresee
			e, err = nil, errors.New("syntax error")
		}
	}()
	tree, literals, err := parse(source)
	if err != nil {
		return nil, err
	}
	c := compiler{literals: literals}
	root := c.node(tree)
	if c.err != nil {
		return nil, c.err
	}
	return &Expr{root: root, Paths: c.paths}, nil
}

// Eval returns the expression's value.
func (e *Expr) Eval(scope Scope) (any, error) {
	e.run = run{scope: scope, budget: budget}
	return e.run.defined(e.root)
}

// A node is a compiled part of an expression.
type node func(*run) (any, error)

// budget bounds the bytes and elements that one evaluation may produce or compare.
const budget = 16 << 20

type run struct {
	scope  Scope
	budget int
}

var errTooLarge = unsupported("a result this large")

// spend takes count times size from the budget.
func (r *run) spend(count, size int) error {
	if size > 0 && count > r.budget/size {
		return errTooLarge
	}
	r.budget -= count * size
	return nil
}

// charged takes the size of a result from the budget.
func (r *run) charged(v any, err error) (any, error) {
	if err == nil {
		err = r.spend(1, weight(v, r.budget))
	}
	return v, err
}

// defined evaluates n and refuses a result that is or holds an undefined value.
func (r *run) defined(n node) (any, error) {
	v, err := n(r)
	if err == nil {
		err = whole(v)
	}
	if err != nil {
		return nil, err
	}
	return v, nil
}
