// Package project finds the Ansible side of the project that the working directory belongs to:
// its playbooks, its old inventories, and what would keep its plays from running on a config.
package project

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/decode"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
)

// A Project is the directories that belong with the working directory, and their plays.
type Project struct {
	Ansible setup.Config
	Book    playbook.Book
	dirs    []string
}

// Find looks in the working directory and below it. Only if that has no playbook does it look next door.
func Find() *Project {
	p := &Project{Ansible: setup.Load(), dirs: below(".")}
	p.Book.Collections = p.Ansible.CollectionPaths()
	p.Book.RolePaths = p.Ansible.RolePaths()
	p.Book.ReadAll(p.dirs)
	if len(p.Book.Plays) == 0 && !files.Exists(".git") {
		neighbours := nextDoor()
		p.dirs = append(p.dirs, neighbours...)
		p.Book.ReadAll(neighbours)
	}
	return p
}

// AddBelow adds the playbooks in and below a directory, which may lie too deep for Find.
func (p *Project) AddBelow(dir string) {
	if dir != "" && filepath.IsLocal(dir) {
		unread := lists.Without(below(filepath.Clean(dir)), p.dirs)
		p.dirs = append(p.dirs, unread...)
		p.Book.ReadAll(unread)
	}
}

const deepest = 3

// below returns dir and its directories, less those that hold other people's files or tests.
func below(dir string) []string {
	dirs := []string{dir}
	parents := []string{dir}
	for range deepest {
		var children []string
		for _, parent := range parents {
			entries, _ := os.ReadDir(parent)
			for _, entry := range entries {
				if entry.IsDir() && !isForeign(entry.Name()) {
					children = append(children, filepath.Join(parent, entry.Name()))
				}
			}
		}
		dirs = append(dirs, children...)
		parents = children
	}
	return dirs
}

func isForeign(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains([]string{
		"node_modules", "vendor", "venv", "roles", "collections", "ansible_collections", "terraform.tfstate.d",
		"group_vars", "host_vars", "molecule", "test", "tests", "examples", "sample", "contrib", "templates",
	}, name)
}

// nextDoor returns the Ansible half of a project whose Terraform half is the working directory.
func nextDoor() []string {
	var dirs []string
	if files.Exists("../.git") || files.Exists("../"+setup.ConfigName) || isNamedFor(files.Absolute("."), "terraform", "tofu", "infra", "tf") {
		dirs = append(dirs, "..")
	}
	entries, _ := os.ReadDir("..")
	for _, entry := range entries {
		dir := filepath.Join("..", entry.Name())
		isForAnsible := isNamedFor(dir, "ansible", "playbook", "provision", "config", "inventor")
		if !entry.IsDir() || !isForAnsible || files.Exists(filepath.Join(dir, ".git")) || files.Same(dir, ".") {
			continue
		}
		tree := below(dir)
		if !slices.ContainsFunc(tree, workdir.HasState) { // with a state of its own, it is another project
			dirs = append(dirs, tree...)
		}
	}
	return dirs
}

func isNamedFor(path string, starts ...string) bool {
	name := strings.ToLower(filepath.Base(path))
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(name, start) })
}

// Playbook returns the one that is safe to suggest, or "". Any other may tear things down.
func (p *Project) Playbook() string {
	if len(p.Book.Files) == 1 {
		return p.Book.Files[0]
	}
	usual := []string{"site", "main", "playbook"}
	rank := func(file string) int {
		return slices.Index(usual, strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)))
	}
	candidates := slices.DeleteFunc(slices.Clone(p.Book.Files), func(file string) bool { return rank(file) < 0 })
	if len(candidates) == 0 {
		return ""
	}
	return slices.MinFunc(candidates, func(a, b string) int {
		return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), rank(a)-rank(b))
	})
}

// OldInventories returns the static or convertible inventories that Ansible's config names, or else those of the project.
func (p *Project) OldInventories(isConvertible func(path string) bool) []string {
	named := slices.DeleteFunc(p.Ansible.Inventories(), func(path string) bool { return !hasHosts(path) && !isConvertible(path) })
	if len(named) > 0 {
		return named
	}
	var found []string
	for _, dir := range p.dirs {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			if !entry.Type().IsRegular() {
				continue
			}
			if (looksLikeInventory(path) && hasHosts(path)) || (IsPluginFile(path) && isConvertible(path)) {
				found = append(found, path)
			}
		}
	}
	return found
}

func looksLikeInventory(path string) bool {
	name := filepath.Base(path)
	isNamedSo := static.IsNamedLike(name) || static.IsNamedLike(filepath.Base(filepath.Dir(path)))
	if !isNamedSo || !slices.Contains([]string{"", ".ini", ".yml", ".yaml", ".cfg", ".txt"}, filepath.Ext(name)) || name == setup.ConfigName {
		return false
	}
	text, err := decode.File(path, 1<<24)
	return err == nil && static.LooksLike(text)
}

func hasHosts(path string) bool {
	inv, err := static.Load(path)
	return err == nil && len(inv.Hosts) > 0
}
