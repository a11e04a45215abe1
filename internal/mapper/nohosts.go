package mapper

import (
	"fmt"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/find"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

func noHosts(d *draft.Draft, candidates []*find.Candidates) error {
	bySource := map[string][]mapping.Decision{}
	for _, decision := range verdicts(d) {
		if decision.Verdict != mapping.Value {
			bySource[decision.Source] = append(bySource[decision.Source], decision)
		}
	}
	e := &mapping.NoHostsError{}
	for _, set := range candidates {
		state := set.Source.State
		reasons := summarise(bySource[set.Source.Location])
		holdsOnlyOutputs := len(state.Resources) == 0 && len(state.Outputs) > 0
		if len(set.Machines) == 0 && !holdsOnlyOutputs {
			reasons = append(reasons, lacksMachines(state))
		}
		for _, reason := range reasons {
			e.Reasons = append(e.Reasons, set.Source.Location+": "+reason)
		}
	}
	e.Reasons = append(e.Reasons, d.Warnings...)
	return e
}

// summarise gives a line for each cause, with the subjects that share it.
func summarise(decisions []mapping.Decision) []string {
	cause := func(d mapping.Decision) string { return fmt.Sprintf("(%s): %s", d.Verdict, d.Reason) }
	var lines []string
	for _, alike := range lists.Partition(decisions, cause) {
		subjects := lists.Map(alike, func(d mapping.Decision) string { return d.Subject })
		lines = append(lines, words.List(subjects, 3)+" "+cause(alike[0]))
	}
	return lines
}

func lacksMachines(s *tfstate.State) string {
	if len(s.Resources) == 0 {
		return "it is empty, with no resources and no outputs: destroyed, or never applied"
	}
	var types []string
	remedy := `"resource_types" defines a type`
	for i, r := range slices.Backward(s.Resources) {
		if suggestion := catalog.Suggest(&s.Resources[i]); len(suggestion.Addresses) > 0 && r.Type == "terraform_data" {
			remedy = `if it stands for a machine, set "resource_types: {` + suggestion.Line + `}"`
		}
		if r.Data {
			types = append(types, "data."+r.Type)
		} else {
			types = append(types, r.Type)
		}
	}
	return "it has no machine of a known type, only " + words.List(lists.Distinct(types), 8) + " (" + remedy + ")"
}
