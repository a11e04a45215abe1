package adopt

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/internal/words"
)

var (
	ipv4Like   = words.LazyRegexp(`\d+\.\d+\.\d+\.\d+`)
	digits     = words.LazyRegexp(`\d+`)
	lastNumber = words.LazyRegexp(`^(.*?)(\d+)(\D*)$`)
)

const separators = "-_."

// cutNumber returns the last number in a name, and the text around it. Without one, all three are empty.
func cutNumber(name string) (before, number, after string) {
	parts := lastNumber().FindStringSubmatch(name)
	if parts == nil {
		return "", "", ""
	}
	return parts[1], parts[2], parts[3]
}

// isNumbered holds for web1 and web-1-eu, and not for k8s.
func isNumbered(name string) bool {
	_, number, after := cutNumber(name)
	return number != "" && (after == "" || strings.ContainsAny(after[:1], separators))
}

// namesPrimary reports whether a name is one such as primary or control_plane, as a whole word.
func namesPrimary(name string) bool { return primaryName().MatchString(strings.ToLower(name)) }

var primaryName = words.LazyRegexp(`(^|[^a-z])(primary|primaries|masters?|leaders?|controllers?|control.?planes?|control.?nodes?)([^a-z]|$)|^(k[38]s.|kube.)?control$`)

// isNameKey reports whether a tag's key says that its value is a name.
func isNameKey(key string) bool { return containsAny(key, "name", "host", "alias", "fqdn") }

func containsAny(name string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.ToLower(name), word) })
}

// isGeneric reports whether a resource's name says nothing of its role, so that any module may have one like it.
func isGeneric(name string, isInModule bool) bool {
	isNoun := slices.Contains([]string{"vm", "instance", "server", "node", "host", "machine", "base"}, strings.TrimSuffix(name, "s"))
	return slices.Contains([]string{"this", "main", "default"}, name) || (isInModule && isNoun)
}

// squash leaves the letters and the digits of a name, in lower case.
func squash(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// stem makes web, webs and web_servers the same.
func stem(name string) string {
	name = strings.TrimSuffix(squash(name), "s")
	for _, noun := range []string{"server", "node", "host"} {
		if rest := strings.TrimSuffix(name, noun); rest != "" {
			name = rest
		}
	}
	return name
}

// resembles reports whether two names seem to mean the same role.
func resembles(a, b string) bool {
	a, b = stem(a), stem(b)
	if len(a) > len(b) {
		a, b = b, a
	}
	const shortest = 3
	return a != "" && (a == b || (len(a) >= shortest && strings.Contains(b, a)))
}

// cutAround splits text at each place where word stands whole: 10.0.0.1 is not in 10.0.0.11, nor db in mongodb.
func cutAround(text, word string) []string {
	var parts []string
	start := 0
	for at := 0; word != "" && at < len(text); at++ {
		end := at + len(word)
		if !strings.HasPrefix(text[at:], word) || continues(text, at) || continues(text, end) {
			continue
		}
		parts = append(parts, text[start:at])
		start = end
		at = end - 1
	}
	return append(parts, text[start:])
}

// continues reports whether a place in text is inside a word or inside a number.
func continues(text string, at int) bool {
	if at == 0 || at == len(text) {
		return false
	}
	before, after := rune(text[at-1]), rune(text[at])
	return (unicode.IsLetter(before) && unicode.IsLetter(after)) || (unicode.IsDigit(before) && unicode.IsDigit(after))
}

var escape = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "!", `\!`).Replace
