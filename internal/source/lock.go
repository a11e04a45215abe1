package source

import (
	"context"
	"errors"
	"fmt"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/text/hint"
)

// errLocked is in the error of a state that a writer holds.
var errLocked = errors.New("the state is locked")

// whileUnlocked calls read, and fails if a writer held the state before or after it.
func (l *loader) whileUnlocked(ctx context.Context, t *target, read func() error) error {
	if l.IgnoreLocks {
		return read()
	}
	switch b := t.origin.backend.(type) {
	case backend.Locker:
		return t.readBetweenLooks(ctx, b, read)
	case backend.LockTaker:
		return t.readUnderLock(ctx, b, read)
	default:
		return read()
	}
}

func (t *target) readBetweenLooks(ctx context.Context, locker backend.Locker, read func() error) error {
	if err := t.judgeLock(locker.Holder(ctx, t.Workspace)); err != nil {
		return err
	}
	failure := read()
	after := t.judgeLock(locker.Holder(ctx, t.Workspace))
	if failure == nil || errors.Is(after, errLocked) { // only a lock explains a failed read better
		return after
	}
	return failure
}

func (t *target) readUnderLock(ctx context.Context, taker backend.LockTaker, read func() error) (err error) {
	release, holder, err := taker.TakeLock(ctx)
	if release != nil {
		defer func() {
			if failure := release(); failure != nil {
				err = failure // it blocks every apply, whatever became of the read
			}
		}()
	}
	if err := t.judgeLock(holder, err); err != nil {
		return err
	}
	return read()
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
	case "http":
		return "the permission to lock the state (on GitLab, the Maintainer role)"
	case "pg":
		return "SELECT on pg_locks"
	default:
		return "the permission to read the lock"
	}
}
