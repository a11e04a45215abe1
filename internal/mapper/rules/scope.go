package rules

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A scope gives expressions their names, for one host at a time. A secret
// reaches only the expression that names it.
type scope struct {
	draft     *draft.Draft
	mode      options.Mode
	evaluator expr.Evaluator
	lookUp    expr.Scope
	// The groups are those from before the pass: as in Ansible, no rule sees what another adds.
	groups          *inventory.View
	members         map[*draft.Host]memberChange
	groupsHaveMarks bool
	outputs         map[ruleInSource]draft.Picked

	rule      *rule
	released  [][]string // the secrets that the rule has been shown
	host      *draft.Host
	tag       string // the value that the filters after tag:KEY apply to
	ownGroups []string
	lineage   []*inventory.Group // made on first use
	open      inventory.Map      // the host's attributes that were found to hold no secret
}

type ruleInSource struct {
	rule   *rule
	source *draft.Source
}

func newScope(d *draft.Draft, mode options.Mode, members map[*draft.Host]memberChange) *scope {
	s := &scope{draft: d, mode: mode, groups: d.Outline(), members: members, outputs: map[ruleInSource]draft.Picked{}}
	s.groupsHaveMarks = slices.ContainsFunc(d.Groups(), func(g *draft.Group) bool { return len(g.Sensitive) > 0 })
	s.lookUp = s.get
	return s
}

func (s *scope) turnTo(h *draft.Host) {
	s.host = h
	s.ownGroups = h.AppendGroupNames(s.ownGroups[:0])
	s.lineage = nil
	s.open = s.open[:0]
}

func (s *scope) eval(r *rule) (any, error) {
	s.rule = r
	s.released = s.released[:0]
	return s.evaluator.Eval(r.expr, s.lookUp)
}

func (s *scope) evalWithNulls(r *rule) (any, error) {
	s.rule = r
	return s.evaluator.EvalWithNulls(r.expr, s.lookUp)
}

// tagVariable stands for tag:KEY in its expression.
const tagVariable = "tf_tag_value"

func (s *scope) get(name string) (any, bool) {
	h := s.host
	switch name {
	case "inventory_hostname":
		return h.Name, true
	case "inventory_hostname_short":
		short, _, _ := strings.Cut(h.Name, ".")
		return short, true
	case tagVariable:
		return s.tag, true
	case "tf_index":
		return h.Origin.Index()
	case "group_names":
		return s.groupNames(), true
	case "tf_outputs":
		return s.namedOutputs(), true
	}
	value, found := h.Var(name)
	if !found {
		value, found = h.RuleVars.Get(name)
	}
	if !found && !s.mode.MayLack(name) {
		value, found = s.attribute(name)
	}
	if !found {
		value, found = s.groups.Inherited(s.hostLineage(), name)
		s.evaluator.Share(value)
	}
	if !found && name == "ansible_user" && h.Facts.Login != "" {
		return h.Facts.Login, true // its login group is the weakest, and has no variables yet
	}
	return value, found
}

func (s *scope) hostLineage() []*inventory.Group {
	if s.lineage == nil {
		s.lineage = s.groups.Lineage(s.members[s.host].applyTo(s.ownGroups)...)
	}
	return s.lineage
}

func (s *scope) groupNames() []any {
	var names []string
	for _, g := range s.hostLineage()[1:] { // as in Ansible, without all
		names = append(names, g.Name)
	}
	slices.Sort(names)
	return jsonvar.List(names...)
}

// attribute returns an attribute of the host's machine, or a field of its record.
func (s *scope) attribute(name string) (any, bool) {
	value, isOpen := s.open.Get(name)
	if isOpen {
		return value, true
	}
	filter := secret.Filter{Marked: s.host.Origin.IsSecret, Known: s.host.Origin.Source.Secrets}
	raw := s.host.Origin.Attribute(name)
	if !raw.Exists() {
		filter.Marked = nil
		raw = s.host.Record.Get(name)
	}
	if !raw.Exists() {
		return nil, false
	}
	value = jsonvar.Parse(raw.JSON())
	if filter.Finds([]string{name}, value) {
		filter.Named = s.rule.expr.Paths
		filter.Released = &s.released
		return filter.Apply([]string{name}, value)
	}
	s.open = append(s.open, inventory.Field{Key: name, Value: value})
	return value, true
}

// namedOutputs returns tf_outputs, with the secrets that the rule names.
func (s *scope) namedOutputs() inventory.Map {
	key := ruleInSource{s.rule, s.host.Origin.Source}
	picked, isKnown := s.outputs[key]
	if !isKnown {
		picked = s.draft.Outputs(key.source).Pick(s.rule.wantedOutputs(), key.source.Secrets)
		s.outputs[key] = picked
		s.evaluator.Share(picked.Values)
	}
	s.released = append(s.released, draft.Below(picked.Sensitive, "tf_outputs")...)
	return picked.Values
}

func (r *rule) wantedOutputs() draft.Selection {
	var wanted draft.Selection
	for _, path := range r.expr.Paths {
		switch {
		case path[0] != "tf_outputs":
			continue
		case len(path) == 1:
			wanted.All = true
		default:
			wanted.Named = append(wanted.Named, path[1:])
		}
	}
	return wanted
}
