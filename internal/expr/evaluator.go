package expr

import "fmt"

// An Evaluator runs expressions, one at a time. Its zero value is ready to use.
type Evaluator struct {
	scope  Scope
	budget int   // what is left for the evaluation under way
	space  []any // for its operands and arguments

	withNulls bool // null takes the place of what is undefined

	getenv func(name string) string // nil for the process's environment

	patterns map[patternKey]*pattern
	shared   map[identity]*digest
}

const (
	// maxResult bounds the size of one value, in bytes or about as many as it takes in memory.
	maxResult = 16 << 20
	// maxWork bounds the bytes and elements that one evaluation may produce or compare in all.
	maxWork = 8 * maxResult
)

var (
	errTooLarge    = limitError(fmt.Sprintf("a value in it would exceed the limit of %d MiB", maxResult>>20))
	errTooMuchWork = limitError(fmt.Sprintf("its steps together would exceed the limit of %d MiB", maxWork>>20))
)

// A limitError stops an expression that Ansible might finish, so it counts as ErrUnsupported.
type limitError string

func (e limitError) Error() string      { return string(e) }
func (limitError) Is(target error) bool { return target == ErrUnsupported }

// Eval returns the value of e.
func (r *Evaluator) Eval(e *Expr, scope Scope) (any, error) {
	r.scope = scope
	r.budget = maxWork
	r.space = r.space[:0]
	return r.defined(e.root)
}

// EvalWithNulls is Eval with null in the place of each value that is used although it is undefined.
func (r *Evaluator) EvalWithNulls(e *Expr, scope Scope) (any, error) {
	r.withNulls = true
	defer func() { r.withNulls = false }()
	return r.Eval(e, scope)
}

func (r *Evaluator) orNull(v any) any {
	if r.withNulls && isA[undefined](v) {
		return nil
	}
	return v
}

// scratch returns n values that last until the evaluation ends.
func (r *Evaluator) scratch(n int) []any {
	start := len(r.space)
	r.space = append(r.space, make([]any, n)...)
	return r.space[start : start+n : start+n]
}

// spend takes count times size from the budget.
func (r *Evaluator) spend(count, size int) error {
	if size > 0 && count > r.budget/size {
		return errTooMuchWork
	}
	r.budget -= count * size
	return nil
}

// checkSize refuses a value of count times size before it is made.
func checkSize(count, size int) error {
	if size > 0 && count > maxResult/size {
		return errTooLarge
	}
	return nil
}

// charged takes the size of a result from the budget.
func (r *Evaluator) charged(v any, err error) (any, error) {
	if err != nil || r.digestOf(v) != nil { // a shared value was not made here
		return v, err
	}
	size := weight(v, maxResult)
	if size > maxResult {
		return nil, errTooLarge
	}
	return v, r.spend(1, size)
}

// defined evaluates n and refuses a result that is or holds an undefined value.
func (r *Evaluator) defined(n node) (any, error) {
	v, err := n(r)
	if err != nil {
		return nil, err
	}
	v = r.orNull(v)
	if err := r.whole(v); err != nil {
		return nil, err
	}
	return v, nil
}
