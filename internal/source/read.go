package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/source/cli"
	"github.com/tf-inventory/tf-inventory/internal/source/local"
	"github.com/tf-inventory/tf-inventory/internal/source/pattern"
	"github.com/tf-inventory/tf-inventory/internal/text/decode"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// ErrNoState says that a source has no state.
var ErrNoState = backend.ErrNoState

// A target is one state to read.
type target struct {
	Loaded
	origin   *origin
	optional bool // a glob matched it, so it may have no state
}

func (o *origin) add(workspace string, wildcards pattern.Values, optional bool) {
	o.targets = append(o.targets, &target{origin: o, optional: optional, Loaded: Loaded{
		Location: o.backend.Location(workspace), Backend: o.kind, Workspace: workspace, Dir: o.dir, Programs: o.programs(),
		Wildcards: joined(wildcards, nil),
	}})
}

// identity is equal for targets that are one state.
func (t *target) identity() string {
	switch b := t.origin.backend.(type) {
	case *local.Backend:
		return realPath(t.Location)
	case *cli.Backend:
		return fmt.Sprint(realPath(t.origin.dir), b.Type, b.Args, t.Workspace)
	}
	// Location leaves out the endpoint of some backends.
	return t.Location + " " + t.origin.args.String("storage_custom_endpoint")
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	absolute, _ := filepath.Abs(path)
	return absolute
}

// A stream is standard input as a backend.
type stream struct{ io.Reader }

func (stream) Workspaces(context.Context) ([]string, error) { return nil, nil }
func (stream) Location(string) string                       { return "standard input" }
func (s stream) Open(context.Context, string) (io.ReadCloser, error) {
	return io.NopCloser(s.Reader), nil
}

type lockedError struct{ *backend.Lock }

func (e lockedError) Error() string {
	return "the state is locked (" + e.String() + "), and may be half written; " +
		"wait for it with --lock-timeout 5m (lock_timeout: 5m), or read it anyway with --lock=false (lock: false, TF_INVENTORY_LOCK=false)"
}

// read reads a target once no writer holds it.
func (l *loader) read(ctx context.Context, t *target) error {
	deadline := time.Now().Add(l.LockTimeout)
	for pause := 100 * time.Millisecond; ; pause = min(2*pause, 2*time.Second) {
		err := l.try(ctx, t.origin, func(ctx context.Context) error { return l.readUnlocked(ctx, t) })
		if errors.As(err, new(lockedError)) && time.Now().Before(deadline) {
			if err = backend.Sleep(ctx, min(pause, time.Until(deadline))); err == nil {
				continue
			}
		}
		var tooLarge *decode.TooLargeError
		switch {
		case err == nil, errors.Is(err, ErrNoState) && t.optional:
			return nil
		case errors.As(err, &tooLarge):
			err = fmt.Errorf("%w; raise it with --max-size", tooLarge)
		case err == ErrNoState && t.origin.file == "": //nolint:errorlint // a wrapped one has its own cause
			err = l.missing(ctx, t.origin, t.Workspace)
		}
		return t.origin.explainAt(t.Location, err)
	}
}

// readUnlocked looks for a lock before the read, and again after it for an apply that began meanwhile.
func (l *loader) readUnlocked(ctx context.Context, t *target) error {
	t.State, t.Warnings = nil, nil
	locker, seesLocks := t.origin.backend.(backend.Locker)
	check := func() error {
		if !seesLocks || !l.Lock {
			return nil
		}
		switch lock, err := locker.Holder(ctx, t.Workspace); {
		case err != nil || !lock.Writes():
			return err
		case !lock.Abandoned:
			return lockedError{lock}
		default:
			t.Warnings = []string{fmt.Sprintf("%s: a lock file is left from an operation that was cut short (%s), so the state may lag behind the machines; apply again", t.Location, lock)}
			return nil
		}
	}
	if err := check(); err != nil {
		return err
	}
	state, err := l.fetch(ctx, t.origin.backend, t.Workspace)
	var envelope *tfstate.EncryptedError
	if errors.As(err, &envelope) {
		if state, err = l.decrypt(ctx, t, envelope); err != nil {
			err = fmt.Errorf("%w: %w", envelope, err)
		}
	}
	// After a failed read, only a lock is a better explanation.
	if after := check(); err == nil || errors.As(after, new(lockedError)) {
		err = after
	}
	if err != nil {
		return err
	}
	if err := l.accept(t.origin, state); err != nil {
		return err
	}
	t.RunsRemotely = t.origin.runsRemotely(t.Workspace)
	if file := t.origin.file; state.Format == tfstate.FormatValue && l.NameValues && isRegular(file) {
		state.Outputs[0].Name, _, _ = strings.Cut(filepath.Base(file), ".")
	}
	t.State = state
	return nil
}

func (o *origin) runsRemotely(workspace string) bool {
	runner, isRunner := o.backend.(backend.Runner)
	if isRunner {
		return !runner.RunsLocally(workspace)
	}
	return o.kind == "cloud" || o.kind == "remote"
}

// isRegular tells a file from a pipe, whose name means nothing.
func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && !strings.HasPrefix(path, "/dev/")
}

func (l *loader) fetch(ctx context.Context, from backend.Backend, workspace string) (*tfstate.State, error) {
	open := from.Open
	outputs, givesOutputs := from.(backend.OutputReader)
	if l.OutputsOnly && givesOutputs {
		open = outputs.OpenOutputs
	}
	body, err := open(ctx, workspace)
	if err != nil {
		return nil, err
	}
	state, err := l.parse(body)
	// A file that changed meanwhile explains any fault in what was read.
	if closing := body.Close(); errors.As(closing, new(*backend.TransientError)) {
		return nil, closing
	}
	return state, err
}

func (l *loader) parse(body io.Reader) (*tfstate.State, error) {
	if file, ok := body.(interface{ Whole() *io.SectionReader }); ok {
		if err := decode.CheckSize(file.Whole(), l.MaxSize); err != nil {
			return nil, err
		}
	}
	text, err := decode.Reader(body, l.MaxSize)
	if err != nil {
		return nil, err
	}
	return l.Reader.Read(text)
}
