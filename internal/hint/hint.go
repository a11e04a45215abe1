// Package hint gives an error its remedy: the problem is on one line, and what to do about it on the next.
package hint

import (
	"fmt"
	"strings"
)

// Next separates a problem from its remedy, in a message that is put together as text.
const Next = "\n  hint: "

// Error is a problem and its remedy.
type Error struct {
	problem error
	remedy  string

	// Choices are the settings that the remedy offers, if it offers any.
	Choices []Choice
}

// A Choice is one way to settle a problem in the config.
type Choice struct {
	Lines  []string // to paste, such as "pools: live"
	Effect string   // such as "to query AWS"
}

// Set returns the choice of adding lines to the config.
func Set(effect string, lines ...string) Choice { return Choice{Lines: lines, Effect: effect} }

// A Problem is an error that still lacks its remedy.
type Problem struct{ err error }

// Errorf states a problem, as fmt.Errorf does.
func Errorf(format string, args ...any) Problem { return Problem{fmt.Errorf(format, args...)} }

// For takes an error as the problem.
func For(err error) Problem { return Problem{err} }

// Hint returns the problem with its remedy.
func (p Problem) Hint(format string, args ...any) error {
	return &Error{problem: p.err, remedy: fmt.Sprintf(format, args...)}
}

// Offer returns the problem with the settings that settle it.
func (p Problem) Offer(choices ...Choice) error {
	offers := make([]string, len(choices))
	for i, choice := range choices {
		offers[i] = `"` + strings.Join(choice.Lines, `" and "`) + `" ` + choice.Effect
	}
	return &Error{problem: p.err, remedy: "set " + strings.Join(offers, ", or "), Choices: choices}
}

func (e *Error) Error() string { return e.problem.Error() + Next + e.remedy }

func (e *Error) Unwrap() error { return e.problem }

// Cause returns an error's first line, without its remedy or its details, to quote in another message.
func Cause(err error) string {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return cause
}
