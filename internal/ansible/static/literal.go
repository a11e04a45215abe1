package static

import (
	"encoding/json"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// parseValue reads an INI value: a Python literal has its type, and anything else is text.
func (r *Reader) parseValue(name, text string) any {
	l := &literal{rest: text}
	value := l.sequence("")
	l.skipSpace()
	hasTrailingText := l.rest != "" && l.rest[0] != '#'
	if l.failed || hasTrailingText {
		return jsonvar.Trusted(text)
	}
	if l.hasOtherKeys {
		r.retyped = append(r.retyped, name)
	}
	return value
}

// A literal is what is left to read of one. Its first failure sticks.
type literal struct {
	rest   string
	depth  int
	failed bool

	hasOtherKeys bool // than strings
}

const maxDepth = 100

func (l *literal) fail() any {
	l.failed = true
	l.rest = ""
	return nil
}

func (l *literal) skipSpace() { l.rest = strings.TrimLeft(l.rest, " \t") }

func (l *literal) accept(sign string) bool {
	l.skipSpace()
	rest, found := strings.CutPrefix(l.rest, sign)
	l.rest = rest
	return found
}

// ends reports whether the closer comes next. An empty one is the end of the text.
func (l *literal) ends(closer string) bool {
	l.skipSpace()
	if closer == "" {
		return l.rest == "" || l.rest[0] == '#'
	}
	return l.accept(closer)
}

// sequence reads one value, or a tuple if there is a comma.
func (l *literal) sequence(closer string) any {
	first := l.value()
	if l.accept(",") {
		return append([]any{first}, l.items(closer)...)
	}
	if !l.ends(closer) {
		return l.fail()
	}
	return first
}

func (l *literal) items(closer string) []any {
	items := []any{}
	l.each(closer, func() { items = append(items, l.value()) })
	return items
}

func (l *literal) each(closer string, element func()) {
	for !l.failed && !l.ends(closer) {
		element()
		if l.accept(",") {
			continue
		}
		if !l.ends(closer) {
			l.fail()
		}
		return
	}
}

func (l *literal) value() any {
	l.depth++
	defer func() { l.depth-- }()
	switch {
	case l.depth > maxDepth:
		return l.fail()
	case l.accept("["):
		return l.items("]")
	case l.accept("{"):
		return l.dictionary()
	case l.accept("("):
		if l.accept(")") {
			return []any{}
		}
		return l.sequence(")")
	case l.seesString():
		var text string
		for l.seesString() { // neighbours are one string
			text += l.quoted()
		}
		return jsonvar.Trusted(text)
	}
	return l.word()
}

func (l *literal) dictionary() any {
	m := inventory.Map{}
	l.each("}", func() {
		key := l.value()
		if !l.accept(":") {
			l.fail()
		}
		if _, isText := key.(string); !isText {
			l.hasOtherKeys = true
		}
		m.Set(jsonvar.Text(key), l.value())
	})
	return m
}

func (l *literal) seesString() bool {
	l.skipSpace()
	unprefixed := strings.TrimPrefix(strings.TrimPrefix(l.rest, "r"), "u")
	return strings.HasPrefix(unprefixed, `"`) || strings.HasPrefix(unprefixed, "'")
}

func (l *literal) quoted() string {
	isRaw := l.accept("r")
	l.accept("u")
	quote := l.rest[:1]
	if strings.HasPrefix(l.rest, strings.Repeat(quote, 3)) {
		quote = l.rest[:3]
	}
	body := l.rest[len(quote):]
	for i := 0; i < len(body); i++ {
		if body[i] == '\\' {
			i++
		} else if strings.HasPrefix(body[i:], quote) {
			l.rest = body[i+len(quote):]
			if isRaw {
				return body[:i]
			}
			return l.unescape(body[:i])
		}
	}
	l.fail()
	return ""
}

// unescape leaves an unknown escape as it is, and fails on a broken one, such as that of C:\Users.
func (l *literal) unescape(text string) string {
	var b strings.Builder
	for text != "" {
		r, _, rest, err := strconv.UnquoteChar(text, 0)
		switch {
		case err == nil:
			// Go and Python agree on this escape.
		case strings.ContainsAny(text[1:2], `'"`):
			r, rest = rune(text[1]), text[2:]
		case strings.ContainsAny(text[1:2], "xuUN"):
			l.fail()
			return ""
		default:
			r, rest = '\\', text[1:]
		}
		b.WriteRune(r)
		text = rest
	}
	return b.String()
}

var (
	wordPattern    = words.LazyRegexp(`^[-+]?(?:[\d.][eE][-+]|[\w.])+`)
	integerPattern = words.LazyRegexp(`^[-+]?(?:[1-9](?:_?\d)*|0(?:_?0)*|0[xX](?:_?[[:xdigit:]])+|0[oO](?:_?[0-7])+|0[bB](?:_?[01])+)$`)
)

func (l *literal) word() any {
	word := wordPattern().FindString(l.rest)
	l.rest = l.rest[len(word):]
	switch {
	case word == "True" || word == "False":
		return word == "True"
	case word == "None":
		return nil
	case integerPattern().MatchString(word):
		n, _ := new(big.Int).SetString(word, 0)
		if n.IsInt64() {
			return n.Int64()
		}
		return json.Number(n.String())
	}
	fraction, err := strconv.ParseFloat(word, 64)
	isDecimal := strings.ContainsAny(word, ".eE") && !strings.ContainsAny(word, "xXnN")
	if err != nil || !isDecimal || math.IsInf(fraction, 0) {
		return l.fail()
	}
	return fraction
}
