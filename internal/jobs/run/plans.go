package run

import (
	"cmp"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/jobs/diff"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/plan"
	"github.com/tf-inventory/tf-inventory/internal/text/hint"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A locatedPlan is a plan beside the present state of its stack.
type locatedPlan struct {
	*plan.Plan
	location       string
	state          *tfstate.State
	saved, present map[string]*tfstate.Resource // by address
	hosts          map[string][]string          // the present ones, by the address of their machines
	now            *build.Outcome
}

func locate(p *plan.Plan, estate *diff.Estate, now *build.Outcome) (*locatedPlan, error) {
	i, err := estate.StackOf(p)
	if err != nil {
		return nil, err
	}
	s := estate.Stacks[i]
	return &locatedPlan{
		Plan: p, location: s.Location, state: s.State, now: now,
		saved: plan.Managed(p.Saved), present: plan.Managed(s.State), hosts: hostsByMachine(now, s.Location),
	}, nil
}

func hostsByMachine(built *build.Outcome, location string) map[string][]string {
	hosts := map[string][]string{}
	for name, profile := range built.Profiles {
		if profile.IsMachine && profile.Source == location {
			hosts[profile.Subject] = append(hosts[profile.Subject], name)
		}
	}
	return hosts
}

// checkApplied fails unless what the plan creates exists, what it deletes is gone, and what it changes is no longer as it was.
func (p *locatedPlan) checkApplied() error {
	planned := plan.Managed(p.Planned)
	refuse := func(subject, problem string) error {
		return hint.Errorf("%s has not been applied to %s: %s %s", p.Name, p.location, subject, problem).Hint("run terraform apply until it succeeds")
	}
	for _, c := range p.Changes {
		was, is, willBe := p.saved[c.SavedAddress], p.present[c.Address], planned[c.Address]
		switch {
		case willBe == nil && is != nil:
			return refuse(c.Address, "still exists")
		case willBe != nil && is == nil:
			return refuse(c.Address, "does not exist")
		case willBe != nil && was != nil && is.Tainted && c.IsCreated:
			return refuse(c.Address, "is tainted")
		case willBe != nil && was != nil && isAsItWas(was, is, willBe, c.IsCreated && p.hosts[c.Address] != nil):
			return refuse(c.Address, "is as it was before")
		}
	}
	present := map[string]string{}
	for _, out := range p.state.Outputs {
		present[out.Name] = canonical(out.Value)
	}
	for _, was := range p.Saved.Outputs {
		i := slices.IndexFunc(p.Planned.Outputs, func(out tfstate.Output) bool { return out.Name == was.Name })
		if i >= 0 && changes(was.Value, p.Planned.Outputs[i].Value) && present[was.Name] == canonical(was.Value) {
			return refuse("output."+was.Name, "is as it was before")
		}
	}
	return nil
}

// isAsItWas reports whether a resource that should have changed has not. A new machine differs in something, even if it has the old id.
func isAsItWas(was, is, willBe *tfstate.Resource, isNewMachine bool) bool {
	shouldDiffer := isNewMachine
	for _, a := range was.Attributes {
		if canonical(a.Value) != canonical(is.Get(a.Name)) {
			return false
		}
		shouldDiffer = shouldDiffer || changes(a.Value, willBe.Get(a.Name))
	}
	return shouldDiffer
}

func changes(was, willBe tfstate.Value) bool {
	return !plan.HasUnknown(willBe.JSON()) && canonical(was) != canonical(willBe)
}

// canonical spells a value alike, whether it is from a state or from a plan.
func canonical(v tfstate.Value) string {
	value := jsonvar.Parse(catalog.Unwrapped(v).JSON())
	return string(jsonvar.Append(nil, value))
}

// replacedHosts returns the present hosts whose machines the applied plan replaced.
func (p *locatedPlan) replacedHosts() map[string]bool {
	replaced := map[string]bool{}
	for _, c := range p.Changes {
		for _, host := range p.hosts[c.Address] {
			if c.IsCreated && p.saved[c.SavedAddress] != nil {
				replaced[host] = true
			}
		}
	}
	return replaced
}

// doomedHosts returns the present hosts that the plan will destroy, each as removed or replaced.
// before is the inventory that the plan was made from, and report its preview.
func (p *locatedPlan) doomedHosts(before *build.Outcome, report *diff.Report) (map[string]string, error) {
	doomed := map[string]string{}
	wereHosts := hostsByMachine(before, p.location)
	isDestroyed, isForgotten := map[string]bool{}, map[string]bool{} // by each text in those resources
	isForgottenMachine := map[string]bool{}
	for _, c := range p.Changes {
		was := p.saved[c.SavedAddress]
		if was == nil || (!c.IsDestroyed && !c.IsForgotten) {
			continue
		}
		isForgottenMachine[c.SavedAddress] = c.IsForgotten
		for text := range was.Texts() {
			isDestroyed[text] = isDestroyed[text] || c.IsDestroyed
			isForgotten[text] = isForgotten[text] || c.IsForgotten
		}
		if !c.IsDestroyed || len(wereHosts[c.SavedAddress])+len(p.hosts[c.SavedAddress]) == 0 {
			continue
		}
		if is := p.present[c.SavedAddress]; is == nil || is.Get("id").Text() != was.Get("id").Text() {
			return nil, p.isOutdated(c.SavedAddress)
		}
		for _, host := range p.hosts[c.SavedAddress] {
			doomed[host] = kindOf(c.IsCreated)
		}
	}
	// A host from an output or a declaration has no machine to follow, but its address may be a resource's.
	for _, h := range report.Hosts {
		name := cmp.Or(h.OldName, h.Name)
		profile, wasHost := before.Profiles[name]
		if !wasHost || profile.Source != p.location {
			continue
		}
		if profile.IsMachine {
			if h.Change == diff.Replaced && !isForgottenMachine[profile.Subject] { // as by a new boot disk
				doomed[name] = diff.Replaced
			}
			continue
		}
		address := addressOf(before.Inventory, name)
		isRemoved := h.Change == diff.Removed && !isForgotten[address]
		if !isRemoved && (h.Change == diff.Removed || !h.IsReaddressed() || !isDestroyed[address]) {
			continue
		}
		if addressOf(p.now.Inventory, name) != address {
			return nil, p.isOutdated(name)
		}
		doomed[name] = kindOf(!isRemoved)
	}
	return doomed, nil
}

func kindOf(isReplaced bool) string {
	if isReplaced {
		return diff.Replaced
	}
	return diff.Removed
}

// addressOf returns "" if there is no such host.
func addressOf(inv *inventory.Inventory, name string) string {
	h := inv.Host(name)
	if h == nil {
		return ""
	}
	return connection.Of(h.Name, h.Vars).Address
}

func (p *locatedPlan) isOutdated(subject string) error {
	return hint.Errorf("%s is out of date: %s in %s is no longer the machine that it destroys", p.Name, subject, p.location).
		Hint("plan again, and drain before the apply")
}
