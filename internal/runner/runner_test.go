package runner

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/hint"
)

func TestParseOptions(t *testing.T) {
	for line, want := range map[string]string{
		"-l a --limit b --limit=c --lim d -le -l=f": "--limit=a --limit=b --limit=c --limit=d --limit=e --limit=f",
		"-vvl a -bCK -vCt x":                        "--verbose --verbose --limit=a --become --check --ask-become-pass --verbose --check --tags=x",
		"-ulimited -e l=1 -elimit --extra-vars=-l":  "--user=limited --extra-vars=l=1 --extra-vars=limit --extra-vars=-l",
		"--inventory-file a --inv b -ic":            "--inventory=a --inventory=b --inventory=c",
		"--list-h --ste --sta x --che --fl":         "--list-hosts --step --start-at-task=x --check --flush-cache",
		"--become --key-file k --new --newer=1":     "--become --private-key=k --new --newer=1",
		"--check second.yml":                        "second.yml is among Ansible's arguments, where it would be a playbook",
		"-- second.yml":                             "second.yml is among Ansible's arguments, where it would be a playbook",
		"-e a=1 password=2":                         "password=... is not an option of ansible-playbook",
		"--li a":                                    "it is not known whether Ansible's --li takes a value",
		"-vZ":                                       "-Z is not an option of ansible-playbook",
		"--limit":                                   "Ansible's --limit requires a value",
	} {
		options, err := ParseOptions(strings.Fields(line))
		got := strings.Join(options.Words(), " ")
		if err != nil {
			got = hint.Cause(err)
		}
		testenv.Equal(t, got, want)
	}
}

func TestThePrivateDirectoryHasNoSeparator(t *testing.T) {
	for dir, want := range map[string]string{"/var/tmp": "/var/tmp", "/a,b": "/tmp", "/a:b": "/tmp"} {
		t.Setenv("TMPDIR", dir)
		testenv.Equal(t, tempParent(), want)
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
