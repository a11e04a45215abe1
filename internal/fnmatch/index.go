package fnmatch

import (
	"index/suffixarray"
	"slices"
	"strings"
)

// An Index finds the items of a list whose names match a glob. With a glob for each item, it is not quadratic.
type Index[T any] struct {
	items  []T
	names  []string
	owners []int // for each name, the place of its item
	found  map[string][]T

	text   *suffixarray.Index // of the names, each between two separators
	starts []int              // for each name, the place of the separator before it
}

const separator = "\x00"

// scansBeforeIndexing is how many globs cost about as much as the suffix array does.
const scansBeforeIndexing = 16

// NewIndex indexes items by their names.
func NewIndex[T any](items []T, namesOf func(T) []string) *Index[T] {
	x := &Index[T]{items: items, found: map[string][]T{}}
	for place, item := range items {
		for _, name := range namesOf(item) {
			x.names = append(x.names, name)
			x.owners = append(x.owners, place)
		}
	}
	return x
}

// Match returns the items in the list's order. The caller must not change them.
func (x *Index[T]) Match(glob string) []T {
	found, isKnown := x.found[glob]
	if isKnown {
		return found
	}
	var places []int
	pattern := ForPath(glob)
	for _, i := range x.candidates(glob) {
		if Match(pattern, x.names[i]) {
			places = append(places, x.owners[i])
		}
	}
	slices.Sort(places)
	for _, place := range slices.Compact(places) {
		found = append(found, x.items[place])
	}
	x.found[glob] = found
	return found
}

// candidates returns the places of the names that hold the glob's rarest stretch of plain text.
func (x *Index[T]) candidates(glob string) []int {
	if len(x.found) < scansBeforeIndexing {
		all := make([]int, len(x.names))
		for i := range all {
			all[i] = i
		}
		return all
	}
	if x.text == nil {
		x.build()
	}
	places := x.rarest(literals(separator + glob + separator))
	for i, offset := range places {
		after, _ := slices.BinarySearch(x.starts, offset+1)
		places[i] = after - 1
	}
	return places
}

func (x *Index[T]) build() {
	var text []byte
	for _, name := range x.names {
		x.starts = append(x.starts, len(text))
		text = append(text, separator+name+separator...)
	}
	x.text = suffixarray.New(text)
}

// rarest returns the offsets of a literal that has few, without finding all those of the others.
func (x *Index[T]) rarest(literals []string) []int {
	for limit := 16; ; limit *= 4 {
		for _, literal := range literals {
			offsets := x.text.Lookup([]byte(literal), limit)
			if len(offsets) < limit {
				return offsets
			}
		}
	}
}

// literals returns stretches of text that every match has.
func literals(glob string) []string {
	first := strings.IndexAny(glob, `[\`)
	if first >= 0 {
		last := max(strings.LastIndexByte(glob, ']'), strings.LastIndexByte(glob, '\\')+1, first)
		glob = glob[:first] + "*" + glob[last+1:]
	}
	return strings.FieldsFunc(glob, func(r rune) bool { return r == '*' || r == '?' })
}
