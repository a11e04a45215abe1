package expr

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// A pattern is a Python regular expression on Go's engine, which runs in linear time.
type pattern struct {
	*regexp.Regexp
	source string
	// after matches right after the first character, which it sees as context.
	after func() *regexp.Regexp
}

type patternKey struct {
	source                string
	ignoreCase, multiline bool
}

var errPattern = unsupported("a pattern that is not valid, or has a look-around or a back-reference,")

// maxPatterns bounds the cache, as a pattern may be made anew for each host.
const maxPatterns = 256

// maxPattern is the length of one.
const maxPattern = 8 << 10

func (r *Evaluator) pattern(key patternKey) (*pattern, error) {
	cached := r.patterns[key]
	if cached != nil {
		return cached, nil
	}
	compiled, err := compilePattern(key)
	if err != nil {
		return nil, err
	}
	if r.patterns == nil || len(r.patterns) == maxPatterns {
		r.patterns = map[patternKey]*pattern{}
	}
	r.patterns[key] = compiled
	return compiled, nil
}

func compilePattern(key patternKey) (*pattern, error) {
	source := key.source
	hasPOSIXClass := strings.Contains(source, "[:") && strings.Contains(source, ":]]")
	if len(source) > maxPattern || strings.Contains(source, "{,") || hasPOSIXClass {
		return nil, errPattern
	}
	translated := unicodeClasses(source)
	if key.ignoreCase {
		translated = "(?i)" + translated
	}
	if key.multiline {
		translated = "(?m)" + translated
	}
	re, err := regexp.Compile(translated)
	if err != nil {
		return nil, errPattern
	}
	p := &pattern{re, source, sync.OnceValue(func() *regexp.Regexp {
		after, _ := regexp.Compile(`\A(?s:.)(?:` + translated + `)`)
		return after
	})}
	return p, nil
}

// unicodeClasses respells the escapes that know only ASCII in Go.
func unicodeClasses(source string) string {
	const word, space = `\p{L}\p{N}_`, `\s\v\p{Z}`
	outside := map[byte]string{
		'w': "[" + word + "]", 'W': "[^" + word + "]", 's': "[" + space + "]", 'S': "[^" + space + "]",
		'd': `\p{Nd}`, 'D': `\P{Nd}`, 'Z': `\z`,
	}
	inside := map[byte]string{'w': word, 's': space, 'd': `\p{Nd}`, 'D': `\P{Nd}`}
	var b strings.Builder
	spellings := outside
	for i := 0; i < len(source); i++ {
		switch c := source[i]; {
		case c == '\\' && i+1 < len(source):
			if i++; spellings[source[i]] != "" {
				b.WriteString(spellings[source[i]])
			} else if source[i] == 'W' || source[i] == 'S' { // a class cannot contain a negated one
				b.WriteString(rangesOf(outside[source[i]]))
			} else {
				b.WriteString(source[i-1 : i+1])
			}
			continue
		case c == '[':
			spellings = inside
		case c == ']':
			spellings = outside
		}
		b.WriteByte(source[i])
	}
	return b.String()
}

// rangesOf spells out a class, without its brackets.
func rangesOf(class string) string {
	parsed, _ := syntax.Parse(class, syntax.Perl) // it is one of ours
	var b strings.Builder
	for i := 0; i < len(parsed.Rune); i += 2 {
		fmt.Fprintf(&b, `\x{%x}-\x{%x}`, parsed.Rune[i], parsed.Rune[i+1])
	}
	return b.String()
}

// prepare compiles a pattern, and refuses a subject on which the engines differ.
func prepare(r *Evaluator, subject string, source, ignoreCase, multiline any) (*pattern, error) {
	p, err := r.pattern(patternKey{Text(source), Truthy(ignoreCase), Truthy(multiline)})
	switch {
	case err != nil:
		return nil, err
	case strings.HasSuffix(subject, "\n") && strings.Contains(p.source, "$") && !Truthy(multiline):
		return nil, unsupported("$ on text that ends in a line break (trim it first)")
	case strings.Contains(strings.ToLower(p.source), `\b`) && !isASCII(subject):
		return nil, unsupported(`\b on text that is not ASCII`)
	}
	return p, r.spend(len(subject), 1+len(p.source)/8)
}

// Each search may read the text to its end, as with a*b|a, so finding every match is not linear.
const (
	maxSearched = 64 << 20 // the matches times the text's length
	maxMatches  = 100_000
)

var errTooManyMatches = limitError(fmt.Sprintf(
	"a pattern would exceed the limit of %d matches, or of %d MiB for their number times the text's length", maxMatches, maxSearched>>20))

