package lists

import (
	"cmp"
	"slices"
	"strings"
)

// CompareNaturally puts node-2 before node-10: it orders runs of digits by their value, and all else by its bytes.
// Only equal strings compare equal.
func CompareNaturally(a, b string) int {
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

// SortNaturally sorts items by their names. It is faster than Compare on a long list, as
// it respells each name once so that its bytes are in order.
func SortNaturally[T any](items []T, name func(T) string) {
	type keyed struct {
		key  string
		item T
	}
	var keys strings.Builder
	list := make([]keyed, len(items))
	for i, item := range items {
		start := keys.Len()
		for text := name(item); text != ""; {
			if !isDigit(text[0]) {
				keys.WriteByte(text[0])
				text = text[1:]
				continue
			}
			var number string
			number, text = cutNumber(text)
			keys.WriteByte('0') // among other characters, a number stands where digits do
			keys.WriteByte(byte(min(len(number), 255)))
			keys.WriteString(number)
		}
		list[i] = keyed{keys.String()[start:], item}
	}
	slices.SortFunc(list, func(a, b keyed) int {
		if order := strings.Compare(a.key, b.key); order != 0 {
			return order
		}
		return strings.Compare(name(a.item), name(b.item))
	})
	for i := range list {
		items[i] = list[i].item
	}
}
