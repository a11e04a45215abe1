// Package setup finds what Ansible is configured with apart from its inventory.
package setup

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/text/decode"
)

// ConfigName is the name of Ansible's config in a working directory.
const ConfigName = "ansible.cfg"

// ConfigFile returns the one config that Ansible reads here, or "".
func ConfigFile() string {
	named := backend.Resolve("", os.Getenv("ANSIBLE_CONFIG"))
	if info, err := os.Stat(named); err == nil && info.IsDir() {
		named = filepath.Join(named, ConfigName)
	}
	for _, path := range []string{named, ConfigName, backend.Resolve("", "~/.ansible.cfg"), "/etc/ansible/ansible.cfg"} {
		if _, err := os.Stat(path); err == nil && (path == named || path != ConfigName || !IgnoresLocalConfig()) {
			return path
		}
	}
	return ""
}

// IgnoresLocalConfig reports whether anyone may write to the working directory.
func IgnoresLocalConfig() bool {
	info, err := os.Stat(".")
	return err == nil && info.Mode().Perm()&0o002 != 0 && filepath.Separator == '/'
}

// Config is Ansible's config in effect.
type Config struct {
	File     string            // empty if there is none
	settings map[string]string // by "section.key"
}

// Load reads the config that Ansible reads here.
func Load() Config {
	file := ConfigFile()
	text, _ := decode.File(file, 1<<20) // without one, Ansible's defaults hold
	return Config{File: file, settings: parseSettings(string(text))}
}

// Value returns a setting such as "defaults.inventory", unless its variable beats it.
func (c Config) Value(variable, setting string) string {
	return cmp.Or(os.Getenv(variable), c.settings[setting])
}

// parseSettings follows Python's ConfigParser: keys lose their case, sections keep it, and an indented line goes on.
func parseSettings(text string) map[string]string {
	values := map[string]string{}
	section, key, keyIndent := "", "", 0
	for raw := range strings.Lines(text) {
		raw, _, _ = strings.Cut(raw, " ;")
		line := strings.TrimSpace(raw)
		indent := len(raw) - len(strings.TrimLeft(raw, " \t"))
		separator := strings.IndexAny(line, "=:")
		switch {
		case line == "" || line[0] == '#' || line[0] == ';':
		case key != "" && indent > keyIndent:
			values[key] += "\n" + line
		case line[0] == '[':
			section, _, _ = strings.Cut(line[1:], "]")
			key = ""
		case separator > 0:
			key = section + "." + strings.ToLower(strings.TrimSpace(line[:separator]))
			keyIndent = indent
			values[key] = line[separator+1:]
		}
	}
	for key, value := range values {
		values[key] = unquote(strings.TrimSpace(value))
	}
	return values
}

func unquote(text string) string {
	last := len(text) - 1
	if last > 0 && text[0] == text[last] && (text[0] == '"' || text[0] == '\'') {
		return text[1:last]
	}
	return text
}

// Inventories returns the sources that Ansible loads without -i.
func (c Config) Inventories() []string {
	return c.paths("ANSIBLE_INVENTORY", "defaults.inventory", ",")
}

// CollectionPaths returns the folders that hold an ansible_collections, in Ansible's order.
func (c Config) CollectionPaths() []string {
	paths := c.paths("ANSIBLE_COLLECTIONS_PATH", "defaults.collections_path", ":")
	paths = append(paths, c.paths("ANSIBLE_COLLECTIONS_PATHS", "defaults.collections_paths", ":")...)
	if len(paths) == 0 {
		paths = []string{filepath.Join(c.Home(), "collections"), "/usr/share/ansible/collections"}
	}
	return append(paths, pythonPackages()...)
}

// pythonPackages returns the folders in which Ansible's own Python may have collections.
func pythonPackages() []string {
	program, err := exec.LookPath("ansible-playbook")
	if err != nil {
		return nil
	}
	program, _ = filepath.EvalSymlinks(program)
	prefix := filepath.Dir(filepath.Dir(program))
	folders, _ := filepath.Glob(filepath.Join(prefix, "lib", "python3*", "*-packages"))
	return folders
}

// paths reads a list of paths. Those of the file start at its folder.
func (c Config) paths(variable, setting, separator string) []string {
	dir := filepath.Dir(c.File)
	if os.Getenv(variable) != "" {
		dir = "."
	}
	var paths []string
	for path := range strings.SplitSeq(c.Value(variable, setting), separator) {
		if path = strings.TrimSpace(path); path != "" {
			paths = append(paths, filepath.Clean(backend.Resolve(dir, os.ExpandEnv(path))))
		}
	}
	return paths
}

// Home returns the folder of the user's own plugins and collections.
func (c Config) Home() string {
	return backend.Resolve("", cmp.Or(c.Value("ANSIBLE_HOME", "defaults.home"), "~/.ansible"))
}

// HasCollection reports whether a collection such as community.general is installed.
func (c Config) HasCollection(name string) bool {
	return slices.ContainsFunc(c.CollectionPaths(), func(root string) bool {
		root = strings.TrimSuffix(root, "ansible_collections")
		_, err := os.Stat(filepath.Join(root, "ansible_collections", strings.ReplaceAll(name, ".", "/")))
		return err == nil
	})
}

const enabledVariable = "ANSIBLE_INVENTORY_ENABLED"

// Enables reports whether Ansible tries any of these inventory plugins, as it does script and auto by default.
func (c Config) Enables(names ...string) bool {
	enabled := cmp.Or(c.Value(enabledVariable, "inventory.enable_plugins"), "script, auto")
	for name := range strings.SplitSeq(enabled, ",") {
		name = strings.TrimPrefix(strings.TrimPrefix(unquote(strings.TrimSpace(name)), "ansible.builtin."), "ansible.legacy.")
		if slices.Contains(names, name) {
			return true
		}
	}
	return false
}

// EnabledIn names the place that lists the inventory plugins.
func (c Config) EnabledIn() string {
	if os.Getenv(enabledVariable) != "" {
		return enabledVariable + ", which stands for enable_plugins"
	}
	return "enable_plugins in " + c.File
}
