// Package setup finds what Ansible is configured with apart from its inventory.
package setup

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/text/decode"
	"github.com/tf-inventory/tf-inventory/internal/text/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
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

// Settings returns a config's values by "section.key".
func Settings(path string) map[string]string {
	values := map[string]string{}
	text, _ := decode.File(path, 1<<20) // without one, Ansible's defaults hold
	section := ""
	for line := range strings.Lines(string(text)) {
		line, _, _ = strings.Cut(line, " ;")
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
			section = strings.Trim(line, "[]")
		} else if at := strings.IndexAny(line, "=:"); at > 0 && line[0] != '#' && line[0] != ';' {
			values[section+"."+strings.TrimSpace(line[:at])] = strings.Trim(line[at+1:], " \t\"'")
		}
	}
	return values
}

// Surroundings returns the connection variables from Ansible's config and from
// the group_vars and host_vars in dirs. It skips what it cannot read, such as a vault.
func Surroundings(dirs ...string) inventory.Surroundings {
	s := inventory.Surroundings{Groups: map[string]inventory.Map{}, Hosts: map[string]inventory.Map{}}
	file := ConfigFile()
	settings := Settings(file)
	for _, d := range [][3]string{
		{"ansible_user", "ANSIBLE_REMOTE_USER", "defaults.remote_user"},
		{"ansible_port", "ANSIBLE_REMOTE_PORT", "defaults.remote_port"},
		{"ansible_private_key_file", "ANSIBLE_PRIVATE_KEY_FILE", "defaults.private_key_file"},
		{"ansible_host_key_checking", "ANSIBLE_HOST_KEY_CHECKING", "defaults.host_key_checking"},
		{"ansible_ssh_common_args", "ANSIBLE_SSH_COMMON_ARGS", "ssh_connection.ssh_common_args"},
		{"ansible_ssh_extra_args", "ANSIBLE_SSH_EXTRA_ARGS", "ssh_connection.ssh_extra_args"},
	} {
		if value := os.Getenv(d[1]); value != "" {
			s.Defaults.Set(d[0], value)
		} else if value = settings[d[2]]; value != "" {
			s.Defaults.Set(d[0], value)
		}
	}
	for _, dir := range slices.Compact(dirs) {
		readVars(filepath.Join(dir, "group_vars"), s.Groups)
		readVars(filepath.Join(dir, "host_vars"), s.Hosts)
	}
	return s
}

// readVars reads a folder whose files and subfolders are named after groups or hosts.
func readVars(dir string, into map[string]inventory.Map) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") || strings.HasSuffix(path, "~") {
			return nil //nolint:nilerr // most projects have no such folder
		}
		owner, _, nested := strings.Cut(path, "/")
		if extension := filepath.Ext(path); slices.Contains([]string{".yml", ".yaml", ".json"}, extension) {
			owner = strings.TrimSuffix(owner, extension)
		} else if nested && extension != "" {
			return nil
		}
		root, err := yamlfile.Read(filepath.Join(dir, path))
		for i := 0; err == nil && i+1 < len(root.Content); i += 2 {
			if value, err := yamlfile.Value(root.Content[i+1]); err == nil && strings.HasPrefix(root.Content[i].Value, "ansible_") {
				vars := into[owner]
				vars.Set(root.Content[i].Value, value)
				into[owner] = vars
			}
		}
		return nil
	})
}
