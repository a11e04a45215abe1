package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/naming"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// A pass is one run of some rules over the hosts.
type pass struct {
	*Program
	draft  *draft.Draft
	scope  *scope
	groups map[string]*draft.Group // by name before cleaning

	hasWorked   map[*rule]bool  // on some host
	wasSkipped  map[string]bool // by key: on every host on which it was tried
	isAbandoned map[*rule]bool  // it cannot be evaluated, and trying may be costly
}

func (p *Program) newPass(d *draft.Draft, by matching) *pass {
	return &pass{
		Program:     p,
		draft:       d,
		scope:       newScope(d, p.rules.Mode, p.previewMembers(d, by)),
		groups:      map[string]*draft.Group{},
		hasWorked:   map[*rule]bool{},
		wasSkipped:  map[string]bool{},
		isAbandoned: map[*rule]bool{},
	}
}

// Hostnames returns what hostnames calls the candidates, those that are left out too.
func (p *Program) Hostnames(d *draft.Draft) []naming.Proposal {
	if len(p.hostnames) == 0 {
		return nil
	}
	run := p.newPass(d, groupsOnly) // the hosts have no names yet
	for _, r := range p.hostnames {
		if r.tag == "" {
			run.checkNames([]*rule{r.expression}, nil)
		}
	}
	var proposals []naming.Proposal
	for _, h := range d.Candidates {
		run.scope.turnTo(h)
		for _, r := range p.hostnames {
			if name := run.hostname(r, h); name != "" {
				proposals = append(proposals, naming.Proposal{Host: h, Name: name, Key: r.key})
				break
			}
		}
	}
	run.reportSkipped()
	return proposals
}

func (p *pass) hostname(r hostnameRule, h *draft.Host) string {
	if r.tag != "" {
		p.scope.tag = tagValue(h, r.tag)
		p.noteTry(r.key, p.scope.tag == "")
		if p.scope.tag == "" || r.expression == nil {
			return p.scope.tag
		}
	}
	value, _ := p.eval(r.expression, h)
	switch value.(type) {
	case []any, inventory.Map:
		p.refuse(r.expression, h, errors.New("a name must be a string, not a list or a map"))
	}
	return jsonvar.Text(value)
}

func tagValue(h *draft.Host, key string) string {
	for _, t := range slices.Backward(h.Facts.Tags) {
		if t.Key == key {
			return t.Value
		}
	}
	return ""
}

// Apply runs host_vars, compose, filter and the group rules, and so settles which candidates are hosts.
func (p *Program) Apply(d *draft.Draft) {
	p.setHostVars(d)
	later := p.afterCompose()
	if len(p.compose)+len(later) == 0 {
		return
	}
	run := p.newPass(d, groupsAndHosts)
	run.checkNames(p.compose, nil)
	run.checkNames(later, p.compose)
	for _, h := range d.Included() {
		run.scope.turnTo(h)
		run.applyCompose(h)
		if run.passesFilter(h) {
			run.applyGroupRules(h)
		} else {
			h.Exclusion = draft.Exclusion{Verdict: mapping.Filtered, Reason: "it does not satisfy filter"}
		}
	}
	run.checkComposed()
	run.reportSkipped()
}

// afterCompose returns the rules that see what compose sets.
func (p *Program) afterCompose() []*rule {
	rules := append([]*rule{p.filter}, p.conditions...)
	for _, k := range p.keyed {
		rules = append(rules, k.value, k.parent)
	}
	return slices.DeleteFunc(rules, func(r *rule) bool { return r == nil })
}

// eval returns a rule's value on a host, or the error for which it is skipped there.
// Only a missing value is a reason to skip it silently.
func (p *pass) eval(r *rule, h *draft.Host) (any, error) {
	if p.isAbandoned[r] {
		return nil, expr.ErrUnsupported
	}
	value, err := p.scope.eval(r)
	p.noteTry(r.key, expr.IsMissing(err) && !errors.Is(err, expr.ErrNoElse))
	switch {
	case err == nil:
		return value, nil
	case errors.Is(err, expr.ErrUnsupported) && h.Included():
		p.isAbandoned[r] = true
		p.draft.Refuse(r.key, r.errorOn(h, err))
	case p.rules.Strict || !expr.IsMissing(err):
		p.refuse(r, h, err)
	}
	if p.draft.Tracing() {
		p.draft.Note(h, mapping.AboutRule, r.key, "skipped: "+err.Error())
	}
	return nil, err
}

func (p *pass) noteTry(key string, isSkipped bool) {
	if p.draft.Tracing() {
		wasSkipped, wasTried := p.wasSkipped[key]
		p.wasSkipped[key] = isSkipped && (wasSkipped || !wasTried)
	}
}

