package outputs

import (
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// ParseInventory reads a value that is an Ansible inventory, in its YAML or its script layout.
func ParseInventory(v tfstate.Value) (Found, bool) {
	if !isInventory(v) {
		return Found{}, false
	}
	r := inventoryReader{index: map[string]int{}}
	for name, body := range v.All() {
		if name != "_meta" {
			r.group(name, body)
		}
	}
	for name, vars := range v.Get("_meta").Get("hostvars").All() {
		r.host(name, vars)
	}
	if v.Get("_meta").Exists() { // a script's answer, such as our own
		for i := range r.Entries {
			unwrap(r.Entries[i].Vars)
		}
		for _, g := range r.Groups {
			unwrap(g.Vars)
		}
	}
	for i := range r.Entries {
		r.Entries[i].takeListedAddress()
	}
	return r.Found, true
}

// isInventory holds if every member is a group, and one says so by its keys.
func isInventory(v tfstate.Value) bool {
	if v.Kind() != tfstate.Object {
		return false
	}
	evident := false
	for name, body := range v.All() {
		switch body.Kind() {
		case tfstate.Null, tfstate.List:
			continue
		case tfstate.Object:
			for key, part := range body.All() {
				switch {
				case name == "_meta":
					evident = evident || key == "hostvars"
				case key == "hosts" || key == "children":
					evident = evident || part.Kind() == tfstate.List || part.Kind() == tfstate.Object
				case key == "vars":
					evident = evident || name == inventory.All
				default:
					return false
				}
			}
		default:
			return false
		}
	}
	return evident
}

type inventoryReader struct {
	Found
	index map[string]int // of Entries, by name
}

func (r *inventoryReader) group(name string, body tfstate.Value) {
	hosts, children := body.Get("hosts"), body.Get("children")
	if body.Kind() == tfstate.List {
		hosts = body
	}
	for key, member := range hosts.All() {
		ordered := hosts.Kind() == tfstate.List
		if ordered {
			key = member.Text()
		}
		if e := r.host(key, member); e != nil {
			e.Groups = append(e.Groups, Membership{Group: name, Ordered: ordered})
		}
	}
	g := Group{Name: name, Vars: variables(body.Get("vars"))}
	for key, child := range children.All() {
		if children.Kind() == tfstate.List {
			key = child.Text()
		} else {
			r.group(key, child)
		}
		if key != "" {
			g.Children = append(g.Children, key)
		}
	}
	r.Groups = append(r.Groups, g)
}

func (r *inventoryReader) host(name string, vars tfstate.Value) *Entry {
	if name == "" {
		return nil
	}
	i, known := r.index[name]
	if !known {
		i, r.index[name] = len(r.Entries), len(r.Entries)
		r.Entries = append(r.Entries, Entry{Shape: Listed, Name: name, Explicit: true})
	}
	e := &r.Entries[i]
	for _, f := range variables(vars) {
		e.Vars.Set(f.Key, f.Value)
	}
	return e
}

// variables leaves out nulls, which is how Terraform writes an unset field.
func variables(v tfstate.Value) inventory.Map {
	if v.Kind() != tfstate.Object {
		return nil
	}
	all, _ := jsonvar.Parse(v.JSON()).(inventory.Map)
	var set inventory.Map
	for _, f := range all {
		if text, isText := f.Value.(string); f.Value != nil && (!isText || text != "" || f.Key != "ansible_host") {
			set = append(set, f)
		}
	}
	return set
}

// unwrap takes text out of the wrapper that marks it unsafe, as all text here is.
func unwrap(vars inventory.Map) {
	for i := range vars {
		vars[i].Value = jsonvar.Transform(vars[i].Value, jsonvar.Unwrap)
	}
}

// FromInventory describes an inventory that was read from a file.
func FromInventory(inv *inventory.Inventory) Found {
	var found Found
	index := make(map[string]int, len(inv.Hosts))
	for i, h := range inv.Hosts {
		index[h.Name] = i
		e := Entry{Shape: Listed, Name: h.Name, Explicit: true, Vars: h.Vars}
		e.takeListedAddress()
		found.Entries = append(found.Entries, e)
	}
	for _, g := range inv.Groups {
		found.Groups = append(found.Groups, Group{Name: g.Name, Children: g.Children, Vars: g.Vars})
		for place, name := range g.Hosts {
			e := &found.Entries[index[name]]
			e.Groups = append(e.Groups, Membership{Group: g.Name, Ordered: true, Place: place + 1})
		}
	}
	return found
}

func (e *Entry) takeListedAddress() {
	e.Host, e.HasAnsibleHost = e.Vars.Get("ansible_host")
	if e.HasAnsibleHost {
		e.setHost(e.Vars.Text("ansible_host"))
		return
	}
	e.setHost(e.Name)
	e.Host = nil
}
