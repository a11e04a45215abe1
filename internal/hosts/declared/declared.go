// Package declared reads the hosts, groups and variables of the
// ansible/ansible and nbering/ansible providers.
package declared

import (
	"cmp"
	"strconv"

	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Declaration is what one resource says about a host or a group.
type Declaration struct {
	IsGroup  bool
	Name     string
	Related  []string // a host's groups, or a group's children
	Vars     inventory.Map
	Priority int // of Vars; the higher wins
}

// DefaultPriority is that of variables that name none.
const DefaultPriority = 50

// InventoryType is the data source that holds a whole inventory.
const InventoryType = "ansible_inventory"

// Reads reports whether resources of a type declare anything.
func Reads(resourceType string) bool {
	switch resourceType {
	case "ansible_host", "ansible_host_var", "ansible_group", "ansible_group_var", InventoryType:
		return true
	}
	return false
}

// Parse reads a resource, if it declares a host or a group.
func Parse(r *tfstate.Resource) (Declaration, bool) {
	if r.Data || !Reads(r.Type) || r.Type == InventoryType {
		return Declaration{}, false
	}
	d := Declaration{
		IsGroup:  r.Type == "ansible_group" || r.Type == "ansible_group_var",
		Name:     cmp.Or(r.Get("name").Text(), r.Get("inventory_hostname").Text(), r.Get("inventory_group_name").Text()),
		Priority: DefaultPriority,
	}
	for _, list := range []string{"groups", "children"} {
		for _, name := range r.Get(list).All() {
			if name.Text() != "" {
				d.Related = append(d.Related, name.Text())
			}
		}
	}
	if key := r.Get("key").Text(); key != "" {
		d.Vars, d.Priority = inventory.Map{{Key: key, Value: r.Get("value").Text()}}, DefaultPriority+10
	} else {
		d.Vars, _ = inventory.ParseValue(cmp.Or(r.Get("variables").JSON(), r.Get("vars").JSON())).(inventory.Map)
	}
	if priority, err := strconv.Atoi(r.Get("variable_priority").Text()); err == nil {
		d.Priority = priority
	}
	return d, d.Name != ""
}
