package mapper

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/find"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A suspect is a resource of an unknown type that gave no host, and might have been expected to.
type suspect struct {
	catalog.Suggestion
	source   *draft.Source
	resource *tfstate.Resource
}

// checkUnknownTypes refuses a resource that is named like a machine and has an address of its own.
func (a *auditor) checkUnknownTypes() {
	var missing []suspect
	isReported := map[string]bool{}
	for _, set := range a.sets {
		for _, s := range a.suspects(set) {
			r := s.resource
			a.draft.AddVerdicts(s.source.Decide(r.Address(), mapping.UnknownType, "if it is a machine, add to the config: resource_types: {"+s.Line+"}"))
			if a.OnlyDescribed() || isReported[r.Type] || !a.isNamedLikeMachine(r) {
				continue
			}
			switch {
			case len(s.Addresses) == 0 || catalog.NamesAService(r.Type):
				a.warnOf(s)
			case slices.ContainsFunc(s.Addresses, func(text string) bool { return a.hosts().addresses[text] }):
				continue // it speaks of a host, as a load balancer's member does
			case a.Catalog.HasMachineWordWithin(r.Type):
				a.warnOf(s)
			default:
				missing = append(missing, s)
			}
			isReported[r.Type] = true
		}
	}
	if missing != nil {
		a.draft.Refuse("resource_types", a.unknownMachines(missing))
	}
}

func (a *auditor) isNamedLikeMachine(r *tfstate.Resource) bool {
	return a.Catalog.Suspects(r.Type) && a.Catalog.LooksLikeMachine(r)
}

// suspects looks only at types that are named like machines, unless the build is traced.
func (a *auditor) suspects(set *find.Candidates) []suspect {
	if !set.Uses.Machines {
		return nil
	}
	var found []suspect
	for _, r := range set.Others {
		if a.Catalog.IsNodePool(r.Type) {
			a.draft.AddVerdicts(set.Source.Decide(r.Address(), mapping.Pool, "it runs the nodes of a managed Kubernetes cluster, which are not hosts"))
		}
		isSuspect := a.isNamedLikeMachine(r)
		isStranger := a.draft.Tracing() && !a.Catalog.Knows(r.Type) && !strings.HasPrefix(r.Type, "ansible_")
		isUndescribed := a.draft.Tracing() && catalog.IsUndescribedMachine(r.Type) && a.Catalog.Machine(r.Type) == nil
		if !isSuspect && !isStranger && !isUndescribed {
			continue
		}
		s := suspect{catalog.Suggest(r), set.Source, r}
		couldBeMachine := isSuspect || isUndescribed || len(s.Addresses) > 0
		if couldBeMachine && !a.isGivenByOutput(s) {
			found = append(found, s)
		}
	}
	return found
}

func (a *auditor) isGivenByOutput(s suspect) bool {
	for text := range s.resource.Texts() {
		if a.hosts().ofOutputs[inSource{s.source, text}] {
			return true
		}
	}
	return false
}

func (a *auditor) warnOf(s suspect) {
	a.draft.Warn(`%s: %s is named like a machine, but is not a host, as its type is unknown. `+
		`Set "resource_types: {%s}" if it is one, or "resource_types: {%s: null}" if it is not`,
		s.source.Location, s.resource.Address(), s.Line, s.resource.Type)
}

func (a *auditor) unknownMachines(missing []suspect) error {
	var subjects, defined, ignored []string
	for _, s := range missing {
		subjects = append(subjects, s.resource.Address())
		defined = append(defined, s.Line)
		ignored = append(ignored, s.resource.Type+": null")
	}
	lines := []string{"resource_types: {" + strings.Join(defined, ", ") + "}"}
	// Beside machines, an output that is not explicit gives no host unless it is named.
	wouldBeLost := func(h *draft.Host) bool { return h.Origin.IsEntry() && !h.HasExplicitRecord }
	if slices.ContainsFunc(a.draft.Included(), wouldBeLost) {
		lines = append(lines, a.namingOutputs(nil, true)...)
	}
	return hint.Errorf("%s: the type of %s is unknown, but it is named like a machine and has an address", missing[0].source.Location, words.List(subjects, 5)).
		Offer(hint.Set("to make it a host", lines...), hint.Set("if it is not a machine", "resource_types: {"+strings.Join(ignored, ", ")+"}"))
}
