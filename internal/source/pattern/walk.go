package pattern

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// A Match is a file or a directory that a pattern matches.
type Match struct {
	Path   string
	Values Values
}

// Walk returns what the pattern matches below dir. It reads only the directories that a
// match can be in, and one that it may not read is an error, never an empty one.
func (p *Pattern) Walk(dir string) ([]Match, error) {
	w := walker{seen: map[string]bool{}, entered: map[visit]bool{}}
	err := w.walk(dir, p.Parts, p.Known)
	return w.matches, err
}

type walker struct {
	matches []Match
	seen    map[string]bool // two ** can reach one path in several ways
	entered map[visit]bool
}

// A visit is one ** that follows a symbolic link, with the wildcards so far.
type visit struct {
	target, values string
	partsLeft      int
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

func (w *walker) descend(dir string, entries []fs.DirEntry, parts []Part, values Values) error {
	if err := w.walk(dir, parts[1:], values); err != nil {
		return err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		isLink := entry.Type()&fs.ModeSymlink != 0
		isDir := entry.IsDir() || (isLink && w.follows(path, parts, values))
		if !isDir || !Descends(entry.Name()) {
			continue
		}
		if err := w.walk(path, parts, values); err != nil {
			return err
		}
	}
	return nil
}

// follows reports whether a symbolic link leads to a directory that is neither above it nor visited already.
func (w *walker) follows(link string, parts []Part, values Values) bool {
	info, err := os.Stat(link)
	if err != nil || !info.IsDir() {
		return false
	}
	target := realPath(link)
	below, err := filepath.Rel(target, realPath(filepath.Dir(link)))
	if err == nil && filepath.IsLocal(below) {
		return false
	}
	v := visit{target, fmt.Sprint(values), len(parts)}
	isNew := !w.entered[v]
	w.entered[v] = true
	return isNew
}

func realPath(path string) string {
	absolute, _ := filepath.Abs(path)
	resolved, _ := filepath.EvalSymlinks(absolute) // the caller has seen that it exists
	return resolved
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
