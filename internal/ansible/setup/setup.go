// Package setup finds what Ansible is configured with apart from its inventory.
package setup

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// ConfigName is the name of Ansible's config in a working directory.
const ConfigName = "ansible.cfg"

// ConfigFile returns the one config that Ansible reads here, or "".
func ConfigFile() string {
	named := files.Resolve("", os.Getenv("ANSIBLE_CONFIG"))
	if info, err := os.Stat(named); err == nil && info.IsDir() {
		named = filepath.Join(named, ConfigName)
	}
	for _, path := range []string{named, ConfigName, files.Resolve("", "~/.ansible.cfg"), "/etc/ansible/ansible.cfg"} {
		if files.Exists(path) && (path == named || path != ConfigName || !IgnoresLocalConfig()) {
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
	err      error             // why the file cannot be read
}

// Load reads the config that Ansible reads here.
func Load() Config {
	file := ConfigFile()
	if file == "" {
		return Config{}
	}
	text, err := yamlfile.ReadText(file)
	if err != nil {
		return Config{File: file, err: fmt.Errorf("%s: %w", file, err)}
	}
	return Config{File: file, settings: parseSettings(string(text))}
}

// Value returns a setting such as "defaults.inventory", unless its variable overrides it.
func (c Config) Value(variable, setting string) string {
	return cmp.Or(os.Getenv(variable), c.settings[setting])
}

// parseSettings follows Python's ConfigParser: keys lose their case, sections keep it, and an indented line goes on.
func parseSettings(text string) map[string]string {
	values := map[string]string{}
	var sections []string
	section, key, keyIndent := "", "", 0
	for raw := range strings.Lines(text) {
		raw = withoutComment(raw)
		line := strings.TrimSpace(raw)
		indent := len(raw) - len(strings.TrimLeft(raw, " \t"))
		separator := strings.IndexAny(line, "=:")
		switch {
		case line == "" || line[0] == '#' || line[0] == ';':
			continue
		case key != "" && indent > keyIndent:
			values[key] += "\n" + line
		case line[0] == '[':
			section, _, _ = strings.Cut(line[1:], "]")
			sections = append(sections, section)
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
	inheritDefaults(values, sections)
	return values
}

// withoutComment cuts a line at a semicolon that follows white space.
func withoutComment(line string) string {
	for i := 1; i < len(line); i++ {
		if line[i] == ';' && (line[i-1] == ' ' || line[i-1] == '\t') {
			return line[:i]
		}
	}
	return line
}

// inheritDefaults gives every section the keys of [DEFAULT] that it lacks.
func inheritDefaults(values map[string]string, sections []string) {
	for setting, value := range maps.Clone(values) {
		key, isDefault := strings.CutPrefix(setting, "DEFAULT.")
		for _, section := range sections {
			if _, isSet := values[section+"."+key]; isDefault && !isSet {
				values[section+"."+key] = value
			}
		}
	}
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

// CollectionPaths returns the directories that hold an ansible_collections, in Ansible's order.
func (c Config) CollectionPaths() []string {
	paths := c.paths("ANSIBLE_COLLECTIONS_PATH", "defaults.collections_path", ":")
	paths = append(paths, c.paths("ANSIBLE_COLLECTIONS_PATHS", "defaults.collections_paths", ":")...)
	if len(paths) == 0 {
		paths = []string{filepath.Join(c.Home(), "collections"), "/usr/share/ansible/collections"}
	}
	return append(paths, pythonPackages()...)
}

// pythonPackages returns the directories in which Ansible's own Python may have collections.
func pythonPackages() []string {
	program, err := exec.LookPath("ansible-playbook")
	if err != nil {
		return nil
	}
	program, _ = filepath.EvalSymlinks(program)
	prefix := filepath.Dir(filepath.Dir(program))
	dirs, _ := filepath.Glob(filepath.Join(prefix, "lib", "python3*", "*-packages"))
	return dirs
}

// paths reads a list of paths.
func (c Config) paths(variable, setting, separator string) []string {
	var paths []string
	for path := range strings.SplitSeq(c.Value(variable, setting), separator) {
		if path = strings.TrimSpace(path); path != "" {
			paths = append(paths, c.resolve(variable, path))
		}
	}
	return paths
}

// resolve expands a path. One of the file starts at the file's directory, and one of a variable here.
func (c Config) resolve(variable, path string) string {
	dir := filepath.Dir(c.File)
	if os.Getenv(variable) != "" {
		dir = "."
	}
	here, _ := os.Getwd()
	path = os.Expand(strings.ReplaceAll(path, "{{CWD}}", here), func(name string) string {
		return cmp.Or(os.Getenv(name), "$"+name)
	})
	return filepath.Clean(files.Resolve(dir, path))
}

// connectionDefaults returns the settings that stand behind connection variables.
func (c Config) connectionDefaults() inventory.Map {
	var vars inventory.Map
	set := func(name, value string) {
		if value != "" {
			vars.Set(name, value)
		}
	}
	set("ansible_user", c.Value("ANSIBLE_REMOTE_USER", "defaults.remote_user"))
	set("ansible_port", c.Value("ANSIBLE_REMOTE_PORT", "defaults.remote_port"))
	if key := c.Value("ANSIBLE_PRIVATE_KEY_FILE", "defaults.private_key_file"); key != "" {
		key, _ = filepath.Abs(c.resolve("ANSIBLE_PRIVATE_KEY_FILE", key))
		set("ansible_private_key_file", key)
	}
	set("ansible_host_key_checking", cmp.Or(
		os.Getenv("ANSIBLE_SSH_HOST_KEY_CHECKING"),
		c.Value("ANSIBLE_HOST_KEY_CHECKING", "ssh_connection.host_key_checking"),
		c.settings["defaults.host_key_checking"],
	))
	set("ansible_ssh_args", c.Value("ANSIBLE_SSH_ARGS", "ssh_connection.ssh_args"))
	set("ansible_ssh_common_args", c.Value("ANSIBLE_SSH_COMMON_ARGS", "ssh_connection.ssh_common_args"))
	set("ansible_ssh_extra_args", c.Value("ANSIBLE_SSH_EXTRA_ARGS", "ssh_connection.ssh_extra_args"))
	return vars
}

// Home returns the directory of the user's own plugins and collections.
func (c Config) Home() string {
	return files.Resolve("", cmp.Or(c.Value("ANSIBLE_HOME", "defaults.home"), "~/.ansible"))
}

// HasCollection reports whether a collection such as community.general is installed.
func (c Config) HasCollection(name string) bool {
	return slices.ContainsFunc(c.CollectionPaths(), func(root string) bool {
		root = strings.TrimSuffix(root, "ansible_collections")
		return files.Exists(filepath.Join(root, "ansible_collections", strings.ReplaceAll(name, ".", "/")))
	})
}

const enabledVariable = "ANSIBLE_INVENTORY_ENABLED"

// EnabledPlugins lists the inventory plugins that Ansible tries, with commas between.
func (c Config) EnabledPlugins() string {
	return cmp.Or(c.Value(enabledVariable, "inventory.enable_plugins"), "host_list,script,auto,yaml,ini,toml")
}

// PluginVariable returns the variable that lists the directories of a kind of plugin, such as callback.
func PluginVariable(kind string) string { return "ANSIBLE_" + strings.ToUpper(kind) + "_PLUGINS" }

// PluginPaths returns those directories.
func (c Config) PluginPaths(kind string) []string {
	if paths := c.paths(PluginVariable(kind), "defaults."+kind+"_plugins", ":"); paths != nil {
		return paths
	}
	return []string{filepath.Join(c.Home(), "plugins", kind), "/usr/share/ansible/plugins/" + kind}
}

// RolePaths returns the directories in which Ansible looks for roles, after the one beside the playbook.
func (c Config) RolePaths() []string {
	if paths := c.paths("ANSIBLE_ROLES_PATH", "defaults.roles_path", ":"); paths != nil {
		return paths
	}
	return []string{filepath.Join(c.Home(), "roles"), "/usr/share/ansible/roles", "/etc/ansible/roles"}
}

// ModulePaths returns the directories of the user's own modules, and of the code that they share.
func (c Config) ModulePaths() []string {
	return slices.Concat(
		c.paths("ANSIBLE_LIBRARY", "defaults.library", ":"),
		c.paths("ANSIBLE_MODULE_UTILS", "defaults.module_utils", ":"),
		c.PluginPaths("modules"),
		c.PluginPaths("module_utils"),
	)
}

// Settings returns those of the file, by "section.key".
func (c Config) Settings() map[string]string { return maps.Clone(c.settings) }

// Enables reports whether Ansible tries any of these inventory plugins, as it does script and auto by default.
func (c Config) Enables(names ...string) bool {
	for name := range strings.SplitSeq(c.EnabledPlugins(), ",") {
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
		return enabledVariable + ", which overrides enable_plugins"
	}
	return "enable_plugins in " + c.File
}
