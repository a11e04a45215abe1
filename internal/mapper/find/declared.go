package find

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// This file reads the hosts, groups and variables of the
// ansible/ansible and nbering/ansible providers.

// declaration is what one resource says about a host or a group.
type declaration struct {
	IsGroup   bool
	Name      string
	Related   []string // a host's groups, or a group's children
	Vars      inventory.Map
	Priority  int        // of Vars; the higher wins
	Sensitive [][]string // the paths in Vars that the state marks
}

// defaultPriority is that of variables that name none.
const defaultPriority = 50

// inventoryType is the data source that holds a whole inventory.
const inventoryType = "ansible_inventory"

// ReadsDeclaration reports whether resources of a type declare anything.
func ReadsDeclaration(resourceType string) bool {
	switch resourceType {
	case "ansible_host", "ansible_host_var", "ansible_group", "ansible_group_var", inventoryType:
		return true
	}
	return false
}

// parseDeclaration reads a resource, if it declares a host or a group.
func parseDeclaration(r *tfstate.Resource) (declaration, bool) {
	if r.Data || !ReadsDeclaration(r.Type) || r.Type == inventoryType {
		return declaration{}, false
	}
	d := declaration{
		IsGroup:  r.Type == "ansible_group" || r.Type == "ansible_group_var",
		Name:     cmp.Or(r.Get("name").Text(), r.Get("inventory_hostname").Text(), r.Get("inventory_group_name").Text()),
		Priority: defaultPriority,
	}
	for _, list := range []string{"groups", "children"} {
		for _, name := range r.Get(list).All() {
			if name.Text() != "" {
				d.Related = append(d.Related, name.Text())
			}
		}
	}
	if key := r.Get("key").Text(); key != "" {
		d.Vars, d.Priority = inventory.Map{{Key: key, Value: r.Get("value").Text()}}, defaultPriority+10
	} else {
		d.Vars, _ = jsonvar.Parse(cmp.Or(r.Get("variables").JSON(), r.Get("vars").JSON())).(inventory.Map)
	}
	if priority, err := strconv.Atoi(r.Get("variable_priority").Text()); err == nil {
		d.Priority = priority
	}
	d.Sensitive = marks(r, d.Vars)
	return d, d.Name != ""
}

func marks(r *tfstate.Resource, vars inventory.Map) [][]string {
	var paths [][]string
	for _, marked := range r.Sensitive {
		if len(marked) == 0 || !slices.Contains([]string{"variables", "vars", "value"}, marked[0]) {
			continue
		}
		if len(marked) > 1 {
			paths = append(paths, marked[1:2]) // all of it, as json_vars may change its shape
			continue
		}
		for _, f := range vars {
			paths = append(paths, []string{f.Key})
		}
	}
	return paths
}

const playbookType = "ansible_playbook"

// ReadsOfPlaybook reports whether PlaybookTarget needs an attribute. The others hold secrets.
func ReadsOfPlaybook(resourceType, attribute string) bool {
	return resourceType == playbookType && (attribute == "name" || attribute == "groups")
}

// playbookTarget returns the host that a playbook resource runs on, and the groups that it puts it in.
func playbookTarget(r *tfstate.Resource) (host string, groups []string) {
	isHidden := func(marked []string) bool { return len(marked) > 0 && marked[0] == "groups" }
	if r.Type != playbookType || r.Data || slices.ContainsFunc(r.Sensitive, isHidden) {
		return "", nil
	}
	for _, name := range r.Get("groups").All() {
		groups = append(groups, name.Text())
	}
	return r.Get("name").Text(), groups
}