func (p *pass) reportSkipped() {
	for _, key := range sortedKeys(p.wasSkipped) {
		if p.wasSkipped[key] {
			p.draft.AddVerdicts(mapping.Decision{Source: "the config", Subject: key, Key: key, Verdict: mapping.Unmatched, Reason: "it was skipped for every host"})
		}
	}
}

func (p *pass) refuse(r *rule, h *draft.Host, err error) {
	if r == p.filter { // which is about to leave the host out
		p.draft.Refuse(r.key, r.errorOn(h, err))
		return
	}
	p.draft.RefuseFor(h, r.key, r.errorOn(h, err))
}

func (r *rule) errorOn(h *draft.Host, err error) error {
	if errors.Is(err, expr.ErrWrongType) {
		err = hint.For(err).Hint(`convert the value with a filter such as "| int" or "| string", as tags are always strings`)
	}
	return options.Blame(r.key, fmt.Errorf("on %s: %w", h.Name, err))
}

// applyCompose sets its variables together: as in Ansible, none sees another.
func (p *pass) applyCompose(h *draft.Host) {
	composed := make(inventory.Map, 0, len(p.compose))
	var marks [][]string
	for _, r := range p.compose {
		value, err := p.eval(r, h)
		isBlankAddress := r.makes == "ansible_host" && (value == "" || value == false || value == nil) // it keeps the derived one
		if errors.Is(err, expr.ErrNoElse) || (value != nil && !isBlankAddress) {
			p.hasWorked[r] = true
		}
		if best, isKnown := address.Best(h.Facts.Addresses); isKnown && err == nil && isBlankAddress && (!h.HasAddress() || h.AddressKind == address.Name) {
			p.draft.Derive(h, "ansible_host", best.Text, best.From) // a plugin's mode has derived none
			h.AddressKind = best.Kind
		}
		if err != nil || isBlankAddress {
			continue
		}
		if r.makes == "ansible_host" {
			text, _ := value.(string)
			if strings.HasPrefix(text, "-") {
				p.refuse(r, h, errors.New("the result is not an address"))
				continue
			}
			h.KeepsAddress = true
		}
		composed = append(composed, inventory.Field{Key: r.makes, Value: value})
		p.draft.Note(h, mapping.AboutVariable, r.makes, "compose")
		if p.scope.sawSecret() {
			marks = append(marks, []string{r.makes})
		}
	}
	h.Sensitive = append(h.Sensitive, marks...)
	if h.Written == nil {
		h.Written = composed
		return
	}
	for _, f := range composed {
		h.Written.Set(f.Key, f.Value)
	}
}

// checkComposed refuses a rule on how to connect that never applied, since the default would silently take its place.
func (p *pass) checkComposed() {
	if !slices.ContainsFunc(p.draft.Candidates, (*draft.Host).Included) {
		return
	}
	for _, r := range p.compose {
		if strings.HasPrefix(r.makes, "ansible_") && !p.hasWorked[r] {
			p.draft.RefuseRule(r.key, hint.Errorf("it has no value for any host").
				Hint(`run "tf-inventory explain HOST" to see what is missing, or add "| default(VALUE)"`))
		}
	}
}

func (p *pass) passesFilter(h *draft.Host) bool {
	if p.filter == nil {
		return true
	}
	value, err := p.eval(p.filter, h)
	if !expr.IsMissing(err) {
		return expr.Truthy(value)
	}
	// tags.Role == 'db' plainly leaves out a host without that tag. tags.Env != 'dev' may or may not mean to.
	withNull, failure := p.scope.evalWithNulls(p.filter)
	if failure != nil || expr.Truthy(withNull) {
		p.refuse(p.filter, h, hint.Errorf("%w, so it is unclear whether the host is meant", err).
			Hint(`give the value a default, as in "(%s | default(''))"`, p.filter.expr.Spell(err)))
	}
	return false
}

func (p *pass) applyGroupRules(h *draft.Host) {
	for _, r := range p.conditions {
		value, _ := p.eval(r, h)
		if expr.Truthy(value) {
			p.draft.Join(h, p.group(r.makes), draft.Unranked, r.key)
		}
	}
	for i := range p.keyed {
		p.applyKeyed(&p.keyed[i], h)
	}
}

func (p *pass) group(name string) *draft.Group {
	g := p.groups[name]
	if g == nil {
		g = p.draft.WrittenGroup(p.rules.RuleGroup(name))
		p.groups[name] = g
	}
	return g
}
