package fnmatch

import "testing"

func TestMatchText(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          bool
	}{
		{"web-*", "web-1/a", true}, {"web-?", "web-10", false}, {`a\*`, "a*", true}, {`a\*`, "ab", false},
		{"[ab]", "a", false}, {"[ab]", "[ab]", true}, {"*", "", true}, {"", "", true}, {"Web", "web", false},
	} {
		if got := MatchAnyText([]string{"other", c.pattern}, c.text); got != c.want {
			t.Errorf("%q on %q: got %v", c.pattern, c.text, got)
		}
	}
}
