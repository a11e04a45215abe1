package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"strings"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/decode"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/source/cli"
	"github.com/tf-inventory/tf-inventory/internal/source/local"
	"github.com/tf-inventory/tf-inventory/internal/source/pattern"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A target is one state to read.
type target struct {
	stack.Stack
	origin   *origin
	optional bool // a glob matched it, so it may have no state

	absence     error // why it has no state
	lockRefusal error
	lockLeft    error
}

func (o *origin) add(workspace string, wildcards pattern.Values, optional bool) {
	o.targets = append(o.targets, &target{origin: o, optional: optional, Stack: stack.Stack{
		Location: o.backend.Location(workspace), Backend: o.kind, Workspace: workspace, Dir: o.dir, Programs: o.programs(),
		Wildcards: joined(wildcards, nil), Narrowed: o.isNarrowed,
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

// read reads a target once no writer holds it. If there is not a state, it notes why.
func (l *loader) read(ctx context.Context, t *target) error {
	err := l.readWhenUnlocked(ctx, t)
	var tooLarge *decode.TooLargeError
	if errors.As(err, &tooLarge) {
		err = hint.For(tooLarge).Hint(`raise "max_size" (--max-size)`)
	}
	if err != nil && !errors.Is(err, ErrNoState) {
		return t.origin.explainAt(t.Location, err)
	}
	t.absence = err
	for _, refusal := range []error{t.lockRefusal, l.checkErrored(t.origin, t.State)} {
		if refusal != nil {
			t.Refusals = append(t.Refusals, t.origin.explainAt(t.Location, refusal))
		}
	}
	if t.State == nil && len(t.Refusals) > 0 && !errors.Is(err, backend.ErrHidden) {
		return t.Refusals[0]
	}
	return nil
}

func (l *loader) readWhenUnlocked(ctx context.Context, t *target) error {
	deadline := time.Now().Add(l.LockTimeout)
	for pause := 100 * time.Millisecond; ; pause = min(2*pause, 2*time.Second) {
		err := l.readUnlocked(ctx, t)
		if !errors.Is(err, errLocked) || time.Now().After(deadline) {
			return err
		}
		l.Status("Waiting for " + t.Location + ": " + hint.Cause(err))
		if err := backend.Sleep(ctx, min(pause, time.Until(deadline))); err != nil {
			return err
		}
	}
}

func (l *loader) readOnce(ctx context.Context, t *target) error {
	t.State = nil
	state, err := l.fetch(ctx, t.origin.backend, t.Workspace)
	var envelope *tfstate.EncryptedError
	if errors.As(err, &envelope) {
		if state, err = l.decrypt(ctx, t, envelope); err != nil {
			err = fmt.Errorf("%w: %w", envelope, err)
		}
	}
	if err != nil {
		return err
	}
	if err := l.accept(t.origin, state); err != nil {
		return err
	}
	t.RunsRemotely = t.origin.runsRemotely(t.Workspace)
	if file := t.origin.file; state.Format == tfstate.FormatValue && !l.BareValues && isRegular(file) {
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
func isRegular(path string) bool { return files.IsRegular(path) && !strings.HasPrefix(path, "/dev/") }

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
	// A file that changed meanwhile explains any error in what was read.
	if closing := body.Close(); errors.As(closing, new(*backend.TransientError)) {
		return nil, closing
	}
	return state, err
}

// parse reads a state with the attributes that the options ask for. After a failed
// apply it keeps them all, since any resource may show that an output is current.
func (l *loader) parse(body io.Reader) (*tfstate.State, error) {
	var again io.Reader
	if file, isFile := body.(interface{ Whole() *io.SectionReader }); isFile {
		if err := decode.CheckSize(file.Whole(), l.MaxSize); err != nil {
			return nil, err
		}
		again = file.Whole()
	} else if l.Keep != nil && !l.Keep.Plans { // a plan is too large to hold
		copied := &tape{}
		body = io.TeeReader(body, copied)
		again = &copied.Buffers
	}
	state, err := l.decode(body, l.Keep)
	if err != nil || again == nil || state.Plans != nil || len(state.Dropped) == 0 || len(state.Outputs) == 0 || len(state.Unfinished()) == 0 {
		return state, err
	}
	return l.decode(again, nil)
}

func (l *loader) decode(body io.Reader, keep *tfstate.Keep) (*tfstate.State, error) {
	text, err := decode.Reader(body, l.MaxSize)
	if err != nil {
		return nil, err
	}
	return tfstate.Read(text, keep)
}

// A tape keeps what is written to it in pieces, as one growing buffer would copy it again and again.
type tape struct{ net.Buffers }

func (t *tape) Write(p []byte) (int, error) {
	t.Buffers = append(t.Buffers, bytes.Clone(p))
	return len(p), nil
}
