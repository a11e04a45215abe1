package check

import (
	"github.com/tf-inventory/tf-inventory/internal/finding"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// playsWithoutHosts finds what keeps Ansible from running a play on some host, with its variables.
func playsWithoutHosts(in *inspection) []finding.Finding {
	if len(in.book.Plays) == 0 {
		return nil
	}
	misses := in.inEach(func(inv *inventory.Inventory) []judgement {
		var all []judgement
		for _, miss := range finding.Misses(in.book, inv, in.Outcome) {
			all = append(all, judgement{miss.Finding, namesIn(miss.Terms)})
		}
		return all
	})
	return append(finding.Obstacles(in.project, in.whole, in.Config), misses...)
}
