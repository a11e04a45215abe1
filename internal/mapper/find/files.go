package find

import (
	"fmt"

	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/hosts/declared"
	"github.com/tf-inventory/tf-inventory/internal/hosts/outputs"
	"github.com/tf-inventory/tf-inventory/internal/hosts/rendered"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper/claim"
	"github.com/tf-inventory/tf-inventory/internal/mapper/clean"
	"github.com/tf-inventory/tf-inventory/internal/mapper/trace"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// findRendered reads the inventories that file resources hold. Their hosts are entries, as those of an inventory in an output are.
func findRendered(set *claim.Set, o *Options) error {
	resources := set.Source.State.Resources
	for i := range resources {
		r := &resources[i]
		if !rendered.IsInventory(r) {
			continue
		}
		if !set.Uses.Files {
			set.OutputsSkipped = append(set.OutputsSkipped, trace.Remark{
				Source: set.Source.Location, Subject: r.Address(), Verdict: mapping.NotChosen,
				Reason: `it renders an inventory ("hosts_from: [files]" reads it, and tf-inventory init --from ` + r.Address() + " replaces it)",
			})
			continue
		}
		inv, err := static.Parse(rendered.Content(r))
		if err != nil {
			return fmt.Errorf("%s: %w", r.Address(), err)
		}
		o.addRendered(set, r, outputs.FromInventory(inv))
	}
	return nil
}

func (o *Options) addRendered(set *claim.Set, r *tfstate.Resource, found outputs.Found) {
	isSensitive := rendered.IsSensitive(r)
	for _, g := range found.Groups {
		group := claim.Group{Subject: r.Address(), Name: g.Name, Children: g.Children, Vars: o.asTrusted(g.Vars), Priority: declared.DefaultPriority}
		if isSensitive {
			group.Sensitive = claim.MarkAll(g.Vars)
		}
		set.OutputGroups = append(set.OutputGroups, group)
	}
	for i := range found.Entries {
		e := &found.Entries[i]
		e.Vars = o.asTrusted(e.Vars)
		e.Host, _ = e.Vars.Get("ansible_host")
		set.Entries = append(set.Entries, claim.Entry{Entry: e, File: r, HostName: clean.HostOrAddress(e.Name), Sensitive: isSensitive})
	}
}

// asTrusted turns a file's templates into text, unless allow_templates is set.
func (o *Options) asTrusted(vars inventory.Map) inventory.Map {
	if o.AllowTemplates {
		return vars
	}
	plain, _ := withoutTemplates(vars).(inventory.Map)
	return plain
}

func withoutTemplates(value any) any {
	return jsonvar.ReplaceText(value, func(text inventory.Template) any { return string(text) })
}
