package mapping

import (
	"fmt"
	"strings"
)

// RefusedError says why an inventory must not be used: Ansible would touch the wrong machines, or miss some.
type RefusedError struct {
	Reasons []error // each with its remedy
	// Result is the inventory all the same, to describe it or to compare it with a later one.
	Result *Result
}

func (e *RefusedError) Error() string {
	const most = 5
	var lines []string
	for _, reason := range e.Reasons[:min(len(e.Reasons), most)] {
		lines = append(lines, reason.Error())
	}
	if len(e.Reasons) > most {
		lines = append(lines, fmt.Sprintf("and %d more; tf-inventory explain --all lists them", len(e.Reasons)-most))
	}
	return strings.Join(lines, "\n")
}

func (e *RefusedError) Unwrap() []error { return e.Reasons }
