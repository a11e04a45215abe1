package runner

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Limit returns the option that keeps a play from the excluded hosts, within the user's own limit, which may be nil.
// A list of the other hosts would skip plays on localhost and on hosts from add_host, and could overflow a command line.
func (r *Runner) Limit(usersTerms, excluded []string) ([]string, error) {
	if len(excluded) == 0 {
		return limitOption(usersTerms), nil
	}
	if len(usersTerms) == 0 {
		usersTerms = []string{"all", "localhost"}
	}
	path, err := r.Write("limit", []byte("!"+patternOf(excluded)))
	return limitOption(append(slices.Clip(usersTerms), "@"+path)), err
}

// LimitTo returns the option that keeps a play to some hosts. It is for an inventory whose other hosts are not all known.
func (r *Runner) LimitTo(hosts []string) ([]string, error) {
	path, err := r.Write("limit", []byte(patternOf(hosts)))
	if slices.Contains(hosts, "localhost") { // an expression cannot match the implicit one
		return limitOption([]string{"localhost", "@" + path}), err
	}
	return limitOption([]string{"@" + path}), err
}

func limitOption(terms []string) []string {
	if len(terms) == 0 {
		return nil
	}
	return []string{"--limit", strings.Join(terms, ",") + ","} // without a comma, Ansible splits at colons
}

func patternOf(hosts []string) string {
	return "~" + anyOf(slices.Sorted(slices.Values(hosts))) + `\Z` + "\n"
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
