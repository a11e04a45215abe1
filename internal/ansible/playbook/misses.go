package playbook

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/lists"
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
	m := b.Matcher(inv)
	isMeantEmpty := map[string]bool{}
	for _, name := range meantEmpty {
		isMeantEmpty[name] = name != "" && !m.Any(name)
	}
	var misses []Miss
	for _, play := range b.Plays {
		terms := play.Terms
		if b.DependsOnRun(play) || m.Any(terms...) {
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
	return lists.Distinct(names)
}

func bareName(term string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(term, "&"), "[")
	return name
}

// Matcher returns a matcher for inv as the plays see it.
func (b *Book) Matcher(inv *inventory.Inventory) *Matcher { return NewMatcher(b.withUnions(inv)) }

// DependsOnRun reports whether a play's hosts depend on variables, or on what a play creates.
func (b *Book) DependsOnRun(p Play) bool {
	return p.IsTemplated() || slices.ContainsFunc(p.Terms, b.mayBeMade)
}

// MayMake reports whether a play may create a host or a group of that name.
func (b *Book) MayMake(name string) bool {
	return b.mayBeMade(name) || slices.ContainsFunc(b.unions, func(g *inventory.Group) bool { return g.Name == name })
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
