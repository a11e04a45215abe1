package find

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/outputs"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// findDeclarations reads what the Ansible providers declare. Groups count beside machines too, unless hosts_from says otherwise.
func (f *finder) findDeclarations() error {
	if !f.found.Uses.Declarations && len(f.HostsFrom) > 0 {
		return nil
	}
	resources := f.found.Source.State.Resources
	for i := range resources {
		r := &resources[i]
		all, err := declarationsOf(r)
		if err != nil {
			return fmt.Errorf("%s: %w", r.Address(), err)
		}
		for _, d := range all {
			f.addDeclaration(r, d)
		}
	}
	return nil
}

func (f *finder) addDeclaration(r *tfstate.Resource, d declaration) {
	if d.IsGroup {
		f.found.DeclaredGroups = append(f.found.DeclaredGroups, Group{
			Subject: r.Address(), Name: d.Name, Children: d.Related,
			Vars: f.declaredVars(d.Vars), Priority: d.Priority, Sensitive: d.Sensitive,
		})
		return
	}
	if f.found.Uses.Declarations {
		if joinsAddresses(d.Name) || joinsAddresses(d.Vars.Text("ansible_host")) {
			f.found.Refusals = append(f.found.Refusals, hint.Errorf("%s: %s joins several addresses into one host, which reaches no machine", f.found.Source.Location, r.Address()).
				Hint("give the resource a count or a for_each, with one address for each instance"))
		}
		f.found.Declarations = append(f.found.Declarations, Declaration{
			Origin:    draft.Origin{Source: f.found.Source, Kind: mapping.FromDeclaration, Resource: r},
			Name:      draft.WithoutTemplates(d.Name),
			Address:   d.Vars.Text("ansible_host"),
			Groups:    d.Related,
			Vars:      f.declaredVars(d.Vars),
			Priority:  d.Priority,
			Sensitive: d.Sensitive,
		})
	}
}

// joinsAddresses recognises what join() makes of a list of addresses.
func joinsAddresses(text string) bool {
	parts := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })
	isAddress := func(part string) bool {
		return address.IsIP(part) || (address.IsName(part) && strings.Contains(part, "."))
	}
	return len(parts) > 1 && lists.Every(parts, isAddress)
}

func declaresHosts(state *tfstate.State) bool {
	for i := range state.Resources {
		all, _ := declarationsOf(&state.Resources[i]) // the finder reports an error
		for _, d := range all {
			if !d.IsGroup {
				return true
			}
		}
	}
	return false
}

func declarationsOf(r *tfstate.Resource) ([]declaration, error) {
	if r.Type == inventoryType {
		all, err := inventoryDeclarations(r.Get("json"))
		if len(r.Sensitive) > 0 { // the marks on its blocks cannot be traced into the text
			for i := range all {
				all[i].Sensitive = draft.MarkAll(all[i].Vars)
			}
		}
		return all, err
	}
	d, declares := parseDeclaration(r)
	if !declares {
		return nil, nil
	}
	return []declaration{d}, nil
}

// inventoryDeclarations reads a whole inventory that a data source holds as text.
func inventoryDeclarations(text tfstate.Value) ([]declaration, error) {
	if !text.Exists() {
		return nil, nil
	}
	parsed, err := tfstate.Read(strings.NewReader(text.Text()), nil)
	if err != nil {
		return nil, errors.New("its json is not an inventory")
	}
	if parsed.Format != tfstate.FormatValue {
		return nil, nil
	}
	found, _ := outputs.ParseInventory(parsed.Outputs[0].Value)
	var all []declaration
	for _, g := range found.Groups {
		all = append(all, declaration{IsGroup: true, Name: g.Name, Related: g.Children, Vars: g.Vars, Priority: defaultPriority})
	}
	for _, e := range found.Entries {
		host := declaration{Name: e.Name, Vars: e.Vars, Priority: defaultPriority}
		for _, m := range e.Groups {
			host.Related = append(host.Related, m.Group)
		}
		all = append(all, host)
	}
	return all, nil
}

// declaredVars applies json_vars and allow_templates, and leaves out nulls.
func (f *finder) declaredVars(vars inventory.Map) inventory.Map {
	var kept inventory.Map
	for _, v := range vars {
		if f.JSONVars {
			v.Value = decodeCollection(v.Value)
		}
		if v.Value != nil {
			kept = append(kept, inventory.Field{Key: v.Key, Value: releaseTemplates(f, v.Value)})
		}
	}
	return kept
}

// decodeCollection turns the JSON text of a list or an object into that value.
func decodeCollection(value any) any {
	text, _ := value.(string)
	text = strings.TrimSpace(text)
	isCollection := strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{")
	if isCollection && json.Valid([]byte(text)) {
		return jsonvar.Parse(text)
	}
	return value
}
