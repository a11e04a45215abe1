package draft

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
)

// SafeSuffix replaces what Ansible's patterns or ssh would not take in a host's name.
func SafeSuffix(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, text)
}

// SafeHostName is Suffix for a whole name, which must not pass for an option either.
func SafeHostName(name string) string {
	name = SafeSuffix(name)
	if strings.HasPrefix(name, "-") {
		return "_" + name[1:]
	}
	return name
}

// SafeNameOrAddress is Host, but lets an IPv6 address keep its colons.
func SafeNameOrAddress(name string) string {
	if strings.Contains(name, ":") && address.IsIP(name) {
		return name
	}
	return SafeHostName(name)
}

var templateMarks = strings.NewReplacer("{{", "__", "}}", "__", "{%", "__", "%}", "__", "{#", "__", "#}", "__", "#jinja2:", "_jinja2_")

// WithoutTemplates removes the template delimiters from a name: older Ansible evaluates those too.
func WithoutTemplates(name string) string {
	for jsonvar.LooksLikeTemplate(name) {
		name = templateMarks.Replace(name)
	}
	return name
}

// SafeGroupName makes a name that Ansible takes for a group without a warning.
func SafeGroupName(name string) string {
	name = strings.Map(wordOrUnderscore, name)
	if startsWithDigit(name) {
		return "_" + name
	}
	return name
}

// ConstructedGroupName is Group as Ansible's constructed plugin does it: a leading digit is lost.
func ConstructedGroupName(name string) string {
	name = strings.Map(wordOrUnderscore, name)
	if startsWithDigit(name) {
		_, size := utf8.DecodeRuneInString(name)
		return "_" + name[size:]
	}
	return name
}

func wordOrUnderscore(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsNumber(r) {
		return r
	}
	return '_'
}

func startsWithDigit(name string) bool { return strings.IndexFunc(name, unicode.IsDigit) == 0 }

// JoinParts joins the parts that are not empty. It changes parts.
func JoinParts(parts []string, separator string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
