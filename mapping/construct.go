package mapping

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tf-inventory/tf-inventory/internal/ansible/expr"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A rule is a compiled expression with its place in the config.
type rule struct {
	*expr.Expr
	key  string
	name string // of the variable or group that it makes
	tag  string // in place of an expression, for tag:NAME

	outputs map[*state]inventory.Map // tf_outputs, with the secrets that this rule names
}

type keyedRule struct {
	KeyedGroup
	key    *rule
	parent *rule // nil unless ParentGroup is a template
}

func (m *Mapper) compileExpressions() (err error) {
	compile := func(how func(string) (*expr.Expr, error), key, name, source string) *rule {
		e, failed := how(source)
		if failed != nil {
			if err == nil {
				err = &RuleError{key, failed}
			}
			return nil
		}
		for _, path := range e.Paths {
			m.named[path[0]] = true
		}
		return &rule{Expr: e, key: key, name: name}
	}
	r := &m.rules
	for i, source := range r.Hostnames {
		key := "hostnames." + strconv.Itoa(i)
		if tag, ok := strings.CutPrefix(source, "tag:"); ok {
			m.hostnames = append(m.hostnames, &rule{key: key, tag: tag})
		} else {
			m.hostnames = append(m.hostnames, compile(expr.Compile, key, "", source))
		}
	}
	for _, name := range sortedKeys(r.Compose) {
		m.compose = append(m.compose, compile(expr.Compile, "compose."+name, name, r.Compose[name]))
	}
	if r.Filter != "" {
		m.filter = compile(expr.Compile, "filter", "", r.Filter)
	}
	for _, name := range sortedKeys(r.Groups) {
		m.conditions = append(m.conditions, compile(expr.Compile, "groups."+name, name, r.Groups[name]))
	}
	for i, k := range r.KeyedGroups {
		key := "keyed_groups." + strconv.Itoa(i)
		if k.DefaultValue != nil && k.TrailingSeparator != nil {
			return &RuleError{key, errors.New("default_value and trailing_separator exclude each other")}
		}
		keyed := keyedRule{KeyedGroup: k, key: compile(expr.Compile, key, "", k.Key)}
		if inventory.LooksLikeTemplate(k.ParentGroup) {
			keyed.parent = compile(expr.CompileTemplate, key, "", k.ParentGroup)
		}
		m.keyed = append(m.keyed, keyed)
	}
	return err
}

// eval returns a rule's value on a host, or false if the rule is skipped there.
func (b *build) eval(r *rule, h *host) (any, bool, error) {
	v, err := r.Eval(b.scope.of(b, r, h))
	if err != nil && h.included() && (b.rules.Strict || errors.Is(err, expr.ErrUnsupported)) {
		return nil, false, &RuleError{r.key, fmt.Errorf("on %s: %w", h.name, err)}
	}
	if err != nil && b.tracing {
		b.note(h, AboutRule, r.key, "skipped: "+err.Error())
	}
	return v, err == nil, nil
}

func (b *build) applyHostnames(h *host) error {
	for _, r := range b.hostnames {
		name := ""
		if r.Expr == nil {
			for _, t := range h.facts.Tags {
				if t.Key == r.tag {
					name = t.Value
				}
			}
		} else if v, _, err := b.eval(r, h); err != nil {
			return err
		} else {
			name = inventory.Text(v)
		}
		if name != "" {
			h.rename(cleanEntryName(name))
			h.written, h.pinned = false, false
			b.note(h, AboutName, "", r.key)
			return nil
		}
	}
	return nil
}

// applyRules runs compose, filter and the group rules, and so settles which candidates are hosts.
func (b *build) applyRules() error {
	b.hosts = make([]*host, 0, len(b.candidates))
	for _, h := range b.candidates {
		if !h.included() {
			continue
		}
		if err := b.applyCompose(h); err != nil {
			return err
		}
		if b.filter != nil {
			if v, _, err := b.eval(b.filter, h); err != nil {
				return err
			} else if !expr.Truthy(v) {
				h.verdict, h.reason = Filtered, "it does not satisfy filter"
				continue
			}
		}
		if err := b.applyGroupRules(h); err != nil {
			return err
		}
		b.hosts = append(b.hosts, h)
	}
	return nil
}

// applyCompose sets its variables together: as in Ansible, none sees another.
func (b *build) applyCompose(h *host) error {
	composed := make(inventory.Map, 0, len(b.compose))
	for _, r := range b.compose {
		v, ok, err := b.eval(r, h)
		if err != nil {
			return err
		}
		if text, _ := v.(string); ok && r.name == "ansible_host" && strings.HasPrefix(text, "-") {
			return &RuleError{r.key, fmt.Errorf("on %s: the result is not an address", h.name)}
		}
		if ok {
			composed = append(composed, inventory.Field{Key: r.name, Value: v})
			b.note(h, AboutVariable, r.name, "compose")
			h.ownAddress = h.ownAddress || r.name == "ansible_host"
		}
	}
	if h.vars == nil {
		h.vars = composed
		return nil
	}
	for _, f := range composed {
		h.vars.Set(f.Key, f.Value)
	}
	return nil
}

// ruleGroup cleans a name as Ansible's constructed plugin does.
func (b *build) ruleGroup(name string) *group {
	g := b.constructed[name]
	if g == nil {
		clean := name
		if !b.verbatim {
			if clean = strings.Map(wordOrUnderscore, name); startsWithDigit(clean) {
				_, size := utf8.DecodeRuneInString(clean)
				clean = "_" + clean[size:]
			}
		}
		g = b.userGroup(clean)
		b.constructed[name] = g
	}
	return g
}

func (b *build) applyGroupRules(h *host) error {
	b.scope.groupsBefore = len(h.groups) // as in Ansible, no rule sees what another adds
	defer func() { b.scope.groupsBefore = -1 }()
	for _, r := range b.conditions {
		if v, _, err := b.eval(r, h); err != nil {
			return err
		} else if expr.Truthy(v) {
			b.join(h, b.ruleGroup(r.name), 0, r.key)
		}
	}
	for i := range b.keyed {
		if err := b.applyKeyed(&b.keyed[i], h); err != nil {
			return err
		}
	}
	return nil
}
