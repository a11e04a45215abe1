package static

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/decode"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

const maxFile = 64 << 20

// ErrProgram is the error of a file that Ansible would run.
var ErrProgram = hint.Errorf("it is a program, which is never run here").Hint("save its hosts as a static inventory first")

// Loaded is an inventory, with what its reader should know of its files.
type Loaded struct {
	*inventory.Inventory
	Files   []string
	Skipped []string // the programs and the plugins' files of a directory
	Retyped []string // the variables that have a date, or a key that is not text, which JSON turns into text
}

// Load reads a file, or the static inventories of a directory.
func Load(path string) (Loaded, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Loaded{}, yamlfile.In(path, errors.Unwrap(err))
	}
	candidates := []string{path}
	if info.IsDir() {
		candidates = FilesIn(path)
	}
	var r Reader
	var loaded Loaded
	for _, file := range candidates {
		err := r.AddFile(file)
		isOtherKind := errors.Is(err, ErrPlugin) || errors.Is(err, ErrProgram)
		switch {
		case isOtherKind && info.IsDir():
			loaded.Skipped = append(loaded.Skipped, file)
		case err != nil:
			return Loaded{}, yamlfile.In(file, err)
		default:
			loaded.Files = append(loaded.Files, file)
		}
	}
	loaded.Inventory = r.Inventory()
	loaded.Retyped = r.Retyped()
	return loaded, nil
}

// AddFile is Add for a file.
func (r *Reader) AddFile(path string) error {
	text, err := decode.File(path, maxFile)
	switch {
	case err != nil:
		return err
	case len(text) > 1 && bytes.IndexByte(text[:2], 0) >= 0:
		return hint.Errorf("it is UTF-32, or UTF-16 without a byte order mark").Hint("save it as UTF-8")
	case bytes.HasPrefix(text, []byte("#!")) || bytes.IndexByte(text, 0) >= 0:
		return ErrProgram
	case yamlfile.IsVault(text):
		return hint.Errorf("it is encrypted").Hint("decrypt a copy with ansible-vault, and name that")
	}
	if filepath.Ext(path) == ".toml" {
		return hint.Errorf("TOML inventories are not supported").Hint("convert it with ansible-inventory --list --yaml --export")
	}
	return r.Add(text)
}

var ignoredEndings = []string{".pyc", ".pyo", ".swp", ".bak", "~", ".rpm", ".md", ".txt", ".rst", ".orig", ".cfg", ".retry"}

// FilesIn lists what the newest Ansible loads from a directory, in its order.
func FilesIn(dir string) []string {
	var files []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(dir, entry.Name())
		hasIgnoredEnding := slices.ContainsFunc(ignoredEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
		info, err := os.Stat(path)
		holdsVars := name == "group_vars" || name == "host_vars" || name == "vars_plugins"
		if err != nil || name[0] == '.' || hasIgnoredEnding || holdsVars {
			continue
		}
		switch {
		case entry.IsDir():
			files = append(files, FilesIn(path)...)
		case info.Mode().IsRegular():
			files = append(files, path)
		}
	}
	return files
}
