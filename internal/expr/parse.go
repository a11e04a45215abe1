package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/hint"
)

const (
	maxSource = 16 << 20
	// maxTokens bounds the depth of the tree. It leaves out strings and commas, so that a list of names can be long.
	maxTokens = 8 << 10
)

var errIncomplete = errors.New("syntax error: the expression is incomplete")

// parse returns the tree of one expression.
func parse(source string) (tree, error) {
	if len(source) > maxSource {
		return nil, fmt.Errorf("an expression may have at most %d MiB", maxSource>>20)
	}
	if strings.HasPrefix(strings.TrimSpace(source), "{{") {
		return nil, errors.New("write the expression without {{ and }}")
	}
	tokens, err := lex(source)
	if err != nil {
		return nil, err
	}
	if countStructure(tokens) > maxTokens {
		return nil, fmt.Errorf("an expression may have at most %d tokens", maxTokens)
	}
	p := &parser{tokens: tokens}
	parsed := p.expression()
	if p.peek().kind != endToken {
		p.failAfterOperand()
	}
	return parsed, p.err
}

func countStructure(tokens []token) (count int) {
	for _, t := range tokens {
		if t.kind != stringToken && !t.isSign(",") {
			count++
		}
	}
	return count
}

// A parser has a method for each of Jinja's levels of precedence, loosest first.
// Its first error sticks, and ends the input.
type parser struct {
	tokens []token
	err    error
}

func (p *parser) expression() tree {
	parsed := p.either()
	for p.accept("if") {
		chosen := choice{then: parsed, condition: p.either()}
		if p.accept("else") {
			chosen.otherwise = p.expression()
		}
		parsed = chosen
	}
	return parsed
}

func (p *parser) either() tree { return p.leftToRight(p.both, "or") }
func (p *parser) both() tree   { return p.leftToRight(p.negation, "and") }

func (p *parser) negation() tree {
	if p.accept("not") {
		return unary{"not", p.negation()}
	}
	return p.comparison()
}

// comparison reads a < b < c as a < b and b < c.
func (p *parser) comparison() tree {
	left := p.sum()
	var chain tree
	for p.sees("==", "!=", "<", "<=", ">", ">=", "in", "not") {
		operator := p.next().text
		if operator == "not" {
			p.expect("in")
			operator = "not in"
		}
		link := binary{operator, left, p.sum()}
		left = link.right
		if chain == nil {
			chain = link
		} else {
			chain = binary{"and", chain, link}
		}
	}
	if chain == nil {
		return left
	}
	return chain
}

func (p *parser) sum() tree           { return p.leftToRight(p.concatenation, "+", "-") }
func (p *parser) concatenation() tree { return p.leftToRight(p.product, "~") }
func (p *parser) product() tree       { return p.leftToRight(p.power, "*", "/", "//", "%") }
func (p *parser) power() tree         { return p.leftToRight(p.filtered, "**") }

func (p *parser) leftToRight(operand func() tree, operators ...string) tree {
	parsed := operand()
	for p.sees(operators...) {
		operator := p.next().text
		parsed = binary{operator, parsed, operand()}
	}
	return parsed
}

func (p *parser) filtered() tree {
	parsed := p.signed()
	for {
		switch {
		case p.accept("|"):
			parsed = p.filter(parsed)
		case p.accept("is"):
			parsed = p.test(parsed)
		default:
			return parsed
		}
	}
}

func (p *parser) filter(subject tree) tree {
	filter := call{kind: filterCall, name: p.dottedName(), subject: subject}
	if p.accept("(") {
		p.arguments(&filter)
	}
	return filter
}

func (p *parser) test(subject tree) tree {
	negated := p.accept("not")
	test := call{kind: testCall, name: p.dottedName(), subject: subject}
	if p.accept("(") {
		p.arguments(&test)
	} else if p.seesOperand() { // one argument needs no parentheses: x is divisibleby 3
		test.args = []tree{p.postfix()}
	}
	if negated {
		return unary{"not", test}
	}
	return test
}

func (p *parser) dottedName() string {
	var parts []string
	for {
		if p.peek().kind != wordToken && !p.sees("==", "!=", "<", "<=", ">", ">=") {
			p.failBeforeOperand()
		}
		parts = append(parts, p.next().text)
		if !p.accept(".") {
			return strings.TrimPrefix(strings.Join(parts, "."), builtinPrefix)
		}
	}
}

// arguments reads what follows an opening parenthesis.
func (p *parser) arguments(into *call) {
	into.named = map[string]tree{}
	p.sequence(")", func() {
		isNamed := p.peek().kind == wordToken && p.tokens[1].isSign("=")
		if !isNamed {
			into.args = append(into.args, p.expression())
			return
		}
		key := p.next().text
		p.expect("=")
		into.named[key] = p.expression()
		into.keys = append(into.keys, key)
	})
}

