package construct

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/expr"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping/internal/clean"
	"github.com/tf-inventory/tf-inventory/mapping/internal/draft"
	"github.com/tf-inventory/tf-inventory/mapping/internal/trace"
)

// A pass is one run of some rules over the hosts.
type pass struct {
	*Program
	draft  *draft.Draft
	scope  *scope
	tally  tally
	groups map[string]*draft.Group // by name before cleaning
}

func (p *Program) newPass(d *draft.Draft, by matching) *pass {
	return &pass{
		Program: p,
		draft:   d,
		scope:   newScope(d, p.previewMembers(d, by)),
		tally:   tally{records: p.rules.Records, missing: map[*rule]string{}},
		groups:  map[string]*draft.Group{},
	}
}

// NameHosts applies hostnames, to the candidates that are left out too.
func (p *Program) NameHosts(d *draft.Draft) error {
	if len(p.hostnames) == 0 {
		return nil
	}
	run := p.newPass(d, groupsOnly) // the hosts have no names yet
	for _, h := range d.Candidates {
		run.scope.turnTo(h)
		if err := run.nameHost(h); err != nil {
			return err
		}
	}
	run.warnOfFutileRules()
	return nil
}

func (p *pass) nameHost(h *draft.Host) error {
	for _, r := range p.hostnames {
		name, err := p.hostname(r, h)
		if err != nil {
			return err
		}
		if name != "" {
			h.Rename(clean.HostOrAddress(name))
			h.Naming = draft.NameDerived
			p.draft.Note(h, trace.Name, "", r.key)
			return nil
		}
	}
	return nil
}

func (p *pass) hostname(r hostnameRule, h *draft.Host) (string, error) {
	if r.expression != nil {
		value, _, err := p.eval(r.expression, h)
		return inventory.Text(value), err
	}
	for _, t := range slices.Backward(h.Facts.Tags) {
		if t.Key == r.tag {
			return t.Value, nil
		}
	}
	return "", nil
}

// Apply runs compose, filter and the group rules, and so settles which candidates are hosts.
func (p *Program) Apply(d *draft.Draft) error {
	if p.filter == nil && len(p.compose)+len(p.conditions)+len(p.keyed) == 0 {
		return nil
	}
	run := p.newPass(d, groupsAndHosts)
	for _, h := range d.Included() {
		run.scope.turnTo(h)
		if err := run.applyTo(h); err != nil {
			return err
		}
	}
	run.warnOfFutileRules()
	return nil
}

func (p *pass) applyTo(h *draft.Host) error {
	if err := p.applyCompose(h); err != nil {
		return err
	}
	if err := p.applyFilter(h); err != nil || !h.Included() {
		return err
	}
	return p.applyGroupRules(h)
}

// eval returns a rule's value on a host, or false if the rule is skipped there.
func (p *pass) eval(r *rule, h *draft.Host) (any, bool, error) {
	value, err := p.scope.eval(r)
	p.tally.count(r, err)
	if err == nil {
		return value, true, nil
	}
	isFatal := p.rules.Strict || errors.Is(err, expr.ErrUnsupported)
	if isFatal && h.Included() {
		return nil, false, r.fault(h, err)
	}
	if p.draft.Tracing() {
		p.draft.Note(h, trace.Rule, r.key, "skipped: "+err.Error())
	}
	return nil, false, nil
}

func (r *rule) fault(h *draft.Host, err error) error {
	return trace.Blame(r.key, fmt.Errorf("on %s: %w", h.Name, err))
}

// applyCompose sets its variables together: as in Ansible, none sees another.
func (p *pass) applyCompose(h *draft.Host) error {
	composed := make(inventory.Map, 0, len(p.compose))
	var marks [][]string
	for _, r := range p.compose {
		value, applies, err := p.eval(r, h)
		if err != nil {
			return err
		}
		if !applies {
			continue
		}
		if r.makes == "ansible_host" {
			text, _ := value.(string)
			if strings.HasPrefix(text, "-") {
				return r.fault(h, errors.New("the result is not an address"))
			}
			h.KeepsAddress = true
		}
		composed = append(composed, inventory.Field{Key: r.makes, Value: value})
		p.draft.Note(h, trace.Variable, r.makes, "compose")
		if p.scope.sawSecret() {
			marks = append(marks, []string{r.makes})
		}
	}
	h.Sensitive = append(h.Sensitive, marks...)
	if h.Written == nil {
		h.Written = composed
		return nil
	}
	for _, f := range composed {
		h.Written.Set(f.Key, f.Value)
	}
	return nil
}

func (p *pass) applyFilter(h *draft.Host) error {
	if p.filter == nil {
		return nil
	}
	value, _, err := p.eval(p.filter, h)
	if err == nil && !expr.Truthy(value) {
		h.Exclusion = trace.Exclusion{Verdict: trace.Filtered, Reason: "it does not satisfy filter"}
	}
	return err
}

func (p *pass) applyGroupRules(h *draft.Host) error {
	for _, r := range p.conditions {
		value, _, err := p.eval(r, h)
		if err != nil {
			return err
		}
		if expr.Truthy(value) {
			p.draft.Join(h, p.group(r.makes), draft.Unranked, r.key)
		}
	}
	for i := range p.keyed {
		if err := p.applyKeyed(&p.keyed[i], h); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) group(name string) *draft.Group {
	g := p.groups[name]
	if g == nil {
		g = p.ruleGroup(p.draft, name)
		p.groups[name] = g
	}
	return g
}
