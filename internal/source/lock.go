package source

import (
	"context"
	"errors"
	"fmt"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

// errLocked is in the error of a state that a writer holds.
var errLocked = errors.New("the state is locked")

// readUnlocked reads a target, and fails if a writer has its lock.
func (l *loader) readUnlocked(ctx context.Context, t *target) error {
	read := func(ctx context.Context) error { return l.readOnce(ctx, t) }
	if l.IgnoreLocks {
		return l.try(ctx, t.origin, read)
	}
	locks, workspace := l.locksOf(ctx, t)
	isProbed := false // once is enough, however often the download is retried
	return l.try(ctx, t.origin, func(ctx context.Context) error {
		switch b := locks.(type) {
		case backend.Locker:
			return t.readBetweenLooks(ctx, b, workspace, read)
		case backend.Prober:
			if !isProbed {
				if err := t.probe(ctx, b); err != nil {
					return err
				}
			}
			isProbed = true
		}
		return read(ctx)
	})
}

func (t *target) readBetweenLooks(ctx context.Context, locker backend.Locker, workspace string, read func(context.Context) error) error {
	look := func() error {
		if !t.origin.usesCLI() {
			return t.judgeLock(locker.Holder(ctx, workspace))
		}
		if t.UncheckedLock != "" {
			return nil
		}
		// The CLI may have credentials that we lack, so a failure here must not stop its read.
		ctx, cancel := backend.WithTimeout(ctx, sideTimeout, 0)
		defer cancel()
		lock, err := locker.Holder(ctx, workspace)
		if err != nil {
			t.UncheckedLock = hint.Cause(Redact(err))
			return nil
		}
		return t.judgeLock(lock, nil)
	}
	if err := look(); err != nil {
		return err
	}
	failure := read(ctx)
	after := look()
	if failure == nil || errors.Is(after, errLocked) { // only a lock explains a failed read better
		return after
	}
	return failure
}

func (t *target) probe(ctx context.Context, prober backend.Prober) error {
	lock, warning, err := prober.Probe(ctx)
	switch {
	case errors.As(err, new(*backend.LockLeftError)):
		t.lockLeft = t.origin.explainAt(t.Location, err)
		return err
	case backend.IsDenied(err): // terraform state pull reads with such credentials too
		t.UncheckedLock = "the credentials may not take it"
		return nil
	case err != nil && t.origin.usesCLI() && ctx.Err() == nil:
		t.UncheckedLock = hint.Cause(Redact(err))
		return nil
	}
	err = t.judgeLock(lock, err)
	if warning != "" && err != nil {
		return hint.For(err).Hint("%s", warning)
	}
	if warning != "" {
		t.Warnings = []string{t.Location + ": " + warning}
	}
	return err
}

// judgeLock returns an error if the read must wait. A lock that only casts doubt on
// the state is noted on the target, so that explain can still describe that state.
func (t *target) judgeLock(lock *backend.Lock, err error) error {
	switch {
	case backend.IsDenied(err):
		t.lockRefusal = hint.Errorf("the credentials are denied the state's lock, so a running apply would go unnoticed").
			Hint(`grant %s, or set "lock: false" to read without it`, lockPermission(t.origin.kind))
	case err != nil:
		return err
	case !lock.Writes():
		t.lockRefusal = nil
	case lock.Abandoned:
		t.lockRefusal = hint.Errorf("an operation was killed and left its lock file (%s), so the state may be incomplete", lock).
			Hint(`run terraform apply again, or set "lock: false" to use the state as it is`)
	default:
		return hint.For(fmt.Errorf("%w (%s), and may be half written", errLocked, lock)).
			Offer(hint.Set("to wait for it", "lock_timeout: 5m"), hint.Set("to read it anyway", "lock: false"))
	}
	return nil
}

func lockPermission(kind string) string {
	switch kind {
	case "s3":
		return "s3:GetObject on the .tflock object and dynamodb:GetItem on any lock table"
	case "gcs":
		return "storage.objects.get on the .tflock object"
	case "pg":
		return "SELECT on pg_locks"
	default:
		return "the permission to read the lock"
	}
}

// withLocksLeft adds the locks that may have been left behind to the error that ended a read, even if it was an interrupt.
func withLocksLeft(err error, targets []*target) error {
	var left []error
	for _, t := range targets {
		if t.lockLeft != nil {
			left = append(left, t.lockLeft)
		}
	}
	if left != nil && errors.As(err, new(*backend.LockLeftError)) {
		err = nil // it is one of them
	}
	if left == nil {
		return err
	}
	return errors.Join(append([]error{err}, left...)...)
}
