package check

import (
	"fmt"

	"github.com/tf-inventory/tf-inventory/internal/finding"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// unusedVarsFiles finds the entries of group_vars and host_vars that name no group or host.
func unusedVarsFiles(in *inspection) []finding.Finding {
	if in.isPartial() {
		return nil
	}
	isGroup := map[string]bool{inventory.All: true, "ungrouped": true}
	for _, g := range in.whole.Groups {
		isGroup[g.Name] = true
	}
	isHost := map[string]bool{"localhost": true, "127.0.0.1": true}
	for _, h := range in.whole.Hosts {
		isHost[h.Name] = true
	}
	for _, d := range in.verdicts {
		isHost[d.Host] = true // a stopped machine keeps its variables
	}
	var findings []finding.Finding
	for _, entry := range in.vars {
		kind, exists := "host", isHost[entry.Owner]
		if entry.IsOfGroup {
			kind, exists = "group", isGroup[entry.Owner]
		}
		mayBeMade := in.book.MayMake(entry.Owner) || in.project.Book.MayMake(entry.Owner)
		if !exists && !mayBeMade && !in.mayChange([]string{entry.Owner}) {
			findings = append(findings, finding.Finding{
				Subject: entry.Path, File: entry.Path,
				Message: fmt.Sprintf("there is no %s %s, so Ansible never reads these variables", kind, entry.Owner),
				Remedy:  fmt.Sprintf("rename it after a %s, or delete it", kind),
			})
		}
	}
	return findings
}
