// Package playbook finds the plays that match no host. Ansible skips such a
// play and exits 0, so nothing else tells.
package playbook

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tf-inventory/tf-inventory/internal/text/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// Play is a play's place and its hosts line.
type Play struct {
	File    string
	Line    int
	Pattern string
}

func (p Play) String() string { return fmt.Sprintf("%s:%d: hosts: %s", p.File, p.Line, p.Pattern) }

// Book is the plays of some playbooks, those that they import included.
type Book struct {
	Plays []Play
	Files []string // the playbooks that ReadAll found
	// Collections are the folders in which to look for a playbook of a collection.
	Collections []string

	// madeAtRunTime holds the names that add_host and group_by create, or their starts and a *.
	madeAtRunTime map[string]bool
	unions        []*inventory.Group // that roles make of other groups
	seen          map[string]bool
	importers     map[string]bool // whose plays may have been read before
}

// Read adds a playbook.
func (b *Book) Read(path string) error {
	if _, missing := os.Stat(path); missing != nil && isOfCollection(path) {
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
		return fmt.Errorf("%s: %w", path, err)
	}
	var failures []error
	for _, play := range root.Content {
		if imported := yamlfile.Get(play, "import_playbook", "ansible.builtin.import_playbook"); imported != nil {
			b.importers[absolute] = true
			failures = append(failures, b.follow(path, imported.Value))
		} else if hosts := yamlfile.Get(play, "hosts"); hosts != nil {
			b.Plays = append(b.Plays, Play{path, hosts.Line, strings.Join(texts(hosts), ",")})
			b.findMakers(play)
			b.findUnions(filepath.Dir(path), play)
		}
	}
	return errors.Join(failures...)
}

func (b *Book) follow(importer, name string) error {
	dir := filepath.Dir(importer)
	name = strings.NewReplacer("{{ playbook_dir }}/", "", "{{playbook_dir}}/", "").Replace(name)
	path := name
	if !filepath.IsAbs(name) {
		path = filepath.Join(dir, name)
	}
	_, missing := os.Stat(path)
	switch {
	case missing != nil && inventory.LooksLikeTemplate(name): // a variable chooses it
		return nil
	case missing == nil || !isOfCollection(name):
		return b.Read(path)
	}
	path = b.inCollection(dir, name)
	if path == "" {
		return fmt.Errorf("%s imports %s, which no installed collection has; install it with ansible-galaxy, or set collections_path", importer, name)
	}
	return b.Read(path)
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
			if _, err := os.Stat(path); err == nil {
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

func (b *Book) findMakers(n *yaml.Node) {
	if args := yamlfile.Get(n, "add_host", "ansible.builtin.add_host", "group_by", "ansible.builtin.group_by"); args != nil {
		for _, key := range []string{"key", "group", "groups", "groupname", "name", "host", "hostname"} {
			names := texts(yamlfile.Get(args, key))
			if _, rest, found := strings.Cut(" "+args.Value, " "+key+"="); found { // the form key=value
				names = strings.Fields(rest + " -")[:1]
			}
			for name := range strings.SplitSeq(strings.Join(names, ","), ",") {
				start, _, templated := strings.Cut(strings.Trim(name, ` "'`), "{")
				if templated && (start != "" || key == "key") {
					start += "*"
				}
				b.madeAtRunTime[start] = true
			}
		}
	}
	for _, child := range n.Content {
		b.findMakers(child)
	}
}

// ReadAll adds the playbooks in dirs, and passes over every other file.
func (b *Book) ReadAll(dirs []string) {
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		for _, entry := range slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !isYAML(e.Name()) || !e.Type().IsRegular() }) {
			path := filepath.Join(dir, entry.Name())
			before := len(b.Plays)
			_ = b.Read(path) // most YAML files are no playbooks
			absolute, _ := filepath.Abs(path)
			if len(b.Plays) > before || b.importers[absolute] {
				b.Files = append(b.Files, path)
			}
		}
	}
}
