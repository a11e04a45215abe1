package run

import (
	"maps"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/diff"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/plan"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// checkApplied fails unless what the plan creates exists, what it deletes is gone, and what it changes is no longer as it was.
func checkApplied(p *plan.Plan, s stack.Stack, now *build.Outcome) error {
	saved, present, planned := plan.Managed(p.Saved), plan.Managed(s.State), plan.Managed(p.Planned)
	isHost := map[string]bool{}
	for _, profile := range now.Profiles {
		isHost[profile.Subject] = isHost[profile.Subject] || (profile.IsMachine && profile.Source == s.Location)
	}
	refuse := func(subject, problem string) error {
		return hint.Errorf("%s has not been applied to %s: %s %s", p.Name, s.Location, subject, problem).Hint("run terraform apply until it succeeds")
	}
	for _, c := range p.Changes {
		was, is, willBe := saved[c.SavedAddress], present[c.Address], planned[c.Address]
		switch {
		case willBe == nil && is != nil:
			return refuse(c.Address, "still exists")
		case willBe != nil && is == nil:
			return refuse(c.Address, "does not exist")
		case willBe != nil && was != nil && is.Tainted && c.IsCreated:
			return refuse(c.Address, "is tainted")
		case willBe != nil && was != nil && isAsItWas(was, is, willBe, c.IsCreated && isHost[c.Address]):
			return refuse(c.Address, "is as it was before")
		}
	}
	outputs := map[string]string{}
	for _, out := range s.State.Outputs {
		outputs[out.Name] = canonical(out.Value)
	}
	for _, was := range p.Saved.Outputs {
		i := slices.IndexFunc(p.Planned.Outputs, func(out tfstate.Output) bool { return out.Name == was.Name })
		if i >= 0 && changes(was.Value, p.Planned.Outputs[i].Value) && outputs[was.Name] == canonical(was.Value) {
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

// presentHosts takes the fates of the hosts that plans were made from to the present ones, and fails if they are other machines by now.
func presentHosts(doomed map[string]string, planOf map[string]string, before, now *build.Outcome) (map[string]string, error) {
	type origin struct{ source, subject, entry string }
	names := map[origin]string{}
	for name, p := range now.Profiles {
		names[origin{p.Source, p.Subject, p.Entry}] = name
	}
	idBefore, idNow := resourceIDs(before), resourceIDs(now)
	present := map[string]string{}
	for _, old := range slices.Sorted(maps.Keys(doomed)) {
		p := before.Profiles[old]
		name, exists := names[origin{p.Source, p.Subject, p.Entry}]
		subject, isSame := old, diff.AddressOf(before.Inventory, old) == diff.AddressOf(now.Inventory, name)
		if p.IsMachine && p.Entry == "" {
			resource := [2]string{p.Source, p.Subject}
			id, isInState := idNow[resource]
			subject, isSame = p.Subject, isInState && id == idBefore[resource]
		}
		isGoneMember := p.IsMachine && p.Entry != "" && !exists // its cloud may replace it at any time
		if !isSame && !isGoneMember {
			return nil, hint.Errorf("%s is out of date: %s in %s is no longer the machine that it destroys", planOf[p.Source], subject, p.Source).
				Hint("plan again, and drain before the apply")
		}
		if exists {
			present[name] = doomed[old]
		}
	}
	return present, nil
}

// resourceIDs is by location and address.
func resourceIDs(built *build.Outcome) map[[2]string]string {
	ids := map[[2]string]string{}
	for _, s := range built.Stacks {
		for i := range s.State.Resources {
			r := &s.State.Resources[i]
			ids[[2]string{s.Location, r.Address()}] = r.Get("id").Text()
		}
	}
	return ids
}
