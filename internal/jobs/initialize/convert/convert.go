// Package convert turns the file of another inventory plugin into the keys of a config.
package convert

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/compat/cloudplugin"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A File configures a plugin that can be converted.
type File struct {
	Path   string
	plugin *cloudplugin.Plugin // nil for HashiCorp's
	root   *yaml.Node
}

// Open returns nil if path is not the file of such a plugin.
func Open(path string) *File {
	root, err := yamlfile.Read(path)
	if err != nil {
		return nil
	}
	name := yamlfile.Get(root, "plugin")
	if name == nil {
		return nil
	}
	plugin := cloudplugin.Find(name.Value)
	if plugin == nil && name.Value != config.HCPPluginName {
		return nil
	}
	yamlfile.KeepLastKeys(root) // as Ansible does
	return &File{Path: path, plugin: plugin, root: root}
}

// IsCloud reports whether the plugin is a cloud's. Such a file is a config as it is, and names no state.
func (f *File) IsCloud() bool { return f.plugin != nil }

// Convert adds the file's keys to a config, and returns notes on what it left out. A pinned key stays as it is.
// The comments are left out, as they often hold old credentials.
func (f *File) Convert(document *config.Document) (notes []string, err error) {
	pairs, err := yamlfile.Pairs(f.root)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Path, err)
	}
	w := &writer{Document: document}
	if f.IsCloud() {
		err = convertCloud(w, f.plugin, pairs)
	} else {
		err = convertHCP(w, pairs)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Path, err)
	}
	return w.notes, nil
}

func convertCloud(w *writer, plugin *cloudplugin.Plugin, pairs []yamlfile.Pair) error {
	w.set("compat", plugin.Name)
	has := func(key string) bool {
		return slices.ContainsFunc(pairs, func(pair yamlfile.Pair) bool { return pair.Key.Value == key })
	}
	if plugin.Name == "azure_rm" && !has("plain_host_names") && !has("hostnames") {
		w.note("A default name ends in a hash of the machine's id, whose letter case may differ between Azure's list and the state. " +
			`Compare "ansible-inventory --graph" with each file after -i, and if the names differ, use "rename" or "plain_host_names"`)
	}
	var unused []string
	for _, pair := range pairs {
		key := pair.Key.Value
		switch {
		case key == "plugin":
			continue
		case plugin.Ignores(key, has):
			w.note("%s: left out, as %s ignores it", key, plugin.Name)
		case slices.Contains(plugin.UnusedKeys(), key):
			unused = append(unused, key)
		case config.FindKey(key) != nil || slices.Contains(plugin.Keys(), key):
			if err := w.copy(key, pair.Value); err != nil {
				return err
			}
		default:
			w.note("%s: left out, as %s has no such key and ignores it", key, plugin.Name)
		}
	}
	w.noteUnused(unused)
	return nil
}

type writer struct {
	*config.Document
	notes []string
}

func (w *writer) note(format string, args ...any) {
	w.notes = append(w.notes, fmt.Sprintf(format, args...))
}

func (w *writer) noteUnused(keys []string) {
	if len(keys) > 0 {
		w.note("%s: left out, as no credential, endpoint or cache is copied", strings.Join(keys, ", "))
	}
}

// copy leaves out the variables that are secrets themselves, and those that the plugin never set.
func (w *writer) copy(key string, n *yaml.Node) error {
	value, err := yamlfile.Value(n)
	if err != nil {
		return err
	}
	variables, isMap := value.(inventory.Map)
	if isMap && slices.Contains([]string{"compose", "hostvar_expressions", "vars"}, key) {
		value = slices.DeleteFunc(variables, func(f inventory.Field) bool { return !w.keeps(key, f) })
	}
	w.set(key, value)
	return nil
}

func (w *writer) keeps(key string, f inventory.Field) bool {
	if holdsSecret(f) {
		w.note("%s.%s: left out, as it looks like a secret. Put it in group_vars/, encrypted with ansible-vault", key, f.Key)
		return false
	}
	_, err := expr.Compile(jsonvar.Text(f.Value))
	if key != "vars" && err != nil && !errors.Is(err, expr.ErrUnsupported) {
		w.note(`%s.%s: left out, as it is not an expression, so the plugin did not set it either. Put plain text in "vars"`, key, f.Key)
		return false
	}
	return true
}

// holdsSecret looks at the text of an expression. A bare word counts, as people forget the inner quotes.
func holdsSecret(f inventory.Field) bool {
	source := strings.TrimSpace(jsonvar.Text(f.Value))
	if source == "" {
		return secret.Variable(f.Key, f.Value)
	}
	return secret.Variable(f.Key, strings.Trim(source, `'"`))
}

// set gives each entry of a map a line of its own.
func (w *writer) set(key string, value any) {
	fields, _ := value.(inventory.Map)
	if len(fields) == 0 {
		w.Set(key, value, "")
	}
	for _, f := range fields {
		w.Add(key, config.Entry{Key: f.Key, Value: f.Value})
	}
}