func (p *parser) signed() tree {
	if p.sees("-", "+") {
		operator := p.next().text
		return unary{operator, p.signed()}
	}
	return p.postfix()
}

func (p *parser) postfix() tree {
	parsed := p.primary()
	for {
		switch {
		case p.accept("."):
			parsed = p.member(parsed)
		case p.accept("["):
			parsed = p.subscript(parsed)
		case p.accept("("):
			function, _ := parsed.(name)
			called := call{kind: functionCall, name: string(function)}
			p.arguments(&called)
			parsed = called
		default:
			return parsed
		}
	}
}

// member reads what follows a dot: an index, a key or a method.
func (p *parser) member(of tree) tree {
	if p.peek().kind == numberToken {
		return item{of, p.primary()}
	}
	if p.peek().kind != wordToken {
		p.failBeforeOperand()
	}
	key := p.next().text
	if !p.accept("(") {
		return item{of, literal{key}}
	}
	method := call{kind: methodCall, name: key, subject: of}
	p.arguments(&method)
	return method
}

func (p *parser) subscript(of tree) tree {
	defer p.expect("]")
	var start tree
	if !p.sees(":") {
		start = p.expression()
	}
	if !p.accept(":") {
		return item{of, start}
	}
	sliced := slicing{of: of, start: start}
	if !p.sees(":", "]") {
		sliced.end = p.expression()
	}
	if p.accept(":") && !p.sees("]") {
		sliced.step = p.expression()
	}
	return sliced
}

func (p *parser) primary() tree {
	switch {
	case !p.seesOperand():
		p.failBeforeOperand()
		return nil
	case p.accept("("):
		return p.parenthesised()
	case p.accept("["):
		return listing{items: p.items("]")}
	case p.accept("{"):
		return p.dictionary()
	}
	t := p.next()
	switch t.kind {
	case stringToken:
		return literal{t.text}
	case numberToken:
		value, err := parseNumber(t.text)
		if err != nil {
			p.fail(err)
		}
		return literal{value}
	default:
		return wordValue(t.text)
	}
}

func wordValue(word string) tree {
	switch word {
	case "true", "True":
		return literal{true}
	case "false", "False":
		return literal{false}
	case "none", "None":
		return literal{nil}
	}
	return name(word)
}

func (p *parser) parenthesised() tree {
	if p.accept(")") {
		return listing{isTuple: true}
	}
	first := p.expression()
	if p.accept(",") {
		return listing{items: append([]tree{first}, p.items(")")...), isTuple: true}
	}
	p.expect(")")
	return first
}

func (p *parser) items(closer string) []tree {
	var items []tree
	p.sequence(closer, func() { items = append(items, p.expression()) })
	return items
}

func (p *parser) dictionary() tree {
	var pairs dictionary
	p.sequence("}", func() {
		pairs = append(pairs, p.expression())
		p.expect(":")
		pairs = append(pairs, p.expression())
	})
	return pairs
}

// sequence reads elements and their commas, up to and with the closer.
func (p *parser) sequence(closer string, element func()) {
	for !p.sees(closer) {
		element()
		if !p.accept(",") {
			break
		}
	}
	p.expect(closer)
}

func (p *parser) peek() token { return p.tokens[0] }

func (p *parser) next() token {
	t := p.peek()
	if t.kind != endToken {
		p.tokens = p.tokens[1:]
	}
	return t
}

// sees reports whether the next token is one of these signs or words.
func (p *parser) sees(texts ...string) bool {
	t := p.peek()
	return t.kind != stringToken && slices.Contains(texts, t.text)
}

func (p *parser) seesOperand() bool {
	switch p.peek().kind {
	case stringToken, numberToken:
		return true
	case wordToken:
		return !p.sees("and", "or", "not", "in", "is", "if", "else")
	default:
		return p.sees("(", "[", "{")
	}
}

func (p *parser) accept(text string) bool {
	if !p.sees(text) {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.failAfterOperand()
	}
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
	p.tokens = p.tokens[len(p.tokens)-1:]
}

func (p *parser) failBeforeOperand() {
	t := p.peek()
	switch t.kind {
	case endToken:
		p.fail(errIncomplete)
	case stringToken: // it may be a secret
		p.fail(fmt.Errorf("syntax error at column %d", t.column))
	default:
		p.fail(syntaxErrorNear(t.text))
	}
}

func (p *parser) failAfterOperand() {
	if p.seesOperand() {
		p.fail(fmt.Errorf("syntax error: an operator is missing before column %d", p.peek().column))
	}
	p.failBeforeOperand()
}

func syntaxErrorNear(text string) error {
	if text == "=" {
		return hint.Errorf(`syntax error near "="`).Hint(`to compare, write ==`)
	}
	return fmt.Errorf("syntax error near %q", text)
}
