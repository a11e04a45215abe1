package setup

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// AnsibleSettings returns the connection variables from Ansible's config and from the group_vars and host_vars in dirs. A vault shows none.
func AnsibleSettings(dirs ...string) inventory.Surroundings { return ansibleSettings(dirs, "") }

// Endpoints is AnsibleSettings for a run that only checks where hosts are. It
// saves the time of parsing the files that cannot set a connection variable.
func Endpoints(dirs ...string) inventory.Surroundings { return ansibleSettings(dirs, connectionPrefix) }

const connectionPrefix = "ansible_"

func ansibleSettings(dirs []string, mark string) inventory.Surroundings {
	s := AnsibleSettingsOf(varsReader{prefix: connectionPrefix, mark: mark}.entries(dirs))
	config := Load()
	s.Defaults = config.connectionDefaults()
	if config.err != nil {
		s.Unreadable[inventory.All] = config.err
	}
	return s
}

// AnsibleSettingsOf returns the variables of some entries, in the order in which Ansible reads them.
func AnsibleSettingsOf(entries []VarsEntry) inventory.Surroundings {
	s := inventory.Surroundings{Groups: map[string]inventory.Map{}, Hosts: map[string]inventory.Map{}, Unreadable: map[string]error{}}
	for _, entry := range entries {
		into := s.Hosts
		if entry.IsOfGroup {
			into = s.Groups
		}
		vars := into[entry.Owner]
		for _, v := range entry.Variables {
			vars.Set(v.Key, v.Value)
		}
		into[entry.Owner] = vars
		if entry.err != nil {
			s.Unreadable[entry.Owner] = entry.err
		}
	}
	return s
}

// A VarsEntry is the file or the directory of one group or host, in group_vars or host_vars.
type VarsEntry struct {
	Path, Owner string
	IsOfGroup   bool
	Variables   []Variable // a vault shows none

	err error
}

// A Variable is one that a file sets.
type Variable struct {
	inventory.Field
	File string
	Line int
}

// VarsEntries reads all of the group_vars and host_vars in dirs.
func VarsEntries(dirs ...string) ([]VarsEntry, error) {
	entries := varsReader{}.entries(dirs)
	for _, entry := range entries {
		if entry.err != nil {
			return nil, entry.err
		}
	}
	return entries, nil
}

// A varsReader reads files of variables.
type varsReader struct {
	prefix string // of the variables that it wants
	mark   string // a file without this text is skipped
}

func (r varsReader) entries(dirs []string) []VarsEntry {
	var entries []VarsEntry
	for i, dir := range dirs {
		if !slices.ContainsFunc(dirs[:i], func(earlier string) bool { return earlier == dir || files.Same(earlier, dir) }) {
			entries = append(entries, r.readDir(filepath.Join(dir, "group_vars"), true)...)
			entries = append(entries, r.readDir(filepath.Join(dir, "host_vars"), false)...)
		}
	}
	return entries
}

// extensions are those of a file of variables, in the order in which Ansible tries them.
var extensions = []string{"", ".yml", ".yaml", ".json"}

// readDir reads a directory whose entries are named after groups or hosts. Each takes only the first entry that it has.
func (r varsReader) readDir(dir string, isOfGroups bool) []VarsEntry {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrPermission) { // most projects have no such directory
		return []VarsEntry{{Path: dir, Owner: inventory.All, IsOfGroup: true, err: err}}
	}
	chosen := map[string]string{}
	for _, extension := range slices.Backward(extensions) {
		for _, entry := range entries {
			owner, fits := strings.CutSuffix(entry.Name(), extension)
			isBare := !slices.Contains(extensions[1:], filepath.Ext(entry.Name()))
			if fits && isBare == (extension == "") && !isIgnored(entry.Name()) {
				chosen[owner] = filepath.Join(dir, entry.Name())
			}
		}
	}
	var found []VarsEntry
	for _, owner := range slices.Sorted(maps.Keys(chosen)) {
		entry := VarsEntry{Path: chosen[owner], Owner: owner, IsOfGroup: isOfGroups}
		for _, file := range filesAt(entry.Path, nil) {
			vars, err := r.readFile(file)
			if err != nil {
				entry.err = hint.For(yamlfile.In(file, err)).Hint("Ansible reads this file too, so repair it or move it away")
			}
			entry.Variables = append(entry.Variables, vars...)
		}
		found = append(found, entry)
	}
	return found
}

func isIgnored(name string) bool { return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") }

// filesAt returns a file, or those of a directory at any depth. It follows links, but not back to a directory above.
func filesAt(path string, above []os.FileInfo) []string {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return []string{path} // reading it reports that
	case err != nil:
		return nil
	case info.Mode().IsRegular():
		return []string{path}
	case !info.IsDir() || slices.ContainsFunc(above, func(dir os.FileInfo) bool { return os.SameFile(dir, info) }):
		return nil
	}
	var paths []string
	entries, err := os.ReadDir(path)
	if err != nil {
		return []string{path}
	}
	for _, entry := range entries {
		if !isIgnored(entry.Name()) && slices.Contains(extensions, filepath.Ext(entry.Name())) {
			paths = append(paths, filesAt(filepath.Join(path, entry.Name()), append(above, info))...)
		}
	}
	return paths
}

func (r varsReader) readFile(file string) ([]Variable, error) {
	text, err := yamlfile.ReadText(file)
	if err != nil || yamlfile.IsVault(text) || !bytes.Contains(text, []byte(r.mark)) {
		return nil, err
	}
	root, err := yamlfile.Parse(text)
	if err != nil {
		return nil, err
	}
	yamlfile.KeepLastKeys(root)
	pairs, err := yamlfile.Pairs(root)
	if err != nil {
		return nil, err
	}
	var vars []Variable
	for _, pair := range pairs {
		if !strings.HasPrefix(pair.Key.Value, r.prefix) {
			continue
		}
		value, err := yamlfile.Value(pair.Value)
		if errors.Is(err, yamlfile.ErrVault) {
			continue
		}
		if err != nil {
			return nil, err
		}
		vars = append(vars, Variable{inventory.Field{Key: pair.Key.Value, Value: value}, file, pair.Key.Line})
	}
	return vars, nil
}
