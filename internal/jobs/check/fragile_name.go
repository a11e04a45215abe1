package check

import (
	"iter"
	"maps"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/finding"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/plan"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// fragileNames finds the keys that go by a count index although the machines have names of their own.
// When one is removed from the middle, the index then means another machine.
func fragileNames(in *inspection) []finding.Finding {
	nameAt := ownNames(in.Profiles)
	rules := &in.Config.Rules
	var findings []finding.Finding
	for _, setting := range []struct {
		name string
		keys iter.Seq[string]
	}{{"rename", maps.Keys(rules.Rename)}, {"host_vars", maps.Keys(rules.HostVars)}} {
		for _, key := range slices.Sorted(setting.keys) {
			if own := nameAt[key]; own != "" && !plan.HasUnknown(own) {
				f := in.at(setting.name+"."+key, key)
				f.Message = "this key of " + setting.name + " uses a count index, which refers to another machine once one before it is removed"
				f.Remedy = "use the machine's own name as the key: " + own
				findings = append(findings, f)
			}
		}
	}
	return findings
}

// ownNames returns, by Terraform address, the names of the machines of each count
// that has several with distinct names of their own. Such a name outlasts an index.
func ownNames(profiles map[string]mapping.Profile) map[string]string {
	machines := lists.Filter(slices.Collect(maps.Values(profiles)), func(p mapping.Profile) bool { return p.Kind == mapping.FromResource })
	countOf := func(p mapping.Profile) [2]string { return [2]string{p.Source, draft.WithoutIndexes(p.Subject)} }
	names := map[string]string{}
	for _, siblings := range lists.Partition(machines, countOf) {
		distinct := lists.Set(lists.Map(siblings, func(p mapping.Profile) string { return p.Name }))
		if len(siblings) < 2 || len(distinct) < len(siblings) || distinct[""] {
			continue
		}
		for _, p := range siblings {
			if other, isKnown := names[p.Subject]; !isKnown || p.Name < other { // in several states
				names[p.Subject] = p.Name
			}
		}
	}
	return names
}
