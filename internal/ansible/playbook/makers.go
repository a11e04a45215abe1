package playbook

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A scope is where a list of tasks comes from.
type scope struct {
	playbookDir, file string
	inRole            bool
}

// findMakers notes the hosts and groups that tasks make while they run, in any file or role that n brings in.
func (b *Book) findMakers(at scope, n *yaml.Node) error {
	b.unions = append(b.unions, unionsOf(n)...)
	if args := yamlfile.Get(n, spellings("add_host", "group_by")...); args != nil {
		b.noteMade(args, at.inRole)
	}
	var failures []error
	for _, file := range includedFiles(at, n) {
		failures = append(failures, b.readTasks(scope{at.playbookDir, file, at.inRole}))
	}
	for _, file := range b.roleFiles(at.playbookDir, n) {
		failures = append(failures, b.readTasks(scope{at.playbookDir, file, true}))
	}
	for _, child := range n.Content {
		if child.Kind != yaml.ScalarNode {
			failures = append(failures, b.findMakers(at, child))
		}
	}
	return errors.Join(failures...)
}

func (b *Book) readTasks(at scope) error {
	if b.seen[at.file] {
		return nil
	}
	b.seen[at.file] = true
	text, err := yamlfile.ReadText(at.file)
	if errors.Is(err, fs.ErrNotExist) || yamlfile.IsVault(text) { // it lies elsewhere, or a variable chooses it
		return nil
	}
	var tasks *yaml.Node
	if err == nil {
		tasks, err = yamlfile.Parse(text)
	}
	if err != nil {
		return yamlfile.In(at.file, err)
	}
	return b.findMakers(at, tasks)
}

// includedFiles returns the places of the file that a task imports or includes.
func includedFiles(at scope, task *yaml.Node) []string {
	args := yamlfile.Get(task, spellings("import_tasks", "include_tasks")...)
	if args == nil {
		return nil
	}
	name := withoutPlaybookDir(cmp.Or(yamlfile.Get(args, "file"), args).Value)
	if !isYAML(name) {
		return nil
	}
	if filepath.IsAbs(name) {
		return []string{name}
	}
	return []string{filepath.Join(filepath.Dir(at.file), name), filepath.Join(at.playbookDir, name)}
}

// roleFiles returns the places of the tasks and the dependencies of the roles that a play, a task or a role names.
func (b *Book) roleFiles(playbookDir string, n *yaml.Node) []string {
	var files []string
	for _, role := range yamlfile.Items(yamlfile.Get(n, append(spellings("import_role", "include_role"), "roles", "dependencies")...)) {
		name := cmp.Or(yamlfile.Get(role, "role", "name"), role).Value
		tasks := "main"
		if from := yamlfile.Get(role, "tasks_from"); from != nil {
			tasks = strings.TrimSuffix(from.Value, filepath.Ext(from.Value))
		}
		homes := []string{filepath.Join(playbookDir, "roles"), filepath.Join(playbookDir, "..", "roles"), "roles", playbookDir}
		for _, home := range append(homes, b.RolePaths...) {
			dir := filepath.Join(home, name)
			if _, err := os.Stat(dir); err != nil {
				continue
			}
			for _, file := range []string{"tasks/" + tasks + ".yml", "tasks/" + tasks + ".yaml", "meta/main.yml"} {
				files = append(files, filepath.Join(dir, file))
			}
		}
	}
	return files
}

// noteMade reads the arguments of add_host or group_by.
func (b *Book) noteMade(args *yaml.Node, inRole bool) {
	for _, key := range []string{"key", "group", "groups", "groupname", "name", "host", "hostname"} {
		names := texts(yamlfile.Get(args, key))
		if _, rest, found := strings.Cut(" "+args.Value, " "+key+"="); found { // the form key=value
			names = strings.Fields(rest + " -")[:1]
		}
		for name := range strings.SplitSeq(strings.Join(names, ","), ",") {
			start, _, isTemplated := strings.Cut(strings.Trim(name, ` "'`), "{")
			// A role's group that may have any name would excuse every play of every project that uses the role.
			mayBeAny := key == "key" && !inRole
			if isTemplated && (start != "" || mayBeAny) {
				start += "*"
			}
			b.madeAtRunTime[start] = true
		}
	}
}

// unionsOf knows one form: a loop over a map of lists in the task's vars, by whose keys it groups.
func unionsOf(task *yaml.Node) []*inventory.Group {
	args, vars := yamlfile.Get(task, spellings("group_by")...), yamlfile.Get(task, "vars")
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
