package check

import (
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/finding"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// unusedRules finds the names and the rules of the config that apply to nothing.
func unusedRules(in *inspection) []finding.Finding {
	if in.isPartial() {
		return nil
	}
	var findings []finding.Finding
	for _, d := range in.verdicts {
		setting, name, isName := strings.Cut(d.Subject, ": ")
		if d.Verdict != mapping.Unmatched || (isName && in.mayChange([]string{name})) || (!isName && len(in.unknowns.subjects) > 0) {
			continue
		}
		f := in.at(d.Key, d.Key)
		f.Message, f.Remedy = d.Reason, "correct or remove it (tf-inventory explain HOST shows what is missing)"
		if isName {
			f.Subject = name
			f.Message = "it matches no host, group or machine, so " + d.Key + " does nothing with it"
			f.Remedy = "correct it in " + setting + ", or remove it"
		}
		findings = append(findings, f)
	}
	return findings
}
