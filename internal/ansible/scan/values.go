package scan

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/ansible/jinja"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
)

// This file answers one question: which texts can a template give? An answer is a list of globs, in which * is a part
// that the text does not show. A list or a map gives all that is in it, and a condition gives both its branches.

const unknown = "*"

// anchor starts a path that counts from the working directory, as that of playbook_dir does, and needs no search.
const anchor = "\x00"

// mostValues bounds the combinations of a template's parts. Beyond it, a part is unknown.
const mostValues = 1024

// A value is a variable, or anything else that can give texts.
type value func(q query) []string

// A query says how far to look.
type query struct {
	member  string // only what is under this key, at any depth
	mode    queryMode
	nesting int
}

type queryMode int

const (
	followVariables queryMode = iota // to every place that sets them
	literalParts                     // a variable is unknown
	hostsOnly                        // likewise, and a group gives a marker in place of its hosts
)

// A scope is a place in a file, with the loop variables that are bound there.
type scope struct {
	*source
	line  int
	bound *binding
}

type binding struct {
	name  string
	value value
	outer *binding
}

func (s scope) with(name string, v value) scope {
	s.bound = &binding{name, v, s.bound}
	return s
}

func constant(texts ...string) value { return func(query) []string { return texts } }

// valueOf returns a YAML value.
func (s scope) valueOf(n *yaml.Node) value {
	return func(q query) []string { return s.nodeValues(n, q) }
}

func (s scope) nodeValues(n *yaml.Node, q query) []string {
	var values []string
	switch {
	case n.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(n.Content, 2) {
			inner := q
			if pair[0].Value == q.member {
				inner.member = ""
			}
			if q.member == "key" { // of with_dict
				values = append(values, pair[0].Value)
			}
			values = append(values, s.nodeValues(pair[1], inner)...)
		}
	case n.Kind == yaml.SequenceNode:
		for _, item := range n.Content {
			values = append(values, s.nodeValues(item, q)...)
		}
	case n.Tag == vaultTag:
		values = []string{unknown}
	case isTemplate(n):
		values = s.templateValues(n.Value, q)
	case q.member == "" && n.ShortTag() != "!!null":
		values = []string{n.Value}
	}
	return values
}

const (
	vaultTag  = "!vault"
	unsafeTag = "!unsafe"
)

func isTemplate(n *yaml.Node) bool {
	return n.Tag != vaultTag && n.Tag != unsafeTag && jsonvar.LooksLikeTemplate(n.Value)
}

func (s scope) templateValues(template string, q query) []string {
	parts := jinja.Parse(strings.TrimSpace(template))
	var pieces [][]string
	hasStatement := false
	for _, part := range parts {
		switch {
		case part.Keyword != "":
			hasStatement = true
		case part.IsCode:
			pieces = append(pieces, s.exprValues(part.Code, q))
		default:
			pieces = append(pieces, []string{part.Text})
		}
	}
	switch {
	case hasStatement:
		return append(lists.Map(slices.Concat(pieces...), strings.TrimSpace), unknown)
	case len(pieces) > 1 && q.member != "":
		return nil
	}
	return concatenations(pieces, q)
}

// concatenations returns each way to join one value of every piece.
func concatenations(pieces [][]string, q query) []string {
	if len(pieces) == 1 {
		return pieces[0]
	}
	if q.mode == hostsOnly {
		return []string{unknown}
	}
	joined := []string{""}
	for _, piece := range pieces {
		piece = lists.Distinct(piece)
		if len(piece) == 0 || (len(joined) > 1 && len(piece) > 1 && len(joined)*len(piece) > mostValues) {
			piece = []string{unknown}
		}
		var longer []string
		for _, start := range joined {
			for _, end := range piece {
				longer = append(longer, strings.ReplaceAll(start+end, unknown+unknown, unknown))
			}
		}
		joined = longer
	}
	return joined
}

func (s scope) exprValues(e jinja.Expr, q query) []string {
	var values []string
	isCondition := false
	for start := 0; start < len(e); {
		end := start + 1
		for end < len(e) && (e[end].After == "~" || e[end].After == "+") {
			end++
		}
		operator := e[start].After
		if start > 0 && (strings.HasPrefix(operator, "if") || strings.HasPrefix(operator, "else") || strings.HasPrefix(operator, ",")) {
			isCondition = strings.HasPrefix(operator, "if")
		}
		isKey := end < len(e) && (e[end].After == "=" || e[end].After == ":")
		if !isCondition && !isKey {
			values = append(values, s.sumValues(e[start:end], q)...)
		}
		start = end
	}
	return values
}

// sumValues takes terms with ~ or + between them. A + joins texts if one of them is a string, and may join lists otherwise.
func (s scope) sumValues(terms jinja.Expr, q query) []string {
	pieces := lists.Map(terms, func(t jinja.Term) []string { return s.termValues(t, q) })
	isText := slices.ContainsFunc(terms, func(t jinja.Term) bool { return t.Kind == jinja.String || t.After == "~" })
	isList := slices.ContainsFunc(terms, func(t jinja.Term) bool { return t.Kind == jinja.Bracket || t.Text == "groups" })
	switch {
	case isText || len(terms) == 1:
		return concatenations(pieces, q)
	case isList:
		return slices.Concat(pieces...)
	}
	return append(slices.Concat(pieces...), concatenations(pieces, q)...)
}

