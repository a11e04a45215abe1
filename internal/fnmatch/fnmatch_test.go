package fnmatch

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		glob, name string
		want       bool
	}{
		{"web-*", "web-1", true},
		{"web-?", "web-10", false},
		{"[!p]*", "prod", false},
		{"[!p]*", "dev", true},
		{"[^p]*", "dev", true},
		{`a\[!b]`, "a[!b]", true},
		{"[a", "a", false},
	} {
		if Match(c.glob, c.name) != c.want {
			t.Errorf("Match(%q, %q) is not %t", c.glob, c.name, c.want)
		}
	}
}

func TestAnIndexFindsWhatAScanFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	spell := func(pieces ...string) (text string) {
		for range random.IntN(5) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	var names []string
	for range 300 {
		names = append(names, spell("a", "b", "-", "7", "é", "*", "]"))
	}
	index := NewIndex(names, func(name string) []string { return []string{name} })
	for range 3000 {
		glob := spell("a", "b", "-", "7", "é", "*", "?", "[ab]", "[!a]", `\*`, `\é`, "]", "[", `\`)
		want := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !Match(glob, name) })
		if got := index.Match(glob); !slices.Equal(got, want) {
			t.Fatalf("%q finds %q, not %q", glob, got, want)
		}
	}
}
