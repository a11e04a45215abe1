package check

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/finding"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/plan"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// unassignedHosts finds the hosts that the playbooks reach only through all, or not at all, although they have plays on particular groups.
func unassignedHosts(in *inspection) []finding.Finding {
	particular := lists.Filter(in.book.Plays, func(p playbook.Play) bool { return isParticular(p.Terms) })
	if len(particular) == 0 || !in.book.IsWhole() || slices.ContainsFunc(particular, in.book.DependsOnRun) {
		return nil
	}
	if len(in.book.Misses(in.whole, in.Config.MeantEmpty()...)) > 0 { // these hosts may be the ones that such a play lacks
		return nil
	}
	isAssigned := lists.Set(in.book.Matcher(in.whole).Hosts(playbook.Patterns(particular)...))
	for _, h := range in.Inventory.Hosts {
		isAssigned[h.Via] = true // a bastion has its job
	}
	mayChange := slices.ContainsFunc(particular, func(p playbook.Play) bool { return in.mayChange(namesIn(p.Terms)) })
	var findings []finding.Finding
	for _, h := range in.Inventory.Hosts {
		isUncertain := plan.HasUnknown(h.Name) || (mayChange && in.unknowns.subjects[in.Profiles[h.Name].Subject])
		if !isAssigned[h.Name] && !isUncertain && h.Name != "localhost" {
			findings = append(findings, finding.Finding{
				Subject: h.Name,
				Message: "no play on a particular group reaches this host",
				Remedy:  `add it to a play's group with "members", or leave it out with "filter"`,
			})
		}
	}
	return findings
}

// isParticular is false for all, all:!db and localhost.
func isParticular(terms []string) bool {
	isGeneral := func(term string) bool {
		return term[0] == '!' || slices.Contains([]string{inventory.All, "*", "localhost", "127.0.0.1"}, term)
	}
	return slices.ContainsFunc(terms, func(term string) bool { return !isGeneral(term) })
}
