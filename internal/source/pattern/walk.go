package pattern

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// A Match is a file or a folder that a pattern matches.
type Match struct {
	Path   string
	Values Values
}

// Walk returns what the pattern matches below dir. It reads only the folders that a
// match can be in, and one that it may not read is an error, never an empty one.
func (p *Pattern) Walk(dir string) ([]Match, error) {
	w := walker{seen: map[string]bool{}}
	err := w.walk(dir, p.Parts, p.Known)
	return w.matches, err
}

type walker struct {
	matches []Match
	seen    map[string]bool // two ** can reach one path in several ways
}

func (w *walker) walk(path string, parts []Part, values Values) error {
	if len(parts) == 0 {
		return w.add(path, values)
	}
	part := parts[0]
	if part.IsLiteral() {
		return w.walk(filepath.Join(path, part.Text), parts[1:], values)
	}
	entries, err := os.ReadDir(cmp.Or(path, "."))
	if err != nil {
		return unlessAbsent(err)
	}
	if part.isAnyDepth() {
		return w.descend(path, entries, parts, values)
	}
	for _, entry := range entries {
		found, matches := part.Match(entry.Name(), values)
		isBackup := len(parts) == 1 && strings.HasSuffix(entry.Name(), ".backup") && !strings.HasSuffix(part.Text, "backup")
		if !matches || isBackup {
			continue
		}
		if err := w.walk(filepath.Join(path, entry.Name()), parts[1:], found); err != nil {
			return err
		}
	}
	return nil
}

// descend follows no link, so it cannot go round in a circle.
func (w *walker) descend(dir string, entries []fs.DirEntry, parts []Part, values Values) error {
	if err := w.walk(dir, parts[1:], values); err != nil {
		return err
	}
	for _, entry := range entries {
		if !entry.IsDir() || !Descends(entry.Name()) {
			continue
		}
		if err := w.walk(filepath.Join(dir, entry.Name()), parts, values); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) add(path string, values Values) error {
	path = cmp.Or(path, ".")
	_, err := os.Lstat(path)
	if err == nil && !w.seen[path] {
		w.seen[path] = true
		w.matches = append(w.matches, Match{path, values})
	}
	return unlessAbsent(err)
}

func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	return err
}
