package playbook

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// Guesses returns a glob for each missing group that names can be read in only one way: master-* for masters.
// It only ever appears in a comment or a hint, for the user to check.
func Guesses(missing []string, inv *inventory.Inventory, origins map[string][]mapping.GroupOrigin) map[string]string {
	if len(missing) == 1 && len(inv.Hosts) == 1 && len(subjectOf(inv.Hosts[0].Name)) == 0 {
		return map[string]string{missing[0]: inv.Hosts[0].Name} // one role, and one machine whose name says nothing else
	}
	hostGlobs, groups := map[string][]string{}, map[string][]string{}
	names := slices.Sorted(slices.Values(lists.Map(inv.Hosts, func(h *inventory.Host) string { return h.Name })))
	for _, h := range inv.Hosts {
		glob := globFor(h.Name, names)
		for _, word := range subjectOf(h.Name) {
			hostGlobs[word] = append(hostGlobs[word], glob)
		}
	}
	for _, g := range inv.Groups {
		if len(g.Hosts) > 0 && !slices.ContainsFunc(origins[g.Name], saysNothingOfRole) {
			for _, word := range subjectOf(g.Name) {
				groups[word] = append(groups[word], g.Name)
			}
		}
	}
	guesses, bySubject := map[string]string{}, map[string]string{}
	for _, group := range missing {
		subject := strings.Join(subjectOf(group), " ")
		guess, isKnown := bySubject[subject]
		if !isKnown {
			guess = onlyReading(subjectOf(group), hostGlobs, groups)
			bySubject[subject] = guess
		}
		if guess != "" {
			guesses[group] = guess
		}
	}
	return withoutRivals(guesses)
}

func saysNothingOfRole(origin mapping.GroupOrigin) bool {
	return slices.Contains([]mapping.GroupKind{mapping.ByZone, mapping.ByType, mapping.ByLogin, mapping.ByWorkspace}, origin.Kind)
}

// onlyReading returns the one glob, or else the one group, that has every word of the subject.
func onlyReading(subject []string, byWord ...map[string][]string) string {
	if len(subject) == 0 {
		return ""
	}
	for _, index := range byWord {
		readings := lists.Distinct(index[subject[0]])
		readings = slices.DeleteFunc(readings, func(name string) bool {
			words := subjectOf(name)
			return slices.ContainsFunc(subject, func(word string) bool { return !slices.Contains(words, word) })
		})
		if len(readings) == 1 {
			return readings[0]
		}
		if len(readings) > 1 {
			return ""
		}
	}
	return ""
}

// withoutRivals drops a guess that two groups about different things share: app-db is the app's database.
func withoutRivals(guesses map[string]string) map[string]string {
	subjects := map[string]string{}
	isContested := map[string]bool{}
	for group, guess := range guesses {
		subject := strings.Join(subjectOf(group), " ")
		if subjects[guess] != "" && subjects[guess] != subject {
			isContested[guess] = true
		}
		subjects[guess] = subject
	}
	for group, guess := range guesses {
		if isContested[guess] {
			delete(guesses, group)
		}
	}
	return guesses
}

var (
	endings      = []string{"server", "host", "node"}
	genericWords = append([]string{"vm", "instance", "machine", "group", "all", "kube", "cluster", "tag", "main", "this"}, endings...)
)

// subjectOf returns the words that say what a name is about: webservers gives web.
func subjectOf(name string) []string {
	var subject []string
	for _, word := range strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if slices.Contains(genericWords, word) {
			continue
		}
		word = strings.TrimSuffix(word, "s")
		for _, ending := range endings {
			word = strings.TrimSuffix(word, ending)
		}
		if len(word) >= 2 && !slices.Contains(genericWords, word) {
			subject = append(subject, word)
		}
	}
	return subject
}

// globFor opens a name's last number up, without matching a host of another kind, as db* would match dbproxy1. names are sorted.
func globFor(name string, names []string) string {
	stem := strings.TrimRight(name, "0123456789")
	if stem == name {
		return name
	}
	first, _ := slices.BinarySearch(names, stem)
	afterDigits, _ := slices.BinarySearch(names, stem+":")
	hasOtherBefore := names[first] < stem+"0"
	if hasOtherBefore || (afterDigits < len(names) && strings.HasPrefix(names[afterDigits], stem)) {
		return stem + "[0-9]*"
	}
	return stem + "*"
}