// all returns every match. Unlike Go, Python also finds an empty match right
// after another: replacing ".*" gives the replacement twice.
func (p *pattern) all(s string) ([][]int, error) {
	most := min(maxMatches, maxSearched/max(len(s), 1))
	found := p.FindAllStringSubmatchIndex(s, most+1)
	if len(found) > most {
		return nil, errTooManyMatches
	}
	matches := make([][]int, 0, len(found))
	for i, m := range found {
		matches = append(matches, m)
		touchesNext := i+1 < len(found) && found[i+1][0] == m[1]
		if m[0] == m[1] || touchesNext || p.after() == nil {
			continue
		}
		_, size := utf8.DecodeLastRuneInString(s[:m[1]])
		if empty := p.after().FindStringSubmatchIndex(s[m[1]-size:]); empty != nil && empty[1] == size {
			for j := range empty {
				if empty[j] >= 0 {
					empty[j] = m[1]
				}
			}
			matches = append(matches, empty)
		}
	}
	return matches, nil
}

func captured(s string, match []int, n int) string {
	if match[2*n] < 0 {
		return ""
	}
	return s[match[2*n]:match[2*n+1]]
}

// reference reads \1 or \g<name> at the start of text. n is -1 if it is neither.
func (p *pattern) reference(text string) (n int, rest string, err error) {
	var name string
	if inner, ok := strings.CutPrefix(text, `\g<`); ok {
		name, rest, _ = strings.Cut(inner, ">")
	} else if len(text) > 1 && text[0] == '\\' && text[1] >= '1' && text[1] <= '9' {
		end := min(3, len(text)-len(strings.TrimLeft(text[1:], "0123456789")))
		name, rest = text[1:end], text[end:]
	} else {
		return -1, text, nil
	}
	if n, err = strconv.Atoi(name); err != nil {
		n = p.SubexpIndex(name)
	}
	if n < 0 || n > p.NumSubexp() {
		return 0, "", errors.New("a reference names no group of the pattern")
	}
	return n, rest, nil
}

func (p *pattern) expand(b *strings.Builder, template, s string, match []int) error {
	for template != "" {
		n, rest, err := p.reference(template)
		switch {
		case err != nil:
			return err
		case n >= 0:
			b.WriteString(captured(s, match, n))
		case template[0] != '\\':
			b.WriteByte(template[0])
			rest = template[1:]
		case len(template) > 1 && strings.IndexByte(`\ntr`, template[1]) >= 0:
			b.WriteString(unescape(template[:2]))
			rest = template[2:]
		default:
			return unsupported("this escape in a replacement")
		}
		if template = rest; b.Len() > maxResult {
			return errTooLarge
		}
	}
	return nil
}

func regexFilters() map[string]function {
	return map[string]function{
		"regex_replace": onText("pattern [replacement ignorecase multiline count", regexReplace),
		"regex_search": onText("regex [ignorecase multiline", func(r *Evaluator, s string, args []any) (any, error) {
			p, err := prepare(r, s, args[0], args[1], args[2])
			if err != nil {
				return nil, err
			}
			if match := p.FindStringIndex(s); match != nil {
				return captured(s, match, 0), nil
			}
			return nil, nil
		}),
		"regex_findall": onText("regex [multiline ignorecase", regexFindAll),
	}
}

func regexReplace(r *Evaluator, s string, args []any) (any, error) {
	p, err := prepare(r, s, args[0], args[2], args[3])
	if err != nil {
		return nil, err
	}
	matches, err := p.all(s)
	if err != nil {
		return nil, err
	}
	if limit := count(args[4]); limit > 0 {
		matches = matches[:min(limit, len(matches))]
	}
	var b strings.Builder
	done := 0
	for _, match := range matches {
		b.WriteString(s[done:match[0]])
		if err := p.expand(&b, Text(or(args[1], "")), s, match); err != nil {
			return nil, err
		}
		done = match[1]
	}
	return b.String() + s[done:], nil
}

func regexFindAll(r *Evaluator, s string, args []any) (any, error) {
	p, err := prepare(r, s, args[0], args[2], args[1])
	if err != nil {
		return nil, err
	}
	matches, err := p.all(s)
	if err != nil {
		return nil, err
	}
	found := []any{}
	for _, match := range matches {
		if p.NumSubexp() <= 1 {
			found = append(found, captured(s, match, p.NumSubexp()))
			continue
		}
		var groups []any
		for n := range p.NumSubexp() {
			groups = append(groups, captured(s, match, n+1))
		}
		found = append(found, groups)
	}
	return found, nil
}

// regexSearchGroups is regex_search with references after the pattern.
var regexSearchGroups = onText("regex [...", func(r *Evaluator, s string, args []any) (any, error) {
	p, err := prepare(r, s, args[0], nil, nil)
	if err != nil {
		return nil, err
	}
	match := p.FindStringSubmatchIndex(s)
	if match == nil {
		return nil, nil
	}
	return each(args[1:], func(arg any) (any, error) {
		n, _, err := p.reference(Text(arg))
		if n < 0 {
			return nil, errors.New(`regex_search takes references such as '\1' after the pattern`)
		}
		if err != nil || match[2*n] < 0 {
			return nil, err
		}
		return captured(s, match, n), nil
	})
})

func patternTest(atStart bool) function {
	return onText("pattern [ignorecase multiline", func(r *Evaluator, s string, args []any) (any, error) {
		p, err := prepare(r, s, args[0], args[1], args[2])
		if err != nil {
			return nil, err
		}
		match := p.FindStringIndex(s)
		return match != nil && (!atStart || match[0] == 0), nil
	})
}
