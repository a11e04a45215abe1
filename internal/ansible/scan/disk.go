package scan

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/words"
)

// A disk answers questions about the controller's files, and remembers the answers.
type disk struct {
	playbookDirs []string
	ignored      map[string]bool // by absolute path

	modes    map[string]fs.FileMode
	listings map[string][]string
	above    map[string]bool
}

func newDisk(ignored []string) disk {
	return disk{
		ignored:  lists.Set(lists.Map(ignored, files.Absolute)),
		modes:    map[string]fs.FileMode{},
		listings: map[string][]string{},
		above:    map[string]bool{},
	}
}

const missing = fs.ModeIrregular

func (d *disk) mode(path string) fs.FileMode {
	mode, isKnown := d.modes[path]
	if isKnown {
		return mode
	}
	mode = missing
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Type()
	}
	d.modes[path] = mode
	return mode
}

func (d *disk) isDir(path string) bool  { return d.mode(path).IsDir() }
func (d *disk) isFile(path string) bool { return d.mode(path).IsRegular() }

// isPipe reports whether reading a path would take its content away from Ansible.
func (d *disk) isPipe(path string) bool {
	isSpecial := strings.HasPrefix(path, "/dev/") || strings.HasPrefix(path, "/proc/")
	return (isSpecial && path != os.DevNull && !strings.HasPrefix(path, "/dev/shm/")) || d.mode(path)&fs.ModeNamedPipe != 0
}

func isWithin(path, dir string) bool {
	return dir != "" && (path == dir || strings.HasPrefix(path, dir+string(filepath.Separator)))
}

// hasPlaybooks reports whether a directory is that of a playbook, or is above it. Such a one has much that no play reads.
func (d *disk) hasPlaybooks(dir string) bool {
	has, isKnown := d.above[dir]
	if !isKnown {
		whole := strings.TrimSuffix(files.Absolute(dir), "/")
		has = whole == "" || slices.ContainsFunc(d.playbookDirs, func(other string) bool { return isWithin(files.Absolute(other), whole) })
		d.above[dir] = has
	}
	return has
}

// matches returns the files and directories that a glob matches.
func (d *disk) matches(glob string) []string {
	if d.isDir(glob) || d.isFile(glob) {
		return []string{glob}
	}
	if !strings.ContainsAny(glob, "*?[") {
		return nil
	}
	paths, isKnown := d.listings["glob "+glob]
	if isKnown {
		return paths
	}
	paths, _ = filepath.Glob(glob)
	paths = lists.Filter(paths, func(path string) bool {
		return (d.isDir(path) || d.isFile(path)) && !d.skips(path, d.hasPlaybooks(filepath.Dir(path)))
	})
	d.listings["glob "+glob] = paths
	return paths
}

// wholeDirectory returns the directory that a computed path counts as. Beside the playbooks, or outside
// the project, that is so only if nothing at all is known of the rest.
func (d *disk) wholeDirectory(glob string) (dir string, isWhole bool) {
	start, rest, isComputed := strings.Cut(glob, unknown)
	dir = filepath.Dir(start + unknown)
	if !isComputed || !d.isDir(dir) {
		return "", false
	}
	isBare := rest == "" && filepath.Base(glob) == unknown
	return dir, isBare || (!filepath.IsAbs(dir) && !d.hasPlaybooks(dir))
}

// filesToRead returns the files of tasks, variables or templates that a glob may mean.
func (d *disk) filesToRead(glob string, areTemplates bool) []string {
	dir, isWhole := d.wholeDirectory(glob)
	if !isWhole {
		var paths []string
		for _, path := range d.matches(glob) {
			if !d.isDir(path) || !d.hasPlaybooks(path) {
				paths = append(paths, d.filesIn(path)...)
			}
		}
		return paths
	}
	ending := glob[strings.LastIndex(glob, unknown)+1:]
	endsSo := func(path string) bool { return strings.HasSuffix(path, ending) }
	switch {
	case !d.hasPlaybooks(dir):
		return lists.Filter(d.filesIn(dir), endsSo)
	case areTemplates:
		return lists.Filter(d.matches(glob+".j2"), d.isFile)
	}
	return lists.Filter(d.matches(glob+".y*ml"), d.isFile)
}

const mostFiles = 100_000

// filesIn returns a file, or those of a directory at any depth. It stops after mostFiles.
func (d *disk) filesIn(path string) []string {
	switch {
	case d.isFile(path):
		return []string{path}
	case !d.isDir(path):
		return nil
	}
	if _, isKnown := d.listings[path]; !isKnown {
		d.listings[path] = d.walk(nil, path, d.hasPlaybooks(path), nil)
	}
	return d.listings[path]
}

// walk follows links, but not back to a directory above.
func (d *disk) walk(paths []string, dir string, skipsTerraform bool, above []os.FileInfo) []string {
	info, err := os.Stat(dir)
	if err != nil || slices.ContainsFunc(above, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
		return paths
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		mode := entry.Type()
		if mode&fs.ModeSymlink != 0 {
			mode = d.mode(path)
		}
		switch {
		case len(paths) >= mostFiles || d.skips(path, skipsTerraform):
		case mode.IsDir():
			paths = d.walk(paths, path, skipsTerraform, append(above, info))
		case mode.IsRegular():
			paths = append(paths, path)
		}
	}
	return paths
}

var (
	// byproduct matches what differs between two checkouts, or changes with every apply.
	byproduct = words.LazyRegexp(`^(\.git|__pycache__|\.galaxy_install_info|\.DS_Store|\.terraform|\.terragrunt-cache|\.tf-inventory-.*)$` +
		`|\.(pyc|retry)$|\.tfstate(\.|$)`)
	terraformFile = words.LazyRegexp(`\.(tf|tofu|tfvars)(\.json)?$|^\.terraform\.lock\.hcl$|^terragrunt\.hcl$`)
)

// skips reports whether a file that nothing names is left out. In a role or another named directory, a .tf file may be meant for a host.
func (d *disk) skips(path string, skipsTerraform bool) bool {
	name := filepath.Base(path)
	if byproduct().MatchString(name) || (len(d.ignored) > 0 && d.isIgnored(path)) {
		return true
	}
	return skipsTerraform && (terraformFile().MatchString(name) || isPlan(path))
}

func (d *disk) isIgnored(path string) bool {
	for other := range d.ignored {
		if filepath.Base(other) == filepath.Base(path) && other == files.Absolute(path) {
			return true
		}
	}
	return false
}

// isPlan recognises a saved plan, which is a zip file, and its JSON.
func isPlan(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, 128))
	isZip := bytes.HasPrefix(start, []byte("PK\x03\x04"))
	return (isZip && bytes.Contains(start, []byte("tfplan"))) || (bytes.Contains(start, []byte(`"format_version"`)) && bytes.Contains(start, []byte(`"terraform_version"`)))
}
