package shell

import (
	"slices"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	got := Split(` -o ProxyCommand="ssh -i 'a b' \"c\""  x\ y '' -l{{ f('a b') }}`)
	if want := []string{"-o", `ProxyCommand=ssh -i 'a b' "c"`, "x y", "", "-l{{ f('a b') }}"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzQuote(f *testing.F) {
	f.Add(`it's "a" \ b`, "")
	f.Fuzz(func(t *testing.T, a, b string) {
		Split(a)
		if got := Split(Quote(a) + " " + Quote(b)); !strings.Contains(a+b, "{{") && !slices.Equal(got, []string{a, b}) {
			t.Fatalf("got %q", got)
		}
	})
}
