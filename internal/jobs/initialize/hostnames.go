package initialize

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// fixSuffixes sets "hostnames" if names repeat between environments. Otherwise
// a host would have its suffix only while another environment is read too.
func (d *draft) fixSuffixes() error {
	if d.built == nil || len(d.stacks) < 2 || len(d.built.Config.Rules.Hostnames) > 0 {
		return nil
	}
	before, err := build.MapWithProfiles(d.built.Config, d.stacks, nil)
	if err != nil {
		return err
	}
	key := keyThatTellsApart(before)
	if key == "" || !mayRenameAll(before) {
		return nil
	}
	d.choices = append(d.choices, choice{
		comments: []string{"Names repeat between environments. With this, a host has the same name whichever of them are read."},
		lines:    []string{`hostnames: ["inventory_hostname ~ '-' ~ tf.` + key + `"]`},
	})
	d.built, err = d.build(d.document())
	return err
}

// keyThatTellsApart returns the wildcard, or else "workspace", in which hosts of one name differ. It is "" if there are none.
func keyThatTellsApart(built *build.Outcome) string {
	tfOf := func(h *inventory.Host) inventory.Map { return jsonvar.Member[inventory.Map](h.Vars, "tf") }
	ownName := func(h *inventory.Host) string { return cmp.Or(built.Profiles[h.Name].Name, h.Name) }
	var wildcards []string
	for _, s := range built.Stacks {
		wildcards = slices.AppendSeq(wildcards, maps.Keys(s.Wildcards))
	}
	sameName := lists.Partition(built.Inventory.Hosts, ownName)
	for _, key := range append(lists.Distinct(wildcards), "workspace") {
		for _, hosts := range sameName {
			differs := func(h *inventory.Host) bool { return tfOf(h).Text(key) != tfOf(hosts[0]).Text(key) }
			if slices.ContainsFunc(hosts, differs) {
				return key
			}
		}
	}
	return ""
}

// mayRenameAll is false if the user relies on a name that has no suffix: it is declared, or host_vars has it.
func mayRenameAll(built *build.Outcome) bool {
	files, err := setup.VarsEntries(built.Config.Dir(), ".")
	if err != nil {
		return false
	}
	for name, p := range built.Profiles {
		hasFile := slices.ContainsFunc(files, func(e setup.VarsEntry) bool { return !e.IsOfGroup && e.Owner == name })
		if p.Kind == mapping.FromDeclaration || (hasFile && name == cmp.Or(p.Name, name)) {
			return false
		}
	}
	return true
}
