package mapping

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/mapping/internal/claim"
	"github.com/tf-inventory/tf-inventory/mapping/internal/draft"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// NoHostsError says what was read, and why nothing in it is a host.
type NoHostsError struct {
	Reasons []string // each starts with its source, or with the rule at fault
}

func (e *NoHostsError) Error() string { return "no hosts:\n  " + strings.Join(e.Reasons, "\n  ") }

func noHosts(d *draft.Draft, claims []*claim.Set) error {
	bySource := map[string][]Decision{}
	for _, decision := range verdicts(d) {
		if decision.Verdict != Value {
			bySource[decision.Source] = append(bySource[decision.Source], decision)
		}
	}
	e := &NoHostsError{}
	for _, set := range claims {
		state := set.Source.State
		reasons := summarise(bySource[set.Source.Name])
		holdsOnlyOutputs := len(state.Resources) == 0 && len(state.Outputs) > 0
		if len(set.Machines) == 0 && !holdsOnlyOutputs {
			reasons = append(reasons, lacksMachines(state))
		}
		for _, reason := range reasons {
			e.Reasons = append(e.Reasons, set.Source.Name+": "+reason)
		}
	}
	e.Reasons = append(e.Reasons, d.Warnings...)
	return e
}

// summarise gives a line for each cause, with the subjects that share it.
func summarise(decisions []Decision) []string {
	var causes []string
	subjects := map[string][]string{}
	for _, d := range decisions {
		cause := fmt.Sprintf("(%s): %s", d.Verdict, d.Reason)
		if subjects[cause] == nil {
			causes = append(causes, cause)
		}
		subjects[cause] = append(subjects[cause], d.Subject)
	}
	lines := make([]string, len(causes))
	for i, cause := range causes {
		lines[i] = words.List(subjects[cause], 3) + " " + cause
	}
	return lines
}

func lacksMachines(s *tfstate.State) string {
	if len(s.Resources) == 0 {
		return "it is empty, with no resources and no outputs: destroyed, or never applied"
	}
	var types []string
	for _, r := range s.Resources {
		if r.Data {
			types = append(types, "data."+r.Type)
		} else {
			types = append(types, r.Type)
		}
	}
	slices.Sort(types)
	return "it has no machine of a known type, only " + words.List(slices.Compact(types), 8) + "; resource_types teaches a type"
}
