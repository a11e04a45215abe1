package jinja

import "strings"

const deepest = 100 // brackets within brackets; any further ones are read as operators

var operatorWords = map[string]bool{"if": true, "else": true, "and": true, "or": true, "not": true, "in": true, "is": true}

var closers = map[byte]string{'(': ")", '[': "]", '{': "}"}

type parser struct {
	rest  string
	depth int
}

func (p *parser) skipSpace() { p.rest = strings.TrimLeft(p.rest, " \t\r\n") }

func (p *parser) take(prefix string) bool {
	p.skipSpace()
	rest, isThere := strings.CutPrefix(p.rest, prefix)
	p.rest = rest
	return isThere
}

// expr reads through end, or to the end of the text.
func (p *parser) expr(end string) Expr {
	var terms Expr
	operator := ""
	for p.skipSpace(); p.rest != "" && (end == "" || !p.take(end)); p.skipSpace() {
		term, isTerm := p.start()
		switch {
		case !isTerm:
			operator += p.rest[:1]
			p.rest = p.rest[1:]
		case term.Kind == Name && operatorWords[term.Text]:
			operator += " " + term.Text
		default:
			term.After = strings.TrimSpace(operator)
			term.Steps = p.steps()
			terms = append(terms, term)
			operator = ""
		}
	}
	return terms
}

func (p *parser) start() (_ Term, isTerm bool) {
	first := p.rest[0]
	switch {
	case first == '"' || first == '\'':
		return Term{Kind: String, Text: p.quoted()}, true
	case isDigit(first):
		return Term{Kind: Number, Text: p.word()}, true
	case isWordByte(first):
		return Term{Kind: Name, Text: p.word()}, true
	case closers[first] != "" && p.depth < deepest:
		return Term{Kind: Bracket, Items: p.bracket()}, true
	}
	return Term{}, false
}

func (p *parser) bracket() Expr {
	end := closers[p.rest[0]]
	p.rest = p.rest[1:]
	p.depth++
	items := p.expr(end)
	p.depth--
	return items
}

func (p *parser) steps() []Step {
	var steps []Step
	for p.depth < deepest {
		p.skipSpace()
		switch {
		case p.take("."):
			steps = append(steps, p.dotted())
		case p.take("|"):
			steps = append(steps, p.filter())
		case strings.HasPrefix(p.rest, "("):
			steps = append(steps, Step{Kind: Call, Args: p.bracket()})
		case strings.HasPrefix(p.rest, "["):
			steps = append(steps, subscript(p.bracket()))
		default:
			return steps
		}
		steps = withoutGet(steps)
	}
	return steps
}

func (p *parser) dotted() Step {
	p.skipSpace()
	name := p.word()
	if name == "" || isDigit(name[0]) {
		return Step{Kind: Index, Args: Expr{{Kind: Number, Text: name}}}
	}
	return Step{Kind: Member, Name: name}
}

func (p *parser) filter() Step {
	step := Step{Kind: Filter}
	for more := true; more; more = p.take(".") {
		p.skipSpace()
		step.Name = p.word()
	}
	if strings.HasPrefix(p.rest, "(") {
		step.Args = p.bracket()
	}
	return step
}

func subscript(key Expr) Step {
	if name, isLiteral := key.Literal(); isLiteral && !strings.Contains(name, "{{") {
		return Step{Kind: Member, Name: name}
	}
	return Step{Kind: Index, Args: key}
}

// withoutGet spells a final .get(KEY, OTHER) as [KEY] | default(OTHER).
func withoutGet(steps []Step) []Step {
	last := len(steps) - 1
	if last < 1 || steps[last].Kind != Call || steps[last-1].Kind != Member || steps[last-1].Name != "get" {
		return steps
	}
	args, named := steps[last].Args.Args()
	if len(args) == 0 || named != nil {
		return steps
	}
	steps = append(steps[:last-1], subscript(args[0]))
	for _, other := range args[1:] {
		steps = append(steps, Step{Kind: Filter, Name: "default", Args: other})
	}
	return steps
}

func (p *parser) word() string {
	end := 0
	for end < len(p.rest) && isWordByte(p.rest[end]) {
		end++
	}
	word := p.rest[:end]
	p.rest = p.rest[end:]
	return word
}

func (p *parser) quoted() string {
	quote := p.rest[0]
	end := 1
	for end < len(p.rest) && p.rest[end] != quote {
		if p.rest[end] == '\\' {
			end++
		}
		end++
	}
	end = min(end, len(p.rest))
	text := p.rest[1:end]
	p.rest = p.rest[min(end+1, len(p.rest)):]
	return text
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return c == '_' || isDigit(c) || ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z') || c >= 0x80
}
