package merge

import (
	"maps"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// addConfigGroups makes the groups that the config names. Their variables override those that the states declare.
func addConfigGroups(d *draft.Draft, o *options.Options) {
	group := func(name string) *draft.Group { return d.WrittenGroup(o.ConfigGroup(name)) }
	setVars(d.WrittenGroup(inventory.All), o.Vars, "vars")
	for _, name := range slices.Sorted(maps.Keys(o.GroupVars)) {
		setVars(group(name), o.GroupVars[name], "group_vars")
	}
	for _, name := range slices.Sorted(maps.Keys(o.Children)) {
		parent := group(name)
		for _, child := range o.Children[name] {
			parent.AddChild(group(child))
		}
	}
	for name := range o.Members {
		group(name)
	}
}

func setVars(g *draft.Group, vars inventory.Map, from string) {
	for _, f := range vars {
		g.Set(f.Key, f.Value, from)
	}
}
