package playbook

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tf-inventory/tf-inventory/internal/text/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// findUnions reads a play's roles for groups that group_by makes of other groups, as Kubespray does k8s_cluster.
func (b *Book) findUnions(dir string, play *yaml.Node) {
	roles := yamlfile.Get(play, "roles")
	if roles == nil {
		return
	}
	for _, role := range yamlfile.Items(roles) {
		name := cmp.Or(yamlfile.Get(role, "role", "name"), role).Value
		for _, home := range []string{dir, filepath.Join(dir, ".."), "."} {
			path := filepath.Join(home, "roles", name, "tasks", "main.yml")
			if b.seen[path] {
				continue
			}
			b.seen[path] = true
			tasks, err := yamlfile.Read(path)
			if err != nil { // the role lies elsewhere
				continue
			}
			for _, task := range tasks.Content {
				b.unions = append(b.unions, unionsOf(task)...)
			}
		}
	}
}

// unionsOf knows one form: a loop over a map of lists in the task's vars, by whose keys it groups.
func unionsOf(task *yaml.Node) []*inventory.Group {
	args, vars := yamlfile.Get(task, "group_by", "ansible.builtin.group_by"), yamlfile.Get(task, "vars")
	if args == nil || vars == nil || !slices.ContainsFunc(args.Content, func(n *yaml.Node) bool { return strings.Contains(n.Value, "item.key") }) {
		return nil
	}
	var unions []*inventory.Group
	variables, _ := yamlfile.Pairs(vars)
	for _, variable := range variables {
		lists, _ := yamlfile.Pairs(variable.Value)
		for _, list := range lists {
			unions = append(unions, &inventory.Group{Name: list.Key.Value, Children: texts(list.Value)})
		}
	}
	return unions
}

// withUnions returns inv as later plays see it.
func (b *Book) withUnions(inv *inventory.Inventory) *inventory.Inventory {
	if len(b.unions) == 0 {
		return inv
	}
	whole := &inventory.Inventory{Hosts: inv.Hosts, Groups: slices.Clone(inv.Groups)}
	for _, union := range b.unions {
		view := inventory.NewView(whole, inventory.Surroundings{})
		made := &inventory.Group{Name: union.Name}
		for _, name := range append([]string{union.Name}, union.Children...) {
			made.Hosts = append(made.Hosts, view.Members(name)...)
		}
		others := slices.DeleteFunc(slices.Clone(whole.Groups), func(g *inventory.Group) bool { return g.Name == made.Name })
		whole = &inventory.Inventory{Hosts: inv.Hosts, Groups: append(others, made)}
	}
	return whole
}
