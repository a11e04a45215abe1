package expr

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind int

const (
	endToken tokenKind = iota
	wordToken
	signToken
	stringToken
	numberToken
)

type token struct {
	kind   tokenKind
	text   string // of a string, its value
	column int
}

// signs lists the longer ones first.
var signs = []string{
	"**", "//", "==", "!=", "<=", ">=",
	"+", "-", "*", "/", "%", "~", "<", ">", "=", "|", ",", ":", ".", "(", ")", "[", "]", "{", "}",
}

var errUnbalanced = errors.New("syntax error: unbalanced brackets")

// lex splits an expression into tokens, of which the last is an endToken.
func lex(source string) ([]token, error) {
	var tokens []token
	rest := strings.TrimLeftFunc(source, unicode.IsSpace)
	for rest != "" {
		afterDot := len(tokens) > 0 && tokens[len(tokens)-1].isSign(".")
		next, size, err := scan(rest, afterDot)
		if err != nil {
			return nil, err
		}
		next.column = len(source) - len(rest) + 1
		tokens = append(tokens, next)
		rest = strings.TrimLeftFunc(rest[size:], unicode.IsSpace)
	}
	if !isBalanced(tokens) {
		return nil, errUnbalanced
	}
	return append(tokens, token{kind: endToken}), nil
}

func (t token) isSign(text string) bool { return t.kind == signToken && t.text == text }

// scan reads the token at the start of text, and returns its length too.
func scan(text string, afterDot bool) (token, int, error) {
	first, _ := utf8.DecodeRuneInString(text)
	switch {
	case first == '\'' || first == '"':
		return scanString(text)
	case isDigit(first):
		size := numberLength(text, afterDot)
		return token{kind: numberToken, text: text[:size]}, size, nil
	case isWordRune(first):
		size := prefixLength(text, isWordRune)
		return token{kind: wordToken, text: text[:size]}, size, nil
	}
	for _, sign := range signs {
		if strings.HasPrefix(text, sign) {
			return token{kind: signToken, text: sign}, len(sign), nil
		}
	}
	return token{}, 0, fmt.Errorf("syntax error near %q", string(first))
}

func isDigit(r rune) bool    { return r >= '0' && r <= '9' }
func isWordRune(r rune) bool { return r == '_' || isDigit(r) || unicode.IsLetter(r) }

func prefixLength(text string, holds func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, holds))
}

// numberLength measures the number at the start of text. After a dot it is an index, as in a.0.1.
func numberLength(text string, afterDot bool) int {
	size := prefixLength(text, isWordRune)
	if afterDot {
		return size
	}
	if strings.HasPrefix(text[size:], ".") {
		size += 1 + prefixLength(text[size+1:], isWordRune)
	}
	endsInExponent := strings.ContainsAny(text[size-1:size], "eE") && !strings.ContainsAny(text[:size], "xX")
	if endsInExponent && startsWithSignedDigit(text[size:]) {
		size += 1 + prefixLength(text[size+1:], isDigit)
	}
	return size
}

func startsWithSignedDigit(text string) bool {
	return len(text) > 1 && (text[0] == '+' || text[0] == '-') && isDigit(rune(text[1]))
}

func parseNumber(text string) (any, error) {
	whole, err := strconv.ParseInt(text, 0, 64)
	if err == nil {
		return whole, nil
	}
	if errors.Is(err, strconv.ErrRange) {
		return nil, errOverflow
	}
	fraction, err := strconv.ParseFloat(text, 64)
	if err != nil || !strings.ContainsAny(text, ".eE") {
		return nil, fmt.Errorf("syntax error near %q", text)
	}
	return fraction, nil
}

func scanString(text string) (token, int, error) {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return token{kind: stringToken, text: unescape(text[1:i])}, i + 1, nil
		}
	}
	return token{}, 0, errors.New("syntax error: a string has no closing quote")
}

// unescape follows Python, which leaves an unknown escape such as \d as it is.
// So do \1 and \b here: that is what they mean to older Ansible, and nobody who
// writes them wants the control characters that they are to newer ones.
func unescape(text string) string {
	var b strings.Builder
	for text != "" {
		r, _, rest, err := strconv.UnquoteChar(text, 0)
		escaped := ""
		if len(text) > 1 && text[0] == '\\' {
			escaped = text[1:2]
		}
		switch {
		case escaped == `'` || escaped == `"`:
			r, rest = rune(text[1]), text[2:]
		case err != nil || strings.ContainsAny(escaped, "b0123456789"):
			r, rest = rune(text[0]), text[1:]
		}
		b.WriteRune(r)
		text = rest
	}
	return b.String()
}

func isBalanced(tokens []token) bool {
	closers := map[string]string{"(": ")", "[": "]", "{": "}"}
	var awaited []string
	for _, t := range tokens {
		if t.kind != signToken {
			continue
		}
		switch t.text {
		case "(", "[", "{":
			awaited = append(awaited, closers[t.text])
		case ")", "]", "}":
			last := len(awaited) - 1
			if last < 0 || awaited[last] != t.text {
				return false
			}
			awaited = awaited[:last]
		}
	}
	return len(awaited) == 0
}
