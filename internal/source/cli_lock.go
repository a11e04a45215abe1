package source

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/source/cli"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
)

// sideTimeout bounds each step of looking at the lock of a state that the CLI reads.
const sideTimeout = 10 * time.Second

func (o *origin) usesCLI() bool {
	_, uses := o.backend.(*cli.Backend)
	return uses
}

// locksOf returns the backend that shows a target's lock, and its name for the workspace.
// The CLI shows no lock, so for a state that it reads, that is our own backend of the same kind.
func (l *loader) locksOf(ctx context.Context, t *target) (_ backend.Backend, workspace string) {
	o := t.origin
	if !o.usesCLI() {
		return o.backend, t.Workspace
	}
	o.lockOnce.Do(func() { o.locks, o.lockErr = l.openLocks(ctx, o, t.Workspace) })
	if o.lockErr != nil {
		t.UncheckedLock = hint.Cause(Redact(o.lockErr))
		return nil, ""
	}
	if namer, isNamer := o.locks.(backend.Namer); isNamer && t.Workspace == backend.Default {
		return o.locks, namer.DefaultWorkspace()
	}
	return o.locks, t.Workspace
}

func (l *loader) openLocks(ctx context.Context, o *origin, workspace string) (backend.Backend, error) {
	kind, args := o.kind, o.args
	if o.work != nil && o.work.Terragrunt {
		work, dir, err := l.terragruntsDirectory(ctx, o, workspace)
		if err != nil {
			return nil, err
		}
		kind, args = work.Backend, backend.Args{Values: work.Args, Dir: dir, IsTofu: work.IsTofu}
	}
	construct := native[cmp.Or(kind, "local")]
	if construct == nil {
		return nil, fmt.Errorf("that of the %s backend cannot be seen", kind)
	}
	args.IgnoresUnknown = true // they may be why the CLI reads the state
	ctx, cancel := backend.WithTimeout(ctx, sideTimeout, 0)
	defer cancel()
	locks, err := construct(ctx, args)
	if err != nil {
		return nil, err
	}
	return locks, nil
}

// terragruntsDirectory reads the directory in which Terragrunt runs a unit. Only its init records the backend.
func (l *loader) terragruntsDirectory(ctx context.Context, o *origin, workspace string) (*workdir.Dir, string, error) {
	ctx, cancel := backend.WithTimeout(ctx, l.Timeout, 0)
	defer cancel()
	terragrunt := o.backend.(*cli.Backend)
	dir, err := terragrunt.WorkingDir(ctx)
	if err != nil {
		return nil, "", err
	}
	if work, err := workdir.Read(dir); err == nil && work.Initialised {
		return work, dir, nil
	}
	if body, err := terragrunt.Open(ctx, workspace); err == nil { // this makes it run init; the read itself reports a failure
		body.Close()
	}
	work, err := workdir.Read(dir)
	return work, dir, err
}
