// Package playbook finds the plays that match no host. Ansible skips such a
// play and exits 0, so nothing else tells.
package playbook

import (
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
	// madeAtRunTime holds globs of what add_host and group_by create.
	madeAtRunTime []string
	seen          map[string]bool
}

// Read adds a playbook.
func (b *Book) Read(path string) error {
	absolute, _ := filepath.Abs(path)
	if b.seen[absolute] {
		return nil
	}
	if b.seen == nil {
		b.seen = map[string]bool{}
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
			failures = append(failures, b.follow(filepath.Dir(path), imported.Value))
		} else if hosts := yamlfile.Get(play, "hosts"); hosts != nil {
			b.Plays = append(b.Plays, Play{path, hosts.Line, strings.Join(texts(hosts), ",")})
			b.findMakers(play)
		}
	}
	return errors.Join(failures...)
}

func (b *Book) follow(dir, name string) error {
	name = strings.NewReplacer("{{ playbook_dir }}/", "", "{{playbook_dir}}/", "").Replace(name)
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	// One from a collection, or one chosen by a variable, cannot be followed.
	if _, err := os.Stat(name); err != nil && (inventory.LooksLikeTemplate(name) || !isYAML(name)) {
		return nil
	}
	return b.Read(name)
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
				b.madeAtRunTime = append(b.madeAtRunTime, start)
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
			_ = b.Read(filepath.Join(dir, entry.Name())) // most YAML files are no playbooks
		}
	}
}
