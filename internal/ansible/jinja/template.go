// Package jinja outlines a template: which names, strings and filters its code has. It evaluates nothing.
//
// Unlike package expr, it accepts any text, as a project's templates use all of Jinja and every collection's filters.
// It knows no precedence: an expression is a flat list of terms.
package jinja

import (
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/words"
)

// A Part of a template is literal text, an expression in {{ }}, or a statement in {% %}.
type Part struct {
	Text    string
	IsCode  bool
	Keyword string // of a statement, such as "for"
	Code    Expr   // what follows the keyword
	Line    int    // the first is 0
}

var (
	keywordPattern = words.LazyRegexp(`^[-+]?\s*(\w*)`)
	endRawPattern  = words.LazyRegexp(`\{%[-+]?\s*endraw\s*[-+]?%\}`)
)

// Parse returns the parts of a template, without its comments.
func Parse(template string) []Part {
	var parts []Part
	line := 0
	for rest := template; rest != ""; {
		part, after := firstPart(rest)
		part.Line = line
		if part.IsCode || part.Text != "" {
			parts = append(parts, part)
		}
		line += strings.Count(rest[:len(rest)-len(after)], "\n")
		rest = after
	}
	return parts
}

func firstPart(text string) (_ Part, rest string) {
	switch {
	case strings.HasPrefix(text, "{#"):
		_, rest, _ = strings.Cut(text[2:], "#}")
		return Part{}, rest
	case strings.HasPrefix(text, "{{"):
		p := parser{rest: strings.TrimLeft(text[2:], "-+")}
		code := p.expr("}}")
		return Part{IsCode: true, Code: code}, p.rest
	case strings.HasPrefix(text, "{%"):
		return statement(text[2:])
	}
	end := nextDelimiter(text)
	return Part{Text: text[:end]}, text[end:]
}

func statement(text string) (_ Part, rest string) {
	start := keywordPattern().FindStringSubmatch(text)
	p := parser{rest: text[len(start[0]):]}
	code := p.expr("%}")
	if start[1] != "raw" {
		return Part{IsCode: true, Keyword: start[1], Code: code}, p.rest
	}
	end := endRawPattern().FindStringIndex(p.rest)
	if end == nil {
		return Part{}, p.rest
	}
	return Part{Text: p.rest[:end[0]]}, p.rest[end[1]:]
}

func nextDelimiter(text string) int {
	for i := 0; i < len(text)-1; i++ {
		if text[i] == '{' && strings.IndexByte("{%#", text[i+1]) >= 0 {
			return i
		}
	}
	return len(text)
}
