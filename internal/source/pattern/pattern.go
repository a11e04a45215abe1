// Package pattern matches paths against globs that may have ** and named wildcards, such as envs/{env}/**.
package pattern

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/fnmatch"
	"github.com/tf-inventory/tf-inventory/internal/words"
)

// Values are what the named wildcards stand for.
type Values = map[string]string

var wildcard = words.LazyRegexp(`\{([A-Za-z_]\w*)\}`)

// Is reports whether text is a pattern at all.
func Is(text string) bool { return strings.ContainsAny(text, "*?[") || len(Names(text)) > 0 }

// Names returns the names of the wildcards in text.
func Names(text string) []string {
	if !strings.Contains(text, "{") {
		return nil
	}
	var names []string
	for _, found := range wildcard().FindAllStringSubmatch(text, -1) {
		if !slices.Contains(names, found[1]) {
			names = append(names, found[1])
		}
	}
	return names
}

// Fill puts values in place of their wildcards, and leaves the other wildcards.
func Fill(text string, values Values) string {
	return wildcard().ReplaceAllStringFunc(text, func(found string) string {
		value, isKnown := values[found[1:len(found)-1]]
		if !isKnown {
			return found
		}
		return value
	})
}

// AnyDepth is the part of a path that matches any number of directories.
const AnyDepth = "**"

func (p Part) isAnyDepth() bool { return !p.IsLiteral() && p.Text == AnyDepth }

// A Pattern matches paths whose parts are separated by slashes.
type Pattern struct {
	Parts []Part
	Known Values // the wildcards that were given their values beforehand
}

// A Part matches one name.
type Part struct {
	Text    string // as written, or the one name that it matches if it is literal
	prefix  string // that every match starts with
	matcher *regexp.Regexp
}

var errInvalid = errors.New("it is not a valid glob")

// Compile reads a pattern. The wildcards that known has match only those values.
func Compile(text string, known Values) (*Pattern, error) {
	p := &Pattern{Known: Values{}}
	for _, name := range Names(text) {
		value, isKnown := known[name]
		if isKnown {
			p.Known[name] = value
		}
	}
	for piece := range strings.SplitSeq(text, "/") {
		part, err := compilePart(piece, p.Known)
		if err != nil {
			return nil, err
		}
		p.Parts = append(p.Parts, part)
	}
	return p, nil
}

func compilePart(text string, known Values) (Part, error) {
	if !fnmatch.IsValid(text) {
		return Part{}, errInvalid
	}
	var source, prefix strings.Builder
	isLiteral := true
	for rest := fnmatch.ForPath(text); rest != ""; {
		var t token
		t, rest = cutToken(rest, known)
		source.WriteString(t.expression + regexp.QuoteMeta(t.literal))
		isLiteral = isLiteral && t.expression == ""
		if isLiteral {
			prefix.WriteString(t.literal)
		}
	}
	if isLiteral {
		return Part{Text: prefix.String(), prefix: prefix.String()}, nil
	}
	matcher, err := regexp.Compile("(?s)^" + source.String() + "$")
	if err != nil {
		return Part{}, errInvalid
	}
	return Part{Text: text, prefix: prefix.String(), matcher: matcher}, nil
}

// A token is literal text, or else a regular expression.
type token struct{ literal, expression string }

func cutToken(text string, known Values) (token, string) {
	switch text[0] {
	case '*':
		return token{expression: ".*"}, text[1:]
	case '?':
		return token{expression: "."}, text[1:]
	case '\\':
		return token{literal: text[1:2]}, text[2:]
	case '[':
		return cutClass(text)
	case '{':
		name, rest, _ := strings.Cut(text[1:], "}")
		if !strings.HasPrefix(text, "{"+name+"}") || wildcard().FindString("{"+name+"}") != "{"+name+"}" {
			break
		}
		value, isKnown := known[name]
		if isKnown {
			return token{literal: value}, rest
		}
		return token{expression: "(?P<" + name + ">.+)"}, rest
	}
	return token{literal: text[:1]}, text[1:]
}

// cutClass takes a class that is valid.
func cutClass(text string) (token, string) {
	class := "["
	for i := 1; ; i++ {
		switch text[i] {
		case ']':
			return token{expression: class + "]"}, text[i+1:]
		case '\\':
			i++
			class += strings.ReplaceAll(regexp.QuoteMeta(text[i:i+1]), "-", `\-`)
		case '[':
			class += `\[`
		default:
			class += text[i : i+1]
		}
	}
}

// IsLiteral reports whether the part matches only its Text.
func (p Part) IsLiteral() bool { return p.matcher == nil }

// Match returns values with those that the part's wildcards take in name. A wildcard
// that has a value must take the same again. As in a shell, none matches a leading dot.
func (p Part) Match(name string, values Values) (Values, bool) {
	if p.IsLiteral() {
		return values, name == p.Text
	}
	found := p.matcher.FindStringSubmatch(name)
	isHidden := strings.HasPrefix(name, ".") && p.prefix == ""
	if found == nil || isHidden {
		return nil, false
	}
	for i, wildcard := range p.matcher.SubexpNames()[1:] {
		earlier, isSet := values[wildcard]
		if isSet && earlier != found[i+1] {
			return nil, false
		}
		values = maps.Collect(maps.All(values)) // a copy, even of nil
		values[wildcard] = found[i+1]
	}
	return values, true
}

// Match returns the values of all the wildcards in a path.
func (p *Pattern) Match(path string) (Values, bool) {
	return match(p.Parts, strings.Split(path, "/"), p.Known)
}

func match(parts []Part, names []string, values Values) (Values, bool) {
	switch {
	case len(parts) == 0:
		return values, len(names) == 0
	case parts[0].isAnyDepth():
		found, matches := match(parts[1:], names, values)
		if matches || len(names) == 0 || !Descends(names[0]) {
			return found, matches
		}
		return match(parts, names[1:], values)
	case len(names) == 0:
		return nil, false
	}
	values, matches := parts[0].Match(names[0], values)
	if !matches {
		return nil, false
	}
	return match(parts[1:], names[1:], values)
}

// Descends reports whether ** goes into a directory. It keeps out of caches and of the other workspaces' states.
func Descends(dir string) bool {
	isCache := strings.HasPrefix(dir, ".") && dir != ".terragrunt-stack"
	return !isCache && dir != "terraform.tfstate.d"
}

// Prefix returns the longest text that every match starts with, and whether that is all of the pattern.
func (p *Pattern) Prefix() (prefix string, isLiteral bool) {
	var fixed []string
	for i, part := range p.Parts {
		if part.isAnyDepth() && i == len(p.Parts)-1 { // it matches the directory itself too
			return strings.Join(fixed, "/"), false
		}
		fixed = append(fixed, part.prefix)
		if !part.IsLiteral() {
			return strings.Join(fixed, "/"), false
		}
	}
	return strings.Join(fixed, "/"), true
}

// IsDeep reports whether the pattern has **.
func (p *Pattern) IsDeep() bool {
	return slices.ContainsFunc(p.Parts, Part.isAnyDepth)
}
