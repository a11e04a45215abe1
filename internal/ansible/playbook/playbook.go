// Package playbook finds the plays that match no host. Ansible skips such a
// play and exits 0, so nothing else tells.
//
// A Book is the plays of some playbooks, with their imports and the groups that their tasks make. Its Misses
// are those whose host pattern matches nothing. A pattern with a template may match anything, so it never misses.
package playbook

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// Book is the plays of some playbooks, those that they import included.
type Book struct {
	Plays   []Play
	Imports []Import
	Files   []string // the playbooks that ReadAll found
	// Unreadable has an error for each file that ReadAll took for a playbook, and could not read.
	Unreadable []error
	// Collections are the directories in which to look for a playbook of a collection.
	Collections []string
	RolePaths   []string // besides the directories called roles

	// madeAtRunTime holds the names that add_host and group_by create, or their starts and a *.
	madeAtRunTime map[string]bool
	unions        []*inventory.Group // that roles make of other groups
	seen          map[string]bool
	importers     map[string]bool // whose plays may have been read before

	hasUnknownImport bool
}

// ReadBook reads playbooks that the user named.
func ReadBook(ansible setup.Config, paths []string) (*Book, error) {
	b := &Book{Files: paths, Collections: ansible.CollectionPaths(), RolePaths: ansible.RolePaths()}
	for _, path := range paths {
		err := b.Read(path)
		if errors.Is(err, fs.ErrNotExist) && !files.Exists(path) {
			err = hint.For(err).Hint("name the playbook by the path that you give to ansible-playbook")
		}
		if err != nil {
			return nil, err
		}
	}
	if len(b.Plays) == 0 && len(paths) > 0 && !b.hasUnknownImport {
		return nil, hint.Errorf("%s: no play was found", strings.Join(paths, ", ")).Hint("name the playbook that has the hosts lines")
	}
	return b, nil
}

// Dirs returns the directories of the playbooks, whose group_vars Ansible reads too.
func (b *Book) Dirs() []string { return lists.Distinct(lists.Map(b.Files, filepath.Dir)) }

// IsWhole reports whether every play is known, as no variable chooses a playbook to import.
func (b *Book) IsWhole() bool { return !b.hasUnknownImport }

// Read adds a playbook.
func (b *Book) Read(path string) error {
	if !files.Exists(path) && isOfCollection(path) {
		path = cmp.Or(b.inCollection(".", path), path)
	}
	absolute, _ := filepath.Abs(path)
	if b.seen[absolute] {
		return nil
	}
	if b.seen == nil {
		b.seen = map[string]bool{}
		b.importers = map[string]bool{}
		b.madeAtRunTime = map[string]bool{}
	}
	b.seen[absolute] = true
	root, err := yamlfile.Read(path)
	if err == nil && root.Kind != yaml.SequenceNode {
		err = errors.New("a playbook is a list of plays")
	}
	if err != nil {
		return yamlfile.In(path, err)
	}
	var failures []error
	for _, play := range root.Content {
		failures = append(failures, b.add(path, play))
	}
	return errors.Join(failures...)
}

func (b *Book) add(path string, play *yaml.Node) error {
	imported := yamlfile.Get(play, spellings("import_playbook")...)
	if imported != nil {
		absolute, _ := filepath.Abs(path)
		b.importers[absolute] = true
		b.Imports = append(b.Imports, Import{path, play, imported})
		return b.follow(path, imported.Value)
	}
	hosts := yamlfile.Get(play, "hosts")
	patterns := texts(hosts)
	var terms []string
	for _, pattern := range patterns {
		terms = append(terms, Terms(pattern)...)
	}
	if len(terms) == 0 {
		return yamlfile.In(path, yamlfile.Errorf(play, "this play has no hosts line, so Ansible refuses the playbook"))
	}
	b.Plays = append(b.Plays, Play{File: path, Line: hosts.Line, Pattern: strings.Join(patterns, ","), Terms: terms, Node: play})
	return b.findMakers(scope{playbookDir: filepath.Dir(path), file: path}, play)
}

