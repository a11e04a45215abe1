package jinja

import "strings"

// An Expr is terms with operators between them.
type Expr []Term

// A Term is a name, a literal or a bracket, with all that is applied to it: groups.web[0] | lower.
type Term struct {
	After string // the operator before it, such as "~", "," or "not in"
	Kind  Kind
	Text  string // a name, or the value of a string
	Items Expr   // within a bracket
	Steps []Step
}

// Kind is what a Term starts with.
type Kind int

// The kinds.
const (
	Name Kind = iota
	String
	Number
	Bracket // (), [] or {}
)

// A Step is one thing that is applied to a term.
type Step struct {
	Kind StepKind
	Name string // of a member or a filter, without its collection
	Args Expr
}

// StepKind is what a Step does.
type StepKind int

// The kinds of step.
const (
	Member StepKind = iota // .name or ['name']
	Index                  // [anything else], or .0
	Call
	Filter
)

// ParseExpr reads code that has no delimiters, such as a task's "when".
func ParseExpr(code string) Expr {
	p := parser{rest: code}
	return p.expr("")
}

// Args splits an expression at its commas, and separates the arguments that are written NAME=VALUE.
func (e Expr) Args() (positional []Expr, named map[string]Expr) {
	for start := 0; start < len(e); {
		end := start + 1
		for end < len(e) && !strings.HasPrefix(e[end].After, ",") {
			end++
		}
		arg := e[start:end]
		start = end
		if len(arg) == 1 || arg[1].After != "=" {
			positional = append(positional, arg)
			continue
		}
		if named == nil {
			named = map[string]Expr{}
		}
		named[arg[0].Text] = arg[1:]
	}
	return positional, named
}

// Literal returns the value of an expression that is only a string.
func (e Expr) Literal() (text string, isLiteral bool) {
	if len(e) != 1 || e[0].Kind != String || len(e[0].Steps) > 0 {
		return "", false
	}
	return e[0].Text, true
}

// IsName reports whether an expression is only that name.
func (e Expr) IsName(name string) bool {
	return len(e) == 1 && e[0].Kind == Name && e[0].Text == name && len(e[0].Steps) == 0
}
