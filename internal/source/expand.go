package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/fnmatch"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/source/pattern"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
)

// An origin is one file, directory or backend, after globs. It has a target for each workspace.
type origin struct {
	name      string // for messages
	file      string // a file or "-"
	dir       string // a working directory
	isURL     bool
	isListed  bool // a bucket's listing gave it
	work      *workdir.Dir
	kind      string // the backend's type
	args      backend.Args
	changed   bool   // args are not those that the directory was initialised with
	workspace string // a name or a glob
	only      string // the one workspace that the glob may match, if that is set

	edited     []string // the arguments that differ from the directory's record, and that the user did not give
	isNarrowed bool     // a workspace other than the default was chosen
	isOneState bool     // it has no workspaces to choose from

	glob      *glob          // that matched it, if any
	wildcards pattern.Values // of its path

	backend backend.Backend
	spent   time.Duration // of its timeout, before the reads
	targets []*target

	// If backend is the CLI, locks is our own backend for the same states.
	lockOnce sync.Once
	locks    backend.Backend
	lockErr  error
}

func (o *origin) close() {
	for _, b := range []backend.Backend{o.backend, o.locks} {
		if closer, ok := b.(io.Closer); ok {
			closer.Close()
		}
	}
}

func (l *loader) expand(ctx context.Context, specs []Spec) ([]*origin, error) {
	var origins []*origin
	for _, spec := range specs {
		l.several = len(specs) > 1
		more, err := l.expandSpec(ctx, spec)
		if err != nil {
			return nil, err
		}
		origins = append(origins, more...)
	}
	return origins, nil
}

func (l *loader) expandSpec(ctx context.Context, spec Spec) ([]*origin, error) {
	if spec.Backend == "" && spec.Path != "-" && !isURL(spec.Path) {
		path := files.Resolve(spec.Dir, spec.Path)
		if !files.IsTaken(path) && pattern.Is(spec.Path) { // a file may have such a name
			return l.expandGlob(spec)
		}
		spec.Path = path
	}
	o, err := l.newOrigin(spec)
	if err != nil || o.keyGlob() == "" {
		return []*origin{o}, o.explain(err)
	}
	origins, err := l.expandBucket(ctx, o)
	return origins, o.explain(err)
}

// A MissingError says that there is nothing at a source's path.
type MissingError struct{ Path string }

func (*MissingError) Error() string { return syscall.ENOENT.Error() }
func (*MissingError) Unwrap() error { return syscall.ENOENT }

// isURL reports whether a source is a URL.
func isURL(path string) bool { return strings.Contains(path, "://") }

func (l *loader) newOrigin(spec Spec) (*origin, error) {
	o := &origin{name: spec.Path, kind: spec.Backend, args: backend.Args{Values: spec.Config, Dir: spec.Dir}}
	selected, pinned := backend.Default, ""
	switch {
	case spec.Backend != "":
		o.name = "the " + spec.Backend + " backend"
	case spec.Path == "-":
		o.name, o.file = "standard input", "-"
		o.isOneState = true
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
			return o, &MissingError{spec.Path}
		} else if err != nil {
			return o, err
		}
		if !info.IsDir() {
			o.file = spec.Path
			o.isOneState = true
			if parent := filepath.Dir(spec.Path); filepath.Base(filepath.Dir(parent)) == "terraform.tfstate.d" {
				o.workspace = filepath.Base(parent)
				o.isNarrowed = true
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
	o.isOneState = pinned != ""
	o.isNarrowed = o.workspace != backend.Default && !pattern.Is(o.workspace)
	if strings.ContainsAny(o.workspace, `/\`) || o.workspace == ".." {
		return o, fmt.Errorf("%q is not a valid workspace name", o.workspace)
	}
	if err := l.override(o, spec); err != nil {
		return o, err
	}
	return o, o.confineGlob()
}

// checkWorkspaceApplies fails if the user chose a workspace, and every source is one state of some other.
func (l *loader) checkWorkspaceApplies(specs []Spec, origins []*origin) error {
	chosen := cmp.Or(l.Workspace, l.DefaultWorkspace)
	for _, spec := range specs {
		chosen = cmp.Or(chosen, spec.Workspace)
	}
	applies := func(o *origin) bool {
		matches := fnmatch.Match(chosen, cmp.Or(o.workspace, backend.Default))
		return matches || !o.isOneState
	}
	if chosen == "" || len(origins) == 0 || slices.ContainsFunc(origins, applies) {
		return nil
	}
	return hint.Errorf("the workspace %s is set, but %s is a single state and has no workspaces", chosen, origins[0].name).
		Hint(`give the Terraform directory as the source, or remove "workspace"`)
}

// confineGlob keeps a glob from reading a whole organization. With neither a name
// nor tags, a cloud block has the one workspace that TF_WORKSPACE names.
func (o *origin) confineGlob() error {
	chosen := o.args.Block("workspaces")
	isChosen := chosen.String("name") != "" || backend.IsSet(chosen.Values["tags"])
	if o.work == nil || o.kind != "cloud" || isChosen || !pattern.Is(o.workspace) {
		return nil
	}
	only := os.Getenv("TF_WORKSPACE")
	if only == "" || pattern.Is(only) {
		return fmt.Errorf("its cloud block has neither a name nor tags, so %s would match other directories' workspaces"+hint.Next+
			"add tags to the block, or name one workspace", o.workspace)
	}
	o.only = only
	return nil
}
