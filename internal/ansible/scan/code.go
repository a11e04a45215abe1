package scan

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/ansible/jinja"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
)

// bareKeys have an expression without {{ }} as their value.
var bareKeys = lists.Set(strings.Fields(`when until changed_when failed_when break_when that var`))

// readNode notes what the templates in a YAML value use.
func (s scope) readNode(n *yaml.Node) {
	s.line = n.Line
	switch {
	case n.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(n.Content, 2) {
			s.readPair(pair[0], pair[1])
		}
	case n.Kind == yaml.SequenceNode:
		for _, item := range n.Content {
			s.readNode(item)
		}
	case isTemplate(n):
		s.readTemplate(n.Value)
	case n.Value != "" && !strings.ContainsAny(n.Value, " /\n"): // it may be the key in hostvars[host][key]
		s.words[n.Value] = true
	}
}

func (s scope) readPair(key, value *yaml.Node) {
	if isTemplate(key) {
		s.readNode(key)
	}
	s.readNode(value)
	if !bareKeys[key.Value] {
		return
	}
	for _, n := range append([]*yaml.Node{value}, value.Content...) {
		if n.Kind == yaml.ScalarNode && n.Tag != vaultTag && !isTemplate(n) {
			s.line = n.Line
			s.readExpr(jinja.ParseExpr(n.Value))
		}
	}
}

// readTemplate follows the template's loops, so that hostvars[host] within one reads only what it loops over.
func (s scope) readTemplate(template string) {
	s.hasCode = true
	firstLine := s.line
	var outside []scope
	for _, part := range jinja.Parse(template) {
		s.line = firstLine + part.Line
		s.readExpr(part.Code)
		switch part.Keyword {
		case "for", "macro", "call", "with":
			outside = append(outside, s)
			s = s.withTargets(part)
		case "endfor", "endmacro", "endcall", "endwith":
			if last := len(outside) - 1; last >= 0 {
				s, outside = outside[last], outside[:last]
			}
		case "set":
			s = s.withTargets(part)
		case "include", "import", "from", "extends":
			s.refer(templateFile, s.codeValue(withoutModifiers(part.Code)))
		}
	}
}

// withTargets binds the names that a statement sets.
func (s scope) withTargets(statement jinja.Part) scope {
	code := statement.Code
	end := slices.IndexFunc(code, func(t jinja.Term) bool { return t.After == "in" || t.After == "=" })
	if end == 1 && len(code[0].Steps) == 0 && statement.Keyword == "for" {
		return s.with(code[0].Text, s.codeValue(code[1:]))
	}
	if end == 1 && len(code[0].Steps) == 0 && code[1].Text == "groups" {
		return s.withEither(code[0].Text, s.codeValue(code[1:]))
	}
	if end < 0 {
		end = len(code)
	}
	// Anything else, such as a list that is filled later, is unknown.
	for _, t := range code[:end] {
		for _, step := range t.Steps { // a macro's parameters
			for _, parameter := range step.Args {
				s = s.with(parameter.Text, constant(unknown))
			}
		}
		rest := s.codeValue(code[end:])
		s = s.with(t.Text, func(q query) []string { return slices.Concat(rest(q), []string{unknown}) })
	}
	return s
}

// withEither keeps the value that a name has been set to before, as the statements may be in two branches of an if.
func (s scope) withEither(name string, v value) scope {
	for b := s.bound; b != nil; b = b.outer {
		if b.name == name {
			return s.with(name, func(q query) []string { return slices.Concat(b.value(q), v(q)) })
		}
	}
	return s.with(name, v)
}

// withoutModifiers drops "as NAME", "ignore missing" and the like.
func withoutModifiers(code jinja.Expr) jinja.Expr {
	for i := 1; i < len(code); i++ {
		if code[i].After == "" {
			return code[:i]
		}
	}
	return code
}

func (s scope) codeValue(e jinja.Expr) value {
	return func(q query) []string { return s.exprValues(e, q) }
}

func (s scope) termValue(t jinja.Term) value { return s.codeValue(jinja.Expr{t}) }

var fileTests = lists.Set(strings.Fields(`exists file directory link is_file is_dir is_link link_exists`))

func (s scope) readExpr(e jinja.Expr) {
	for i, t := range e {
		s.hasCode = true
		var previous, next jinja.Term
		if i > 0 {
			previous = e[i-1]
		}
		if i+1 < len(e) {
			next = e[i+1]
		}
		isMembership := t.After == "in" || t.After == "not in"
		switch {
		case next.After == "=" && len(t.Steps) == 0: // the name of an argument
			continue
		case isMembership && t.Text == "groups" && isOwnMembership(previous, t):
			continue
		case isMembership && t.Text == "groups" && len(t.Steps) == 0 && previous.Kind == jinja.String:
			s.read(Target{Group, previous.Text}, "")
			continue
		case strings.HasPrefix(t.After, "is") && fileTests[t.Text]:
			s.refer(plainFile, s.termValue(previous))
		}
		s.readTerm(t)
	}
}

// isOwnMembership recognises "inventory_hostname in groups.web", which asks only for the host's own groups.
func isOwnMembership(left, right jinja.Term) bool {
	if !(jinja.Expr{left}).IsName("inventory_hostname") || left.After == "~" || left.After == "+" {
		return false
	}
	isDefault := func(step jinja.Step) bool {
		isEmpty := len(step.Args) == 1 && step.Args[0].Kind == jinja.Bracket && len(step.Args[0].Items) == 0
		return step.Kind == jinja.Filter && (step.Name == "default" || step.Name == "d") && isEmpty
	}
	return len(right.Steps) > 0 && right.Steps[0].Kind == jinja.Member && lists.Every(right.Steps[1:], isDefault)
}

func (s scope) readTerm(t jinja.Term) {
	switch {
	case t.Kind == jinja.Bracket:
		s.readExpr(t.Items)
	case t.Kind == jinja.String && jsonvar.LooksLikeTemplate(t.Text):
		s.readTemplate(t.Text)
	case t.Kind == jinja.String:
		s.words[t.Text] = true
	case t.Kind == jinja.Name:
		s.words[t.Text] = true
		s.readName(t)
	}
	for i, step := range t.Steps {
		before := t
		before.Steps = t.Steps[:i]
		if step.Kind == jinja.Member {
			s.words[step.Name] = true
		}
		if step.Kind == jinja.Filter && step.Name == "fileglob" {
			s.refer(plainFile, s.termValue(before))
		}
		if !s.readExtract(before, step) {
			s.readExpr(step.Args)
		}
	}
}

func (s scope) readName(t jinja.Term) {
	var first jinja.Step
	if len(t.Steps) > 0 {
		first = t.Steps[0]
	}
	switch {
	case t.Text == "vars" && first.Kind == jinja.Member && first.Name != "":
		s.readName(jinja.Term{Text: first.Name, Steps: t.Steps[1:]})
	case t.Text == "groups":
		s.readGroups(t)
	case t.Text == "hostvars":
		s.readHostvars(t)
	case t.Text == "tf_changes":
		s.read(Target{Kind: Everything}, "")
	case playHostVariables[t.Text]:
		s.read(Target{Kind: PlayHosts}, "")
	case isLookup(jinja.Term{Text: t.Text}) && first.Kind == jinja.Call:
		s.readLookupCall(first.Args)
	}
}
