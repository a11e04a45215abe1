// Package wildcard matches text as the clouds' filters do.
package wildcard

import (
	"slices"

	"github.com/tidwall/match"
)

// mostSteps bounds the work on one pattern, as a multiple of the text's length.
const mostSteps = 1000

// Match reports whether text fits a pattern in which * is any text, ? is one character, and \ escapes.
func Match(pattern, text string) bool {
	fits, _ := match.MatchLimit(text, pattern, mostSteps)
	return fits
}

// MatchAny reports whether text fits one of the patterns.
func MatchAny(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return Match(pattern, text) })
}
