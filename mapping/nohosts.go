package mapping

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// NoHostsError says what was read, and why nothing in it is a host.
type NoHostsError struct {
	Reasons []string // each starts with its source
}

func (e *NoHostsError) Error() string { return "no hosts:\n  " + strings.Join(e.Reasons, "\n  ") }

func (b *build) noHosts() error {
	type cause struct {
		verdict Verdict
		reason  string
	}
	subjects := map[string]map[cause][]string{}
	order := map[string][]cause{}
	for _, d := range b.verdicts() {
		c := cause{d.Verdict, d.Reason}
		if subjects[d.Source] == nil {
			subjects[d.Source] = map[cause][]string{}
		}
		if subjects[d.Source][c] == nil {
			order[d.Source] = append(order[d.Source], c)
		}
		subjects[d.Source][c] = append(subjects[d.Source][c], d.Subject)
	}
	e := &NoHostsError{}
	for _, s := range b.inputs {
		for _, c := range order[s.Source] {
			e.Reasons = append(e.Reasons, fmt.Sprintf("%s: %s (%s): %s", s.Source, words.List(subjects[s.Source][c], 3), c.verdict, c.reason))
		}
		if len(s.machines) == 0 && (len(s.State.Resources) > 0 || len(s.State.Outputs) == 0) {
			e.Reasons = append(e.Reasons, s.Source+": "+lacksMachines(s.State))
		}
	}
	return e
}

func lacksMachines(s *tfstate.State) string {
	if len(s.Resources) == 0 {
		return "it is empty, with no resources and no outputs: destroyed, or never applied"
	}
	var types []string
	for i := range s.Resources {
		if r := &s.Resources[i]; r.Data {
			types = append(types, "data."+r.Type)
		} else {
			types = append(types, r.Type)
		}
	}
	slices.Sort(types)
	return "it has no machine of a known type, only " + words.List(slices.Compact(types), 8) + "; resource_types teaches a type"
}
