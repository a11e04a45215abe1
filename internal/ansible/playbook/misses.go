package playbook

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/hosts/address"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// Miss is a play with no hosts.
type Miss struct {
	Play
	Unknown []string // the plain names in its pattern that are neither a host nor a group with hosts
}

// Misses returns the plays that match no host of inv, other than those on groups that are meant to be
// empty. It gives the benefit of the doubt to a pattern that depends on variables, or on what a play creates.
func (b *Book) Misses(inv *inventory.Inventory, meantEmpty ...string) []Miss {
	m := NewMatcher(b.withUnions(inv))
	isMeantEmpty := map[string]bool{}
	for _, name := range meantEmpty {
		isMeantEmpty[name] = name != "" && !m.Any(name)
	}
	var misses []Miss
	for _, play := range b.Plays {
		terms := play.Terms
		if inventory.LooksLikeTemplate(play.Pattern) || slices.ContainsFunc(terms, b.mayBeMade) || m.Any(terms...) {
			continue
		}
		miss := Miss{Play: play}
		isExcused := false
		for _, term := range terms {
			name := bareName(term)
			isPlain := name != "" && !strings.ContainsAny(name, "!~*?:&") && name != inventory.All && !address.IsIP(name)
			switch {
			case isMeantEmpty[name]:
				isExcused = true
			case isPlain && !m.Any(name):
				miss.Unknown = append(miss.Unknown, name)
			}
		}
		if !isExcused || len(miss.Unknown) > 0 {
			misses = append(misses, miss)
		}
	}
	return misses
}

// Unknown returns the names that the misses lack, each once.
func Unknown(misses []Miss) []string {
	var names []string
	for _, miss := range misses {
		names = append(names, miss.Unknown...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func bareName(term string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(term, "&"), "[")
	return name
}

func (b *Book) mayBeMade(term string) bool {
	name := bareName(term)
	for end := range len(name) + 1 {
		if b.madeAtRunTime[name[:end]+"*"] {
			return true
		}
	}
	return name != "" && b.madeAtRunTime[name]
}
