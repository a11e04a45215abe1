package expr

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/nikolalohinski/gonja/v2/config"
	"github.com/nikolalohinski/gonja/v2/nodes"
	"github.com/nikolalohinski/gonja/v2/parser"
	"github.com/nikolalohinski/gonja/v2/tokens"
)

const maxSource = 8 << 10

// parse returns the tree of one expression. Its string nodes hold indexes into literals.
func parse(source string) (tree nodes.Expression, literals []string, err error) {
	if len(source) > maxSource {
		return nil, nil, fmt.Errorf("an expression may have %d bytes at most", maxSource)
	}
	if strings.HasPrefix(strings.TrimSpace(source), "{{") {
		return nil, nil, errors.New("write the expression without {{ and }}")
	}
	masked, literals, err := maskStrings(source)
	if err != nil {
		return nil, nil, err
	}
	cfg := config.New()
	flat, err := lex(masked, cfg)
	if err != nil {
		return nil, nil, err
	}
	var m mender
	m.expression(group(&flat))
	if m.err != nil {
		return nil, nil, m.err
	}
	// No loader and no control structures: only an expression can be parsed.
	p := parser.NewParser("", tokens.NewStream(append(m.out, &tokens.Token{Type: tokens.EOF})), cfg, nil, nil)
	if tree, err = p.ParseExpression(); err != nil || tree == nil || !p.Stream().EOF() {
		if at := p.Current(); at != nil && at.Val != "" && at.Type != tokens.String {
			return nil, nil, fmt.Errorf("syntax error near %q", at.Val)
		}
		return nil, nil, errIncomplete
	}
	return tree, literals, nil
}

var errIncomplete = errors.New("syntax error: the expression is incomplete")

// maskStrings swaps each string for its index, as gonja refuses most
// backslashes. It also refuses the characters that gonja's lexer would drop.
func maskStrings(source string) (masked string, literals []string, err error) {
	var b strings.Builder
	runes := []rune(source)
	for i := 0; i < len(runes); i++ {
		switch r := runes[i]; {
		case r == '\'' || r == '"':
			start := i + 1
			for i++; i < len(runes) && runes[i] != r; i++ {
				if runes[i] == '\\' {
					i++
				}
			}
			if i >= len(runes) {
				return "", nil, errors.New("syntax error: a string has no closing quote")
			}
			fmt.Fprintf(&b, "'%d'", len(literals))
			literals = append(literals, unescape(string(runes[start:i])))
		case unicode.IsSpace(r):
			b.WriteByte(' ')
		case unicode.IsLetter(r) || r >= '0' && r <= '9' || strings.ContainsRune("_,|+-~:.%/<>*!=(){}[]", r):
			b.WriteRune(r)
		default:
			return "", nil, fmt.Errorf("syntax error near %q", string(r))
		}
	}
	return b.String(), literals, nil
}

// unescape follows Python, which leaves an unknown escape such as \d as it is.
// So do \1 and \b here: that is what they mean to older Ansible, and nobody who
// writes them wants the control characters that they are to newer ones.
func unescape(text string) string {
	var b strings.Builder
	for text != "" {
		r, _, rest, err := strconv.UnquoteChar(text, 0)
		switch escaped := strings.TrimPrefix(text[:min(2, len(text))], `\`); {
		case text[0] == '\\' && (escaped == `'` || escaped == `"`):
			r, rest = rune(text[1]), text[2:]
		case err != nil || text[0] == '\\' && strings.ContainsAny(escaped, "b0123456789"):
			r, rest = rune(text[0]), text[1:]
		}
		b.WriteRune(r)
		text = rest
	}
	return b.String()
}

var keywords = map[string]tokens.Type{"in": tokens.In, "is": tokens.Is, "and": tokens.And, "or": tokens.Or, "not": tokens.Not}

// lex returns the tokens of one expression, whose brackets are balanced.
func lex(masked string, cfg *config.Config) ([]*tokens.Token, error) {
	var flat []*tokens.Token
	errUnbalanced := errors.New("syntax error: unbalanced brackets or a stray character")
	for _, pair := range []string{"()", "[]", "{}"} { // gonja's lexer lets an open one pass
		if strings.Count(masked, pair[:1]) != strings.Count(masked, pair[1:]) {
			return nil, errUnbalanced
		}
	}
	stream := tokens.LexAll("{{ "+masked+" }}", cfg)
	for stream.Next(); !stream.End() && stream.Current().Type != tokens.VariableEnd; {
		t := stream.Next()
		afterDot := len(flat) > 0 && flat[len(flat)-1].Type == tokens.Dot
		keyword, isKeyword := keywords[t.Val]
		switch {
		case afterDot && t.Type == tokens.Float: // the indexes in a.0.1
			first, second, _ := strings.Cut(t.Val, ".")
			flat = append(flat, token(tokens.Integer, first), token(tokens.Dot, "."))
			t = token(tokens.Integer, second)
		case isKeyword && afterDot:
			t.Type = tokens.Name
		case isKeyword: // gonja knows them only before a space
			t.Type = keyword
		}
		flat = append(flat, t)
	}
	if end := stream.Current(); end.Type != tokens.VariableEnd || end.Pos != len("{{ "+masked+" ") {
		return nil, errUnbalanced
	}
	return flat, nil
}

func token(kind tokens.Type, text string) *tokens.Token { return &tokens.Token{Type: kind, Val: text} }
