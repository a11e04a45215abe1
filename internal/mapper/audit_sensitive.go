package mapper

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/outputs"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// checkSensitiveOutputs refuses explicit hosts that only a sensitive output has. It names the output, and nothing in it.
func (a *auditor) checkSensitiveOutputs() {
	if len(a.Outputs) > 0 { // the user has chosen
		return
	}
	var names, subjects []string
	for _, set := range a.sets {
		for _, out := range set.Source.Outputs {
			if set.Uses.Outputs && out.Sensitive && a.hidesHosts(set.Source, out) {
				names = append(names, out.Name)
				subjects = append(subjects, draft.OutputSubject(out.Name)+" in "+set.Source.Location)
			}
		}
	}
	if names == nil {
		return
	}
	choices := []hint.Choice{hint.Set("to read it", a.namingOutputs(names, false)...)}
	switch {
	case len(a.outputsInUse()) > 0:
		choices = append(choices, hint.Set("to leave them out", a.namingOutputs(nil, false)...))
	case len(a.draft.Candidates) > 0:
		choices = append(choices, hint.Set("to leave them out", "hosts_from: [resources]"))
	}
	a.draft.Refuse("outputs", hint.Errorf("%s has hosts, but it is sensitive, so it is read only if it is named", words.List(subjects, 3)).Offer(choices...))
}

func (a *auditor) hidesHosts(source *draft.Source, out tfstate.Output) bool {
	found, _ := outputs.Parse(out, false) // what it found before an error counts
	services := a.Catalog.ServiceAddresses(source.State)
	return slices.ContainsFunc(found.Entries, func(e outputs.Entry) bool {
		isService := services[e.Address()] != nil && !e.HasAnsibleHost
		return e.Explicit && !isService && !a.isKnown(source, &e)
	})
}

func (a *auditor) isKnown(source *draft.Source, e *outputs.Entry) bool {
	known := a.hosts()
	for _, name := range []string{e.Name, e.Alias} {
		if known.names[inSource{source, draft.SafeNameOrAddress(name)}] {
			return true
		}
	}
	return known.addresses[e.Address()] || slices.ContainsFunc(e.Addresses, func(its address.Address) bool { return known.addresses[its.Text] })
}
