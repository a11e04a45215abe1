package scan

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/lists"
)

// followRoles finds the roles of a reference. A name that is a template may mean any role.
func (r *reference) followRoles(names []string) {
	s := r.scanner
	names = slices.Concat(names, r.value(query{mode: literalParts}))
	isComputed := slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, unknown) })
	var dirs []string
	if isComputed {
		r.isConditional = true
		dirs = s.allRoles()
	}
	for _, name := range lists.Distinct(names) {
		found := r.findRole(name)
		if found == nil && !isComputed {
			r.found.Volatile = r.where() + " uses the role " + name + ", which was not found"
		}
		dirs = append(dirs, found...)
	}
	for _, dir := range lists.Distinct(dirs) {
		r.sources = append(r.sources, s.readRole(dir))
	}
}

// findRole returns the directories that a name means, from each playbook's directory.
func (r *reference) findRole(name string) []string {
	s := r.scanner
	if name == "" || name == unknown {
		return nil
	}
	var dirs []string
	for _, playbookDir := range s.playbookDirs {
		bases := slices.Concat([]string{filepath.Join(playbookDir, "roles")}, lists.Map(s.Ansible.RolePaths(), relative))
		if r.role != "" {
			bases = append(bases, filepath.Dir(r.role))
		}
		for _, glob := range r.candidatesIn(append(bases, playbookDir, "."), name) {
			if found := lists.Filter(s.disk.matches(glob), s.isRole); found != nil {
				dirs = append(dirs, found...)
				break
			}
		}
	}
	if parts := strings.SplitN(name, ".", 3); len(parts) == 3 {
		return append(dirs, s.rolesOfCollection(parts[0]+"."+parts[1], parts[2])...)
	}
	for collection := range s.namedCollections { // by the keyword "collections"
		dirs = append(dirs, s.rolesOfCollection(collection, name)...)
	}
	return dirs
}

func (s *scanner) isRole(dir string) bool { return s.disk.isDir(dir) && !s.disk.hasPlaybooks(dir) }

func (s *scanner) rolesOfCollection(collection, name string) []string {
	var dirs []string
	for _, dir := range s.findCollection(collection) {
		s.namedCollections[collection] = true
		dirs = append(dirs, s.disk.matches(filepath.Join(dir, "roles", strings.ReplaceAll(name, ".", "/")))...)
	}
	return dirs
}

// allRoles returns the roles in the search path, with those that are nested in a directory of roles.
func (s *scanner) allRoles() []string {
	queue := lists.Map(s.Ansible.RolePaths(), relative)
	for _, dir := range s.playbookDirs {
		queue = append(queue, filepath.Join(dir, "roles"))
	}
	var roles []string
	for depth := 0; depth < 4 && len(queue) > 0; depth++ {
		parents := queue
		queue = nil
		for _, parent := range parents {
			for _, dir := range lists.Filter(s.disk.matches(filepath.Join(parent, unknown)), s.isRole) {
				hasPart := func(part rolePart) bool { return s.disk.isDir(filepath.Join(dir, part.dir)) }
				if slices.ContainsFunc(roleParts, hasPart) {
					roles = append(roles, dir)
				} else {
					queue = append(queue, dir)
				}
			}
		}
	}
	return roles
}

type rolePart struct {
	dir  string
	kind referenceKind
}

var roleParts = []rolePart{
	{"defaults", variablesFile}, {"vars", variablesFile}, {"meta", roleMetadata},
	{"tasks", tasksFile}, {"handlers", tasksFile}, {"templates", templateFile},
}

// readRole reads a role whole, whichever of its files a play uses.
func (s *scanner) readRole(dir string) *source {
	if s.roles[dir] != nil {
		return s.roles[dir]
	}
	role := s.newSource(dir, dir)
	s.roles[dir] = role
	name := "role " + filepath.Base(dir)
	if s.inputs[name] != nil {
		name = "role " + shown(dir)
	}
	role.own.Inputs = []*Input{s.treeInput(name, dir)}
	s.addPluginsBeside(dir) // once a role is loaded, every play has its plugins
	for _, part := range roleParts {
		for _, path := range s.disk.filesIn(filepath.Join(dir, part.dir)) {
			if part.kind == roleMetadata && !strings.HasPrefix(filepath.Base(path), "main") {
				continue
			}
			if src := s.readFile(path, part.kind, dir); src != nil {
				role.parts = append(role.parts, src)
			}
		}
	}
	if before, _, isOfCollection := strings.Cut(filepath.ToSlash(dir), "/roles/"); isOfCollection && strings.Contains(before, "ansible_collections/") {
		s.namedCollections[filepath.Base(filepath.Dir(before))+"."+filepath.Base(before)] = true
	}
	return role
}
