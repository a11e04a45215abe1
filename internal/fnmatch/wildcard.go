package fnmatch

import (
	"slices"

	"github.com/tidwall/match"
)

// mostSteps bounds the work on one pattern, as a multiple of the text's length.
const mostSteps = 1000

// MatchText reports whether text fits a pattern in which * is any text, ? is one character, and \ escapes.
// That is how the clouds' filters match: brackets are plain text.
func MatchText(pattern, text string) bool {
	fits, _ := match.MatchLimit(text, pattern, mostSteps)
	return fits
}

// MatchAnyText reports whether text fits one of the patterns.
func MatchAnyText(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return MatchText(pattern, text) })
}