// spellings returns the names by which a task can call one of Ansible's own modules.
func spellings(modules ...string) []string {
	var names []string
	for _, module := range modules {
		names = append(names, module, "ansible.builtin."+module, "ansible.legacy."+module)
	}
	return names
}

func (b *Book) follow(importer, name string) error {
	dir := filepath.Dir(importer)
	name = withoutPlaybookDir(name)
	path := name
	if !filepath.IsAbs(name) {
		path = filepath.Join(dir, name)
	}
	exists := files.Exists(path)
	switch {
	case !exists && jsonvar.LooksLikeTemplate(name): // a variable chooses it
		b.hasUnknownImport = true
		return nil
	case exists || !isOfCollection(name):
		return b.Read(path)
	}
	path = b.inCollection(dir, name)
	if path == "" {
		return hint.Errorf("%s imports %s, which no installed collection has", importer, name).Hint("install it with ansible-galaxy, or set collections_path")
	}
	return b.Read(path)
}

func withoutPlaybookDir(name string) string {
	return strings.NewReplacer("{{ playbook_dir }}/", "", "{{playbook_dir}}/", "").Replace(name)
}

func isOfCollection(name string) bool {
	return strings.Count(strings.TrimSuffix(name, ".yml"), ".") >= 2 && !strings.Contains(name, "/") && !strings.HasSuffix(name, ".yaml")
}

// inCollection returns the file of NAMESPACE.COLLECTION.PLAYBOOK, or "".
func (b *Book) inCollection(dir, name string) string {
	parts := strings.Split(strings.TrimSuffix(name, ".yml"), ".")
	below := filepath.Join(parts[0], parts[1], "playbooks", filepath.Join(parts[2:]...))
	for _, root := range append([]string{filepath.Join(dir, "collections")}, b.Collections...) {
		if filepath.Base(root) != "ansible_collections" {
			root = filepath.Join(root, "ansible_collections")
		}
		for _, extension := range []string{".yml", ".yaml"} {
			path := filepath.Join(root, below+extension)
			if files.Exists(path) {
				return path
			}
		}
	}
	return ""
}

func isYAML(name string) bool { return filepath.Ext(name) == ".yml" || filepath.Ext(name) == ".yaml" }

func texts(n *yaml.Node) []string {
	var list []string
	for _, item := range yamlfile.Items(n) {
		list = append(list, item.Value)
	}
	return list
}

// ReadAll adds the playbooks in dirs, and passes over every other file.
func (b *Book) ReadAll(dirs []string) {
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if isYAML(entry.Name()) && entry.Type().IsRegular() {
				b.readIfPlaybook(filepath.Join(dir, entry.Name()))
			}
		}
	}
}

// ReadMatching adds the playbooks that a glob matches.
func (b *Book) ReadMatching(glob string) {
	paths, _ := filepath.Glob(glob)
	for _, path := range lists.Filter(paths, files.IsRegular) {
		b.readIfPlaybook(path)
	}
}

var listStart = words.LazyRegexp(`\A(?:\s|[#%].*\n|---)*(?:-\s|\[)`)

var playLine = words.LazyRegexp(`(?m)^ {0,2}[- ] hosts:[ \t]+\S`)

func (b *Book) readIfPlaybook(path string) {
	text, _ := yamlfile.ReadText(path)
	if !listStart().Match(text) { // spares the parsing of large inventories and files of variables
		return
	}
	before := len(b.Plays)
	err := b.Read(path)
	absolute, _ := filepath.Abs(path)
	if len(b.Plays) > before || b.importers[absolute] {
		b.Files = append(b.Files, path)
		return
	}
	if errors.Is(err, yamlfile.ErrSyntax) && playLine().Match(text) {
		b.Unreadable = append(b.Unreadable, err)
	}
}
