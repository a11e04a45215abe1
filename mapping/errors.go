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
		lines = append(lines, fmt.Sprintf("and %d more (tf-inventory explain --all lists them)", len(e.Reasons)-most))
	}
	return strings.Join(lines, "\n")
}

func (e *RefusedError) Unwrap() []error { return e.Reasons }

// RuleError is an error in Rules.
type RuleError struct {
	Key string // the config key and the path below it, such as "groups.web" or "keyed_groups.0"
	Err error
}

func (e *RuleError) Error() string { return e.Key + ": " + e.Err.Error() }
func (e *RuleError) Unwrap() error { return e.Err }

// NoHostsError says what was read, and why nothing in it is a host.
type NoHostsError struct {
	Reasons []string // each starts with its source, or with the rule at fault
}

func (e *NoHostsError) Error() string { return "no hosts:\n  " + strings.Join(e.Reasons, "\n  ") }
