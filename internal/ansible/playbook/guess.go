package playbook

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/inventory"
)

// Guess returns globs for the members of a missing group, where names make
// them plain: master-* for masters. Otherwise it returns nothing.
func Guess(group string, inv *inventory.Inventory) []string {
	for _, stem := range stems(group) {
		var globs []string
		for _, h := range inv.Hosts {
			if glob := globFor(h.Name, stem); glob != "" && !slices.Contains(globs, glob) {
				globs = append(globs, glob)
			}
		}
		if len(globs) > 0 && len(globs) <= 5 {
			return globs
		}
		for _, g := range inv.Groups {
			if len(g.Hosts) > 0 && hasWord(g.Name, stem) && !strings.HasPrefix(g.Name, "zone_") {
				return []string{g.Name}
			}
		}
	}
	if len(inv.Hosts) == 1 { // one machine plays every role
		return []string{inv.Hosts[0].Name}
	}
	return nil
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
}

// stems returns what a group is about, most telling first: webservers gives webserver, then web.
func stems(group string) []string {
	generic := []string{"server", "host", "node", "vm", "instance", "machine", "group", "all", "k", "kube", "cluster", "tag"}
	var found []string
	for _, word := range slices.Backward(wordsOf(group)) {
		word = strings.TrimSuffix(word, "s")
		if len(word) < 2 || slices.Contains(generic, word) && len(wordsOf(group)) > 1 {
			continue
		}
		found = append(found, word)
		for _, ending := range generic[:3] {
			if short := strings.TrimSuffix(word, ending); short != word && len(short) >= 2 {
				found = append(found, short)
			}
		}
	}
	return found
}

func hasWord(name, stem string) bool {
	return slices.ContainsFunc(wordsOf(name), func(word string) bool {
		return word == stem || word == stem+"s" || len(stem) >= 3 && strings.HasPrefix(word, stem) && slices.Contains([]string{"server", "node", "host"}, word[len(stem):])
	})
}

// globFor opens a host's name up from its number on, if the stem is a word of it.
func globFor(name, stem string) string {
	if !hasWord(name, stem) {
		return ""
	}
	after := max(strings.Index(strings.ToLower(name), stem), 0)
	if digit := strings.IndexAny(name[min(after, len(name)):], "0123456789"); digit >= 0 {
		return name[:after+digit] + "*"
	}
	return name
}
