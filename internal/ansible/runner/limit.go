package runner

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Limit returns the option that keeps a play from the excluded hosts, within the user's own limit, which may be nil.
// A list of the other hosts would skip plays on localhost and on hosts from add_host, and could overflow a command line.
func (r *Runner) Limit(usersTerms, excluded []string) ([]string, error) {
	terms := usersTerms
	if len(excluded) > 0 {
		if len(terms) == 0 {
			terms = []string{"all", "localhost"}
		}
		f, err := os.CreateTemp(r.Dir, "limit-")
		if err != nil {
			return nil, err
		}
		_, err = f.WriteString("!~" + anyOf(slices.Sorted(slices.Values(excluded))) + `\Z` + "\n")
		if err := cmp.Or(err, f.Close()); err != nil {
			return nil, err
		}
		terms = append(slices.Clip(terms), "@"+f.Name())
	}
	if len(terms) == 0 {
		return nil, nil
	}
	return []string{"--limit", strings.Join(terms, ",") + ","}, nil // without a comma, Ansible splits at colons
}

// anyOf returns a regular expression for sorted names, with their common starts shared. Python would try a plain list name by name.
func anyOf(names []string) string {
	if len(names) == 1 {
		return quote(names[0])
	}
	var choices []string
	for len(names) > 0 {
		_, size := utf8.DecodeRuneInString(names[0])
		first := names[0][:size]
		count := 1
		for first != "" && count < len(names) && strings.HasPrefix(names[count], first) {
			count++
		}
		rests := make([]string, count)
		for i := range rests {
			rests[i] = names[i][size:]
		}
		choices = append(choices, quote(first)+anyOf(rests))
		names = names[count:]
	}
	if len(choices) == 1 {
		return choices[0]
	}
	return "(?:" + strings.Join(choices, "|") + ")"
}

func quote(text string) string { return strings.ReplaceAll(regexp.QuoteMeta(text), "\n", `\n`) }
