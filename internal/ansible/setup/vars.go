package setup

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/text/hint"
	"github.com/tf-inventory/tf-inventory/internal/text/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// Surroundings returns the connection variables from Ansible's config and from the group_vars and host_vars in dirs. A vault shows none.
func Surroundings(dirs ...string) inventory.Surroundings {
	return varsReader{wants: isConnectionVariable}.surroundings(dirs)
}

// Endpoints is Surroundings for a run that only checks where hosts are. It
// saves the time of parsing the files that cannot set a connection variable.
func Endpoints(dirs ...string) inventory.Surroundings {
	return varsReader{wants: isConnectionVariable, mark: "ansible_"}.surroundings(dirs)
}

// A varsReader reads files of variables.
type varsReader struct {
	wants func(name string) bool
	mark  string // a file without this text is skipped
}

func (r varsReader) surroundings(dirs []string) inventory.Surroundings {
	s := inventory.Surroundings{Groups: map[string]inventory.Map{}, Hosts: map[string]inventory.Map{}, Unreadable: map[string]error{}}
	config := Load()
	s.Defaults = config.connectionDefaults()
	if config.fault != nil {
		s.Unreadable[inventory.All] = config.fault
	}
	for _, dir := range slices.Compact(dirs) {
		r.readDir(filepath.Join(dir, "group_vars"), s.Groups, s.Unreadable)
		r.readDir(filepath.Join(dir, "host_vars"), s.Hosts, s.Unreadable)
	}
	return s
}

func isConnectionVariable(name string) bool { return strings.HasPrefix(name, "ansible_") }

// GroupVariables names the variables of each group that has a file in the group_vars of dirs. A vault shows none.
func GroupVariables(dirs ...string) map[string][]string {
	byGroup := map[string]inventory.Map{}
	for _, dir := range dirs {
		varsReader{wants: func(string) bool { return true }}.readDir(filepath.Join(dir, "group_vars"), byGroup, map[string]error{})
	}
	names := map[string][]string{}
	for group, vars := range byGroup {
		names[group] = nil
		for _, f := range vars {
			names[group] = append(names[group], f.Key)
		}
	}
	return names
}

// extensions are those of a file of variables, in the order in which Ansible tries them.
var extensions = []string{"", ".yml", ".yaml", ".json"}

// readDir reads a directory whose entries are named after groups or hosts. Each takes only the first entry that it has.
func (r varsReader) readDir(dir string, into map[string]inventory.Map, unreadable map[string]error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrPermission) { // most projects have no such directory
		unreadable[inventory.All] = err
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
	for owner, path := range chosen {
		vars := into[owner]
		for _, file := range filesAt(path, nil) {
			found, err := r.readFile(file)
			if err != nil {
				unreadable[owner] = hint.For(yamlfile.In(file, err)).Hint("Ansible reads this file too, so repair it or move it away")
			}
			for _, f := range found {
				vars.Set(f.Key, f.Value)
			}
		}
		into[owner] = vars
	}
}

func isIgnored(name string) bool { return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") }

// filesAt returns a file, or those of a folder at any depth. It follows links, but not back to a folder above.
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
	var files []string
	entries, err := os.ReadDir(path)
	if err != nil {
		return []string{path}
	}
	for _, entry := range entries {
		if !isIgnored(entry.Name()) && slices.Contains(extensions, filepath.Ext(entry.Name())) {
			files = append(files, filesAt(filepath.Join(path, entry.Name()), append(above, info))...)
		}
	}
	return files
}

func (r varsReader) readFile(file string) (inventory.Map, error) {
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
	var vars inventory.Map
	for _, pair := range pairs {
		if !r.wants(pair.Key.Value) {
			continue
		}
		value, err := yamlfile.Value(pair.Value)
		if errors.Is(err, yamlfile.ErrVault) {
			continue
		}
		if err != nil {
			return nil, err
		}
		vars.Set(pair.Key.Value, value)
	}
	return vars, nil
}
