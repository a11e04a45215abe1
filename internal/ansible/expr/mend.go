package expr

import (
	"fmt"
	"slices"

	"github.com/nikolalohinski/gonja/v2/tokens"
)

// Names that no expression can spell, for the constructs that mending introduces.
const (
	ifCall     = "?if"
	groupCall  = "?group"
	tupleCall  = "?tuple"
	testPrefix = "is "
	notPrefix  = "is not "
)

// An item is a token, or a bracket with what it encloses.
type item struct {
	*tokens.Token
	inside []item
	closer *tokens.Token
}

func group(flat *[]*tokens.Token) []item {
	var items []item
	for len(*flat) > 0 {
		it := item{Token: (*flat)[0]}
		switch it.Type {
		case tokens.RightParenthesis, tokens.RightBracket, tokens.RightBrace:
			return items
		case tokens.LeftParenthesis, tokens.LeftBracket, tokens.LeftBrace:
			*flat = (*flat)[1:]
			it.inside = group(flat)
			it.closer = (*flat)[0]
		default:
		}
		*flat = (*flat)[1:]
		items = append(items, it)
	}
	return items
}

// isOperand reports whether a value can end with the item.
func (it item) isOperand() bool {
	return it.closer != nil || it.Type == tokens.Name || it.Type == tokens.String || it.Type == tokens.Integer || it.Type == tokens.Float
}

// A mender respells the constructs that gonja parses otherwise than Jinja, in
// terms of ones that it parses alike:
//
//	a if b else c   ?if(a, b, c)   gonja has it only at the top level
//	x is t(y)       x | is t(y)    a test binds as tightly as a filter
//	x in y          x == y         with "in" kept as the operator's text
//	(x)             ?group(x)      to tell (a < b) < c from a < b < c
type mender struct {
	out []*tokens.Token
	err error
}

func (m *mender) emit(kind tokens.Type, text string) { m.out = append(m.out, token(kind, text)) }

func word(items []item, name string) int {
	for i, it := range items {
		if it.Type == tokens.Name && it.Val == name && (i == 0 || items[i-1].Type != tokens.Dot) {
			return i
		}
	}
	return -1
}

func (m *mender) expression(items []item) {
	at := word(items, "if")
	if at < 0 {
		m.operands(items)
		return
	}
	parts := [][]item{items[:at], items[at+1:]}
	if otherwise := word(parts[1], "else"); otherwise >= 0 {
		parts = [][]item{parts[0], parts[1][:otherwise], parts[1][otherwise+1:]}
	}
	m.emit(tokens.Name, ifCall)
	m.emit(tokens.LeftParenthesis, "(")
	for i, part := range parts {
		if len(part) == 0 {
			m.err = errIncomplete
		}
		if i > 0 {
			m.emit(tokens.Comma, ",")
		}
		m.expression(part)
	}
	m.emit(tokens.RightParenthesis, ")")
}

func (m *mender) operands(items []item) {
	afterOperand := false
	for i := 0; i < len(items); i++ {
		it := items[i]
		switch {
		case it.Type == tokens.Is:
			i += m.test(items[i+1:])
		case it.Type == tokens.Pipe:
			m.out = append(m.out, it.Token)
			i += builtinPrefix(items[i+1:])
		case it.Type == tokens.In:
			m.emit(tokens.Equals, "in")
		case it.Type == tokens.Not && i+1 < len(items) && items[i+1].Type == tokens.In:
			m.emit(tokens.Equals, "not in")
			i++
		case it.closer != nil:
			m.bracket(it, afterOperand)
		case afterOperand && it.isOperand():
			m.err = fmt.Errorf("syntax error: an operator is missing before column %d", it.Col-len("{{ "))
		default:
			m.out = append(m.out, it.Token)
		}
		afterOperand = it.isOperand() || it.Type == tokens.Is
	}
}

// builtinPrefix counts the items of "ansible.builtin." before a name.
func builtinPrefix(items []item) int {
	if len(items) > 4 && items[0].Val+items[1].Val+items[2].Val+items[3].Val == "ansible.builtin." {
		return 4
	}
	return 0
}

// test mends what follows "is", and returns how many items that was.
func (m *mender) test(items []item) int {
	prefix, n := testPrefix, 0
	if len(items) > 0 && items[0].Type == tokens.Not {
		prefix, n = notPrefix, 1
	}
	if n += builtinPrefix(items[n:]); n == len(items) {
		m.err = errIncomplete
		return n
	}
	m.emit(tokens.Pipe, "|")
	m.emit(tokens.Name, prefix+items[n].Val)
	if n++; n == len(items) || !items[n].isOperand() {
		return n
	}
	if items[n].Type == tokens.LeftParenthesis {
		m.bracket(items[n], true)
		return n + 1
	}
	// One argument needs no parentheses: x is divisibleby 3.
	end := n + 1
	for end < len(items) && (items[end].closer != nil || items[end].Type == tokens.Dot || items[end-1].Type == tokens.Dot) {
		end++
	}
	m.emit(tokens.LeftParenthesis, "(")
	m.operands(items[n:end])
	m.emit(tokens.RightParenthesis, ")")
	return end
}

func (m *mender) bracket(it item, afterOperand bool) {
	inside := it.inside
	if it.Type == tokens.LeftParenthesis && !afterOperand {
		if len(inside) == 0 || slices.ContainsFunc(inside, func(i item) bool { return i.Type == tokens.Comma }) {
			m.emit(tokens.Name, tupleCall)
		} else {
			m.emit(tokens.Name, groupCall)
		}
	}
	if n := len(inside); n > 1 && inside[n-1].Type == tokens.Comma {
		inside = inside[:n-1]
	}
	m.out = append(m.out, it.Token)
	start := 0
	for i, part := range inside {
		if part.Type == tokens.Comma || part.Type == tokens.Colon || part.Type == tokens.Assign {
			if i == start && part.Type != tokens.Colon {
				m.err = errIncomplete
			}
			m.expression(inside[start:i])
			m.out = append(m.out, part.Token)
			start = i + 1
		}
	}
	m.expression(inside[start:])
	m.out = append(m.out, it.closer)
}
