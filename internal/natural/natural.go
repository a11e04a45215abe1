// Package natural orders names as people do: node-2 before node-10.
package natural

import (
	"cmp"
	"strings"
)

// Compare orders runs of digits by their value and all else by its bytes.
// Only equal strings compare equal.
func Compare(a, b string) int {
	// Skip what they share, back to the start of a number.
	start := 0
	for start < len(a) && start < len(b) && a[start] == b[start] {
		start++
	}
	for start > 0 && isDigit(a[start-1]) {
		start--
	}
	x, y := a[start:], b[start:]
	for x != "" && y != "" {
		if !isDigit(x[0]) || !isDigit(y[0]) {
			if x[0] != y[0] {
				return cmp.Compare(x[0], y[0])
			}
			x, y = x[1:], y[1:]
			continue
		}
		var m, n string
		m, x = cutNumber(x)
		n, y = cutNumber(y)
		if len(m) != len(n) {
			return cmp.Compare(len(m), len(n))
		}
		if m != n {
			return strings.Compare(m, n)
		}
	}
	return cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(a, b))
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// cutNumber returns the number that starts s, without leading zeros.
func cutNumber(s string) (number, rest string) {
	start, end := 0, 0
	for start < len(s) && s[start] == '0' {
		start++
	}
	for end = start; end < len(s) && isDigit(s[end]); {
		end++
	}
	return s[start:end], s[end:]
}
