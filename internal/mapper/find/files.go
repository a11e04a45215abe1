package find

import (
	"fmt"

	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/outputs"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// findRendered reads the inventories that file resources hold. Their hosts are entries, as those of an inventory in an output are.
func (f *finder) findRendered() error {
	resources := f.found.Source.State.Resources
	for i := range resources {
		r := &resources[i]
		if !catalog.RendersInventory(r) {
			continue
		}
		if !f.found.Uses.Files {
			reason := `it renders an inventory ("hosts_from: [files]" reads it, and tf-inventory init --from ` + r.Address() + " replaces it)"
			f.found.OutputsSkipped = append(f.found.OutputsSkipped, f.found.Source.Decide(r.Address(), mapping.NotChosen, reason))
			continue
		}
		inv, err := static.Parse(catalog.FileContent(r))
		if err != nil {
			return fmt.Errorf("%s: %w", r.Address(), err)
		}
		f.addRendered(r, outputs.FromInventory(inv))
	}
	return nil
}

func (f *finder) addRendered(r *tfstate.Resource, found outputs.Found) {
	isSensitive := catalog.IsSensitiveFile(r)
	for _, g := range found.Groups {
		g.Vars = f.asTrusted(g.Vars)
		f.addGroup(r.Address(), g, isSensitive)
	}
	for i := range found.Entries {
		e := &found.Entries[i]
		e.Vars = f.asTrusted(e.Vars)
		e.Host, _ = e.Vars.Get("ansible_host")
		f.found.Entries = append(f.found.Entries, Entry{Entry: e, File: r, HostName: draft.SafeNameOrAddress(e.Name), Sensitive: isSensitive})
	}
}

// asTrusted turns a file's templates into text, unless allow_templates is set.
func (f *finder) asTrusted(vars inventory.Map) inventory.Map {
	if f.AllowTemplates {
		return vars
	}
	return jsonvar.ReplaceText(vars, func(text inventory.Template) any { return string(text) })
}
