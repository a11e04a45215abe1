// Package expr evaluates a subset of Jinja expressions as Ansible does.
//
// An expression is parsed to a tree, and that is compiled to closures with
// Python's semantics for null, undefined, division and the rest. Nothing here
// loops without bound or reaches a file or a command.
package expr

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/words"
)

// Expr is a compiled expression. It does not change, so any number of Evaluators may share it.
type Expr struct {
	// Paths are the names that it uses, each with the constant keys that follow it.
	Paths [][]string

	root    node
	guarded map[string]bool
}

// Guards reports whether the expression is prepared for a name to be undefined, with default or is defined.
func (e *Expr) Guards(name string) bool { return e.guarded[name] }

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

// ErrNoElse is the result of an if without else whose condition is false.
const ErrNoElse = undefined("the missing else")

// ErrWrongType marks an operation on a value that it cannot take.
var ErrWrongType = errors.New("wrong type")

// A typeError is an operation on the wrong type, or on null, which counts as a missing value.
type typeError struct {
	text   string
	isNull bool
}

func (e *typeError) Error() string        { return e.text }
func (e *typeError) Is(target error) bool { return target == ErrWrongType && !e.isNull }

// IsMissing reports whether an evaluation failed only because a value is undefined or null.
func IsMissing(err error) bool {
	var onNull *typeError
	return errors.As(err, new(undefined)) || (errors.As(err, &onNull) && onNull.isNull)
}

// Spell returns the path in e whose absence caused err, as it could be written, or else a placeholder.
func (e *Expr) Spell(err error) string {
	var missing undefined
	errors.As(err, &missing)
	for _, path := range e.Paths {
		if !strings.Contains("."+strings.Join(path, ".")+".", "."+string(missing)+".") {
			continue
		}
		return path[0] + strings.Join(lists.Map(path[1:], Step), "")
	}
	return "VALUE"
}

// Compile compiles an expression.
func Compile(source string) (*Expr, error) {
	parsed, err := parse(source)
	if err != nil {
		return nil, err
	}
	c := compiler{guarded: map[string]bool{}}
	root := c.node(parsed)
	if c.err != nil {
		return nil, c.err
	}
	return &Expr{root: root, Paths: c.paths, guarded: c.guarded}, nil
}

// CompileTemplate compiles text with {{ expressions }} in it.
func CompileTemplate(source string) (*Expr, error) {
	parts := []string{"''"}
	for source != "" {
		text, rest, opened := strings.Cut(source, "{{")
		inner, after, closed := strings.Cut(rest, "}}")
		if opened != closed || strings.Contains(text, "{%") || strings.Contains(text, "{#") {
			return nil, unsupported("a template with more than text and {{ expressions }}")
		}
		parts = append(parts, "'"+strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(text)+"'")
		if opened {
			parts = append(parts, "("+inner+")")
		}
		source = after
	}
	return Compile(strings.Join(parts, " ~ "))
}

var identifier = words.LazyRegexp(`^[A-Za-z_]\w*$`)

// IsIdentifier reports whether text can be a variable's name.
func IsIdentifier(text string) bool { return identifier().MatchString(text) }

// Step spells a key or an index as it follows an expression.
func Step(key string) string {
	if _, err := strconv.Atoi(key); err == nil {
		return "[" + key + "]"
	}
	isMethod := key == "items" || key == "keys" || key == "values" || key == "get"
	if IsIdentifier(key) && !isMethod {
		return "." + key
	}
	return "[" + Repr(key) + "]"
}
