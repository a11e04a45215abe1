// Package expr evaluates a subset of Jinja expressions as Ansible does.
//
// An expression is parsed to a tree, and that is compiled to closures with
// Python's semantics for null, undefined, division and the rest. Nothing here
// loops without bound or reaches a file, a command or the environment.
package expr

import (
	"errors"
	"fmt"
	"strings"
)

// Expr is a compiled expression. It does not change, so any number of Evaluators may share it.
type Expr struct {
	// Paths are the names that it uses, each with the constant keys that follow it.
	Paths [][]string

	root node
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

// Undefined returns the name or path whose absence caused err, or "".
func Undefined(err error) string {
	var missing undefined
	if err != nil && errors.As(err, &missing) {
		return string(missing)
	}
	return ""
}

// Compile compiles an expression.
func Compile(source string) (*Expr, error) {
	parsed, err := parse(source)
	if err != nil {
		return nil, err
	}
	var c compiler
	root := c.node(parsed)
	if c.err != nil {
		return nil, c.err
	}
	return &Expr{root: root, Paths: c.paths}, nil
}

// CompileTemplate compiles text with {{ expressions }} in it.
func CompileTemplate(source string) (*Expr, error) {
	parts := []string{"''"}
	for source != "" {
		text, rest, opened := strings.Cut(source, "{{")
		inner, after, closed := strings.Cut(rest, "}}")
		if opened != closed || strings.ContainsAny(text, `{'\`) {
			return nil, unsupported("a template with more than text and {{ expressions }}")
		}
		parts = append(parts, "'"+text+"'")
		if opened {
			parts = append(parts, "("+inner+")")
		}
		source = after
	}
	return Compile(strings.Join(parts, " ~ "))
}
