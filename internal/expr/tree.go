package expr

// A tree is a parsed expression: one of the types below.
type tree any

type (
	literal struct{ value any }
	name    string
	// An item is a.b or a[b].
	item struct{ of, key tree }
	// A slicing is a[start:end:step]. A part that is left out is nil.
	slicing struct{ of, start, end, step tree }
	listing struct {
		items   []tree
		isTuple bool
	}
	// A dictionary holds its keys and values in turns.
	dictionary []tree
	unary      struct {
		operator string
		operand  tree
	}
	binary struct {
		operator    string
		left, right tree
	}
	// A choice is "then if condition else otherwise". Without else, otherwise is nil.
	choice struct{ then, condition, otherwise tree }
	// A call applies a filter, a test or a method to its subject.
	call struct {
		kind    callKind
		name    string
		subject tree
		args    []tree
		named   map[string]tree
		keys    []string // of named, in their order
	}
)

type callKind string

const (
	filterCall   callKind = "filter"
	testCall     callKind = "test"
	methodCall   callKind = "method"
	functionCall callKind = "function" // it has no subject
)
