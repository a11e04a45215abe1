package source

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
	"github.com/tf-inventory/tf-inventory/internal/text/natural"
)

// An origin is one file, directory or backend, after globs. It has a target for each workspace.
type origin struct {
	name      string // for messages
	file      string // a file or "-"
	dir       string // a working directory
	isURL     bool
	work      *workdir.Dir
	kind      string // the backend's type
	args      backend.Args
	changed   bool   // args are not those that the directory was initialised with
	workspace string // a name or a glob

	backend  backend.Backend
	spent    time.Duration // of its timeout, before the reads
	targets  []*target
	warnings []string
}

func (o *origin) close() {
	if closer, ok := o.backend.(io.Closer); ok {
		closer.Close()
	}
}

func (l *loader) expand(specs []Spec) ([]*origin, error) {
	var origins []*origin
	for _, spec := range specs {
		paths, err := matches(spec)
		if err != nil {
			return nil, err
		}
		l.several = len(specs) > 1 || len(paths) > 1
		for _, spec.Path = range paths {
			o, err := l.newOrigin(spec)
			if err != nil {
				return nil, o.explain(err)
			}
			origins = append(origins, o)
		}
	}
	return origins, nil
}

func isGlob(text string) bool { return strings.ContainsAny(text, "*?[") }

// isURL reports whether a source is a URL.
func isURL(path string) bool { return strings.Contains(path, "://") }

func matches(spec Spec) ([]string, error) {
	if spec.Backend != "" || spec.Path == "-" || isURL(spec.Path) {
		return []string{spec.Path}, nil
	}
	path := backend.Resolve(spec.Dir, spec.Path)
	if _, err := os.Lstat(path); err == nil || !isGlob(spec.Path) {
		return []string{path}, nil
	}
	// The folder is no pattern, whatever its name.
	literal := strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(spec.Dir)
	found, err := filepath.Glob(backend.Resolve(literal, spec.Path))
	found = slices.DeleteFunc(found, func(match string) bool {
		return strings.HasSuffix(match, ".backup") && !strings.HasSuffix(path, "backup") || hidden(match) > hidden(path)
	})
	if err != nil || len(found) == 0 {
		return nil, fmt.Errorf("%s: the glob matches nothing", path)
	}
	slices.SortFunc(found, natural.Compare)
	return found, nil
}

// hidden counts the parts of a path that start with a dot. As in a shell, * matches none of them.
func hidden(path string) int { return strings.Count("/"+filepath.ToSlash(path), "/.") }

func (l *loader) newOrigin(spec Spec) (*origin, error) {
	o := &origin{name: spec.Path, kind: spec.Backend, args: backend.Args{Values: spec.Config, Dir: spec.Dir}}
	selected, pinned := backend.Default, ""
	switch {
	case spec.Backend != "":
		o.name = "the " + spec.Backend + " backend"
	case spec.Path == "-":
		o.name, o.file = "standard input", "-"
		return o, nil
	case isURL(spec.Path):
		var err error
		o.name = backend.Public(spec.Path)
		o.isURL = true
		if o.kind, o.args.Values, pinned, err = parseURL(spec.Path); err != nil {
			return o, err
		}
	default:
		info, err := os.Stat(spec.Path)
		if errors.Is(err, fs.ErrNotExist) {
			return o, errors.New("no such file or directory")
		} else if err != nil {
			return o, err
		}
		if !info.IsDir() {
			o.file = spec.Path
			if parent := filepath.Dir(spec.Path); filepath.Base(filepath.Dir(parent)) == "terraform.tfstate.d" {
				o.workspace = filepath.Base(parent)
			}
			return o, nil
		}
		if o.work, err = workdir.Read(spec.Path); err != nil {
			return o, err
		}
		if o.work.Outdated != nil {
			return o, o.work.Outdated
		}
		o.dir, o.kind, selected = spec.Path, cmp.Or(o.work.Backend, "local"), o.work.Workspace
		o.args = backend.Args{Values: o.work.Args, Dir: spec.Path, IsTofu: o.work.IsTofu}
	}
	o.workspace = cmp.Or(pinned, l.Workspace, spec.Workspace, l.DefaultWorkspace, os.Getenv("TF_WORKSPACE"), selected)
	if strings.ContainsAny(o.workspace, `/\`) || o.workspace == ".." {
		return o, fmt.Errorf("%q is not a workspace's name", o.workspace)
	}
	if err := l.override(o, spec); err != nil {
		return o, err
	}
	return o, o.confineGlob()
}

// confineGlob keeps a glob from reading a whole organization. With neither a name
// nor tags, a cloud block has the one workspace that TF_WORKSPACE names.
func (o *origin) confineGlob() error {
	chosen := o.args.Block("workspaces")
	isChosen := chosen.String("name") != "" || backend.IsSet(chosen.Values["tags"])
	if o.work == nil || o.kind != "cloud" || isChosen || !isGlob(o.workspace) {
		return nil
	}
	only := os.Getenv("TF_WORKSPACE")
	matches, _ := path.Match(o.workspace, only)
	if only == "" || isGlob(only) || !matches {
		return fmt.Errorf("its cloud block has neither a name nor tags, so %s would match other directories' workspaces; "+
			"add tags to the block, or name one workspace", o.workspace)
	}
	o.workspace = only
	return nil
}
