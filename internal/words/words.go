// Package words shapes text for people: counts, lists, and names that are safe to show.
package words

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agext/levenshtein"
)

// Count returns "1 host" or "2 hosts".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// List joins at most limit items and counts the rest.
func List(items []string, limit int) string {
	if len(items) <= limit {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:limit], ", "), len(items)-limit)
}

// Line spells out the control characters of s, line breaks among them, so that
// text from a state can neither steer a terminal nor start a line of its own.
func Line(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// Lines is Line for a message that has line breaks of its own.
func Lines(s string) string {
	lines := strings.Split(s, "\n")
	for i := range lines {
		lines[i] = Line(lines[i])
	}
	return strings.Join(lines, "\n")
}

// Nearest returns the candidate that takes the fewest edits to reach from word.
func Nearest(word string, candidates []string) string {
	word = strings.ToLower(word[:min(len(word), 100)])
	best, fewest := "", 0
	for _, c := range candidates {
		n := 2 * distance(word, strings.ToLower(c))
		if len(c) != len(word) { // of two as near, swapped letters are the likelier slip
			n++
		}
		if best == "" || n < fewest {
			best, fewest = c, n
		}
	}
	return best
}

// IsTypo reports whether word is so close to meant that it can hardly be another word.
func IsTypo(word, meant string) bool {
	word, meant = strings.ToLower(word), strings.ToLower(meant)
	edits := distance(word, meant)
	isLong := len(meant) >= len("workspace")
	hasSameLetters := slices.Equal(slices.Sorted(slices.Values([]byte(word))), slices.Sorted(slices.Values([]byte(meant))))
	return edits <= 1 || (edits == 2 && (isLong || hasSameLetters))
}

func distance(a, b string) int { return levenshtein.Distance(a, b, nil) }

// The styles of Paint.
const (
	Bold   = "1"
	Red    = "31"
	Green  = "32"
	Yellow = "33"
)

// Paint styles text for a terminal, if on.
func Paint(on bool, style, text string) string {
	if !on {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

// Of returns the words of a name, which are its runs of letters and digits, with spaces between.
func Of(name string) string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.Join(strings.FieldsFunc(name, isSeparator), " ")
}
