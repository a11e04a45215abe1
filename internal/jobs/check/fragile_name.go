package check

import (
	"iter"
	"maps"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/mapper"
	"github.com/tf-inventory/tf-inventory/internal/plan"
)

// fragileNames finds the keys that go by a count index although the machines have names of their own.
// When one is removed from the middle, the index then means another machine.
func fragileNames(in *inspection) []Finding {
	nameAt := mapper.OwnNames(in.Profiles)
	rules := &in.Config.Rules
	var findings []Finding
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
