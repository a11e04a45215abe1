package check

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/finding"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// emptyGroups finds the groups that members or groups should fill, and that have no hosts.
func emptyGroups(in *inspection) []finding.Finding {
	keys := map[string]string{}
	for name := range in.Config.Rules.Groups {
		keys[name] = "groups." + name
	}
	for name := range in.Config.Rules.Members {
		keys[name] = "members." + name
	}
	for _, name := range in.Config.MeantEmpty() {
		delete(keys, name)
	}
	return in.inEach(func(inv *inventory.Inventory) []judgement {
		view := inventory.NewView(inv, inventory.Surroundings{})
		var empty []judgement
		for _, name := range slices.Sorted(maps.Keys(keys)) {
			if len(view.Members(name)) > 0 || len(view.Members(draft.ConstructedGroupName(name))) > 0 {
				continue
			}
			f := in.at(keys[name], name)
			f.Message = "the group has no hosts"
			f.Remedy = fmt.Sprintf(`correct %s, or declare the group empty with "members: {%s: []}"`, keys[name], yamlfile.FlowText(name))
			empty = append(empty, judgement{f, []string{name}})
		}
		return empty
	})
}
