// Package setup finds what Ansible is configured with apart from its inventory.
package setup

import (
	"cmp"
	"os"
	"path/filepath"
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
	if last > 0 && text[0] == text[last] && strings.Contains(`"'`, text[:1]) {
		return text[1:last]
	}
	return text
}
