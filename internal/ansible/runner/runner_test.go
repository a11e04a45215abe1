package runner

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestSplit(t *testing.T) {
	for line, want := range map[string]string{
		"-l a --limit b --limit=c --lim d -le -l=f": "[--limit=a --limit=b --limit=c --limit=d --limit=e --limit=f] []",
		"-vvl a -bCK -vCt x":                        "[--limit=a --check --check --tags=x] [-vv -bK -v]",
		"-ulimited -e l=1 -elimit --extra-vars=-l":  "[] [-ulimited -e l=1 -elimit --extra-vars=-l]",
		"--inventory-file a --inv b -ic":            "[--inventory=a --inventory=b --inventory=c] []",
		"--list-h --ste --sta x --che --fl":         "[--list-hosts --step --start-at-task=x --check --flush-cache] []",
		"--li a --ssh-extra-args=-l --ve --diff":    "[] [--li a --ssh-extra-args=-l --ve --diff]",
	} {
		options, rest := Split(strings.Fields(line))
		testenv.Equal(t, fmt.Sprint(Join(options), rest), want)
	}
}

func TestAnExpressionMatchesJustItsNames(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	draw := func() (name string) {
		for range 1 + random.IntN(3) {
			name += []string{"a", "b", ".", "é", "è", "(", "|", "\n"}[random.IntN(8)]
		}
		return name
	}
	for range 200 {
		var names []string
		for range 1 + random.IntN(30) {
			names = append(names, draw())
		}
		slices.Sort(names)
		names = slices.Compact(names)
		pattern := regexp.MustCompile(`\A` + anyOf(names) + `\z`)
		for _, name := range append(slices.Clone(names), draw(), draw(), draw()) {
			if pattern.MatchString(name) != slices.Contains(names, name) {
				t.Fatalf("%s is wrong on %q", pattern, name)
			}
		}
	}
}
