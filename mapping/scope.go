package mapping

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/expr"
	"github.com/tf-inventory/tf-inventory/internal/text/secret"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A scope gives expressions their names, for one host at a time. A secret
// reaches only the expression that names it.
type scope struct {
	build        *build
	rule         *rule
	host         *host
	groupsBefore int // how many of the host's groups a rule may see; -1 for all

	lookUp expr.Scope
	open   inventory.Map // the host's attributes that were found to hold no secret
}

func (s *scope) of(b *build, r *rule, h *host) expr.Scope {
	if s.lookUp == nil {
		s.build, s.lookUp = b, s.get
	}
	if s.host != h {
		s.host, s.open = h, s.open[:0]
	}
	s.rule = r
	return s.lookUp
}

func (s *scope) get(name string) (any, bool) {
	h := s.host
	switch name {
	case "inventory_hostname":
		return h.name, true
	case "inventory_hostname_short":
		short, _, _ := strings.Cut(h.name, ".")
		return short, true
	case "group_names":
		return s.groupNames(), true
	case "tf_outputs":
		return s.outputs(), true
	}
	for _, vars := range [...]inventory.Map{h.vars, h.derived, s.open} {
		if v, ok := vars.Get(name); ok {
			return v, true
		}
	}
	if v, ok := s.attribute(name); ok {
		return v, true
	}
	for _, m := range slices.Backward(s.groups()) {
		if v, ok := m.group.vars.Get(name); ok {
			return v, true
		}
	}
	if v, ok := s.build.groups[inventory.All].vars.Get(name); ok {
		return v, true
	}
	return h.facts.Login, name == "ansible_user" && h.facts.Login != ""
}

func (s *scope) groups() []membership {
	if s.groupsBefore >= 0 {
		return s.host.groups[:s.groupsBefore]
	}
	return s.host.groups
}

func (s *scope) groupNames() []any {
	var names []string
	for _, m := range s.groups() {
		names = append(names, m.group.name)
	}
	slices.Sort(names)
	list := make([]any, len(names))
	for i, name := range names {
		list[i] = name
	}
	return list
}

// attribute returns an attribute of the host's machine, or a field of its record.
func (s *scope) attribute(name string) (any, bool) {
	h := s.host
	raw, filter := h.record.Get(name), secret.Filter{}
	if h.machine != nil && h.resource.Get(name).Exists() {
		raw, filter.Marked = h.resource.Get(name), h.isMarked
	}
	if !raw.Exists() {
		return nil, false
	}
	value := inventory.ParseValue(raw.JSON())
	if !filter.Finds([]string{name}, value) {
		s.open = append(s.open, inventory.Field{Key: name, Value: value})
		return value, true
	}
	filter.Named = s.rule.Paths
	return filter.Apply([]string{name}, value)
}

func (s *scope) outputs() inventory.Map {
	r, in := s.rule, s.host.state
	if r.outputs[in] == nil {
		wanted := selection{}
		for _, path := range r.Paths {
			if path[0] == "tf_outputs" {
				if wanted.all = wanted.all || len(path) == 1; len(path) > 1 {
					wanted.named = append(wanted.named, path[1:])
				}
			}
		}
		if r.outputs == nil {
			r.outputs = map[*state]inventory.Map{}
		}
		r.outputs[in] = s.build.pickOutputs(in, wanted)
	}
	return r.outputs[in]
}
