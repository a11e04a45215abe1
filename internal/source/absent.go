package source

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// ErrNoState says that a source has no state.
var ErrNoState = backend.ErrNoState

// isNeverApplied reports whether an error is proof that nothing was applied. Only then may a glob skip a source.
func isNeverApplied(err error) bool {
	return errors.Is(err, ErrNoState) && !errors.Is(err, backend.ErrHidden) && !errors.Is(err, backend.ErrLost)
}

func (l *loader) startPending(targets []*target) {
	for _, t := range targets {
		isNew := errors.Is(t.absence, ErrNoState) && !errors.Is(t.absence, backend.ErrLost)
		if isNew && l.Pending != nil && l.Pending(&t.Stack, len(targets) == 1) {
			t.State, t.absence = &tfstate.State{}, nil
		}
	}
}

// mayLackState reports whether an origin is skipped if it has no state.
func (l *loader) mayLackState(o *origin) bool {
	switch {
	case l.selection.touches(o.workspace): // another source may have the chosen value
		return true
	case o.glob == nil || o.file != "":
		return false
	}
	return o.glob.isDeep || o.workspace != backend.Default
}

// checkStates skips the origins that may lack a state, and fails for any other that does.
func (l *loader) checkStates(ctx context.Context, origins []*origin) error {
	for _, o := range origins {
		for _, t := range o.targets {
			isSkipped := t.optional && isNeverApplied(t.absence)
			if t.absence != nil && !isSkipped {
				return o.explainAt(t.Location, l.missing(ctx, o, t.Workspace, t.absence))
			}
		}
		if o.hasState() {
			continue
		}
		isSelected := l.selection.touches(o.workspace) || (o.glob != nil && o.glob.isSelected)
		anotherHasIt := o.glob != nil && slices.ContainsFunc(o.glob.origins, (*origin).hasState)
		isSkipped := o.isListed || (l.mayLackState(o) && (isSelected || anotherHasIt))
		if !isSkipped {
			return o.explain(l.missing(ctx, o, o.workspace, ErrNoState))
		}
		l.passedOver = append(l.passedOver, o.name)
	}
	return nil
}

func (o *origin) hasState() bool {
	return slices.ContainsFunc(o.targets, func(t *target) bool { return t.State != nil })
}

// awaitsFirstApply reports whether an origin is a directory or a backend that has no state yet.
func (o *origin) awaitsFirstApply() bool {
	for _, t := range o.targets {
		// An http backend has no other way to say it, so only a glob must be sure.
		isUnsure := errors.Is(t.absence, backend.ErrHidden) && o.glob == nil
		if !isNeverApplied(t.absence) && !isUnsure {
			return false
		}
	}
	return o.file == ""
}

// missing says why a workspace has no state, and which ones do.
func (l *loader) missing(ctx context.Context, o *origin, workspace string, absence error) error {
	switch {
	case o.file != "" || errors.As(absence, new(*hint.Error)):
		return absence
	case errors.Is(absence, backend.ErrLost):
		return hint.For(absence).Hint("restore it, from its .backup file for example, or delete what is left of it if it has no machines")
	}
	names, err := l.workspaces(ctx, o)
	names = slices.DeleteFunc(names, func(name string) bool { return name == workspace })
	problem := absence
	if workspace != backend.Default || len(names) > 0 {
		problem = fmt.Errorf("workspace %s: %w", workspace, absence)
	}
	switch {
	case errors.Is(absence, backend.ErrHidden) && o.glob != nil:
		return hint.For(problem).Hint("grant the permission to read it, apply it, or narrow the glob to leave it out")
	case len(names) > 0:
		return hint.For(problem).Hint("choose a workspace with --workspace: %s", words.List(names, 30))
	case err != nil && !errors.Is(err, ErrNoState):
		return fmt.Errorf("%w, and the other workspaces cannot be listed: %w", problem, err)
	}
	return hint.For(problem).Hint(`run terraform apply first, or name a source. For a play that runs Terraform itself, set "allow_empty: true"`)
}