// keepingFilters return nothing but parts of their input. The others may return anything.
var keepingFilters = lists.Set(strings.Fields(`list flatten first last sort reverse unique random shuffle min max select reject
	selectattr rejectattr difference intersect mandatory string trim realpath expanduser normpath dict2items subelements fileglob`))

// addingFilters may also return their arguments.
var addingFilters = lists.Set(strings.Fields(`default d union combine product zip`))

// termValues works from the last step back to the term's start.
func (s scope) termValues(t jinja.Term, q query) []string {
	if len(t.Steps) == 0 {
		return s.startValues(t, q)
	}
	step := t.Steps[len(t.Steps)-1]
	t.Steps = t.Steps[:len(t.Steps)-1]
	args, named := step.Args.Args()
	isGroups := t.Kind == jinja.Name && t.Text == "groups" && len(t.Steps) == 0
	switch {
	case isGroups && step.Kind == jinja.Member && q.mode == hostsOnly:
		return []string{Target{Group, step.Name}.marker()}
	case step.Kind == jinja.Member:
		return s.memberValues(t, step.Name, q)
	case step.Kind == jinja.Index && t.Text != "inventory_hostname", step.Kind == jinja.Filter && keepingFilters[step.Name]:
		return s.termValues(t, q)
	case step.Kind == jinja.Call && isLookup(t) && len(args) > 0:
		name, _ := args[0].Literal()
		return s.lookupValues(name, func(q query) []string { return s.exprValues(slices.Concat(args[1:]...), q) }, q)
	case step.Kind != jinja.Filter:
		return []string{unknown}
	case addingFilters[step.Name]:
		return slices.Concat(s.termValues(t, q), s.exprValues(step.Args, q))
	case step.Name == "ternary":
		return s.exprValues(step.Args, q)
	case q.mode == hostsOnly:
		return []string{unknown}
	case step.Name == "map" && named["attribute"] != nil:
		name, _ := named["attribute"].Literal()
		return s.memberValues(t, name, q)
	case step.Name == "dirname":
		return lists.Map(s.termValues(t, q), parentOf)
	case step.Name == "path_join" && t.Kind == jinja.Bracket:
		var pieces [][]string
		parts, _ := t.Items.Args()
		for _, part := range parts {
			pieces = append(pieces, []string{"/"}, s.exprValues(part, q))
		}
		return concatenations(pieces[min(1, len(pieces)):], q)
	}
	return slices.Concat(s.termValues(t, q), []string{unknown})
}

func parentOf(glob string) string {
	if strings.HasPrefix(glob, anchor) {
		return glob + "/.."
	}
	return path.Dir(glob)
}

// memberValues looks for the last key of a path such as item.value.src, at any depth.
func (s scope) memberValues(t jinja.Term, name string, q query) []string {
	if q.member == "" && name != "value" { // with_dict adds that key
		q.member = name
	}
	return s.termValues(t, q)
}

var placeholders = strings.NewReplacer("%s", unknown, "%d", unknown, "{}", unknown)

func (s scope) startValues(t jinja.Term, q query) []string {
	switch {
	case t.Kind == jinja.Bracket:
		return s.exprValues(t.Items, q)
	case t.Kind == jinja.Name:
		return s.variableValues(t.Text, q)
	case jsonvar.LooksLikeTemplate(t.Text):
		return s.templateValues(t.Text, q)
	}
	return []string{placeholders.Replace(t.Text)}
}

const deepestVariable = 30

var playHostVariables = lists.Set(strings.Fields(`ansible_play_hosts ansible_play_hosts_all ansible_play_batch play_hosts ansible_current_hosts`))

func (s scope) variableValues(name string, q query) []string {
	if q.nesting++; q.nesting > deepestVariable {
		return []string{unknown}
	}
	for b := s.bound; b != nil; b = b.outer {
		if b.name == name {
			return b.value(q)
		}
	}
	switch {
	case slices.Contains([]string{"omit", "none", "true", "false"}, strings.ToLower(name)):
		return nil
	case q.mode == hostsOnly && name == "inventory_hostname":
		return []string{Target{Kind: itself}.marker()}
	case q.mode == hostsOnly && playHostVariables[name]:
		return []string{Target{Kind: PlayHosts}.marker()}
	case q.mode == hostsOnly:
		return []string{unknown}
	}
	if dirs := s.magicPaths(name); dirs != nil {
		return lists.Map(dirs, func(dir string) string { return anchor + dir })
	}
	if q.mode == literalParts {
		return []string{unknown}
	}
	return s.scanner.variables.values(name, q)
}

// magicPaths returns the paths that one of Ansible's own variables can have, or nil.
func (s scope) magicPaths(name string) []string {
	switch {
	case name == "playbook_dir":
		return s.scanner.playbookDirs
	case name == "inventory_dir":
		return s.scanner.inventoryDirs
	case name == "ansible_config_file":
		return []string{relative(s.scanner.Ansible.File)}
	case name == "role_path" && s.role != "":
		return []string{s.role}
	}
	return nil
}
