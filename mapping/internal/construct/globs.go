package construct

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/mapping/internal/trace"
)

func checkGlobs(members map[string][]string) error {
	for _, name := range sortedKeys(members) {
		for _, glob := range members[name] {
			if _, err := path.Match(glob, ""); err != nil {
				return trace.Blame("members."+name, fmt.Errorf("%q is not a valid glob", glob))
			}
		}
	}
	return nil
}

// A globIndex finds the items of a list whose names match a glob. It tries only
// the names that start as the glob does, so a glob for each item is not quadratic.
type globIndex[T any] struct {
	items []T
	names []indexedName // sorted
	found map[string][]T
}

type indexedName struct {
	name  string
	place int // of its item
}

func newGlobIndex[T any](items []T, namesOf func(T) []string) *globIndex[T] {
	x := &globIndex[T]{items: items, found: map[string][]T{}}
	for place, item := range items {
		for _, name := range namesOf(item) {
			x.names = append(x.names, indexedName{name, place})
		}
	}
	slices.SortFunc(x.names, func(a, b indexedName) int { return cmp.Compare(a.name, b.name) })
	return x
}

// match returns the items in the list's order.
func (x *globIndex[T]) match(glob string) []T {
	found, isKnown := x.found[glob]
	if isKnown {
		return found
	}
	var places []int
	for _, candidate := range x.candidates(glob) {
		matches, _ := path.Match(glob, candidate.name) // checkGlobs has seen it
		if matches {
			places = append(places, candidate.place)
		}
	}
	slices.Sort(places)
	for _, place := range slices.Compact(places) {
		found = append(found, x.items[place])
	}
	x.found[glob] = found
	return found
}

func (x *globIndex[T]) candidates(glob string) []indexedName {
	fixed := glob
	fits := func(name string) bool { return name == fixed }
	special := strings.IndexAny(glob, `*?[\`)
	if special >= 0 {
		fixed = glob[:special]
		fits = func(name string) bool { return strings.HasPrefix(name, fixed) }
	}
	start, _ := slices.BinarySearchFunc(x.names, fixed, func(n indexedName, fixed string) int { return cmp.Compare(n.name, fixed) })
	end := start
	for end < len(x.names) && fits(x.names[end].name) {
		end++
	}
	return x.names[start:end]
}
