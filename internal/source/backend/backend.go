// Package backend is what the places that hold state have in common: one
// interface, Terraform's arguments, its lock record, and an HTTP client.
package backend

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// Default is the name of the workspace that always exists.
const Default = "default"

// A Backend holds a state for each workspace. It only ever reads.
type Backend interface {
	// Workspaces lists the workspaces that have state. It may list Default regardless.
	Workspaces(ctx context.Context) ([]string, error)
	// Open returns a workspace's state, or ErrNoState.
	Open(ctx context.Context, workspace string) (io.ReadCloser, error)
	// Location names a workspace's state uniquely, and without credentials.
	Location(workspace string) string
}

// A Locker can see a lock without taking it.
type Locker interface {
	// Holder returns nil if there is no lock. If the credentials may plainly not see it, IsDenied holds for the error.
	Holder(ctx context.Context, workspace string) (*Lock, error)
}

// A Prober has a lock that can be seen only by asking for it.
type Prober interface {
	// Probe returns who else holds the lock, or nil. The warning is of a lock that an earlier reader left behind.
	Probe(ctx context.Context) (holder *Lock, warning string, err error)
}

// LockLeftError says that this process may have left a lock behind, and how to release it.
type LockLeftError struct{ Err error }

func (e *LockLeftError) Error() string { return e.Err.Error() }

// A Bucket holds many states, each at a key, as against the one key that it was opened with.
type Bucket interface {
	// List returns the states whose keys start with prefix. It may leave out those of other workspaces than only, if that is set.
	List(ctx context.Context, prefix, only string) ([]Stored, error)
	// At returns the backend for one of the keys.
	At(key string) Backend
}

// Stored is one state in a Bucket.
type Stored struct{ Key, Workspace string }

// An OutputReader can give a workspace's outputs alone, as "output -json" prints them.
type OutputReader interface {
	OpenOutputs(ctx context.Context, workspace string) (io.ReadCloser, error)
}

// A Runner runs Terraform too, for the workspaces that are set to that.
type Runner interface {
	// RunsLocally is true only for a workspace that was read and is known to.
	RunsLocally(workspace string) bool
}

// A Namer has a name of its own for the Default workspace.
type Namer interface {
	DefaultWorkspace() string
}

// ErrNoState says that a workspace has no state. The other two are kinds of it in which there may yet be machines.
var (
	ErrNoState = errors.New("there is no state")
	// ErrHidden comes from a server that answers alike for what is absent and what is forbidden.
	ErrHidden = fmt.Errorf("%w, or the credentials may not read it", ErrNoState)
	// ErrLost is for a state of which traces are left.
	ErrLost = fmt.Errorf("%w: the file is empty or was deleted", ErrNoState)
)

// OrHidden turns a plain ErrNoState into ErrHidden.
func OrHidden(err error) error {
	if errors.Is(err, ErrNoState) {
		return ErrHidden
	}
	return err
}

// UnsupportedError says that only Terraform itself can read the backend as it is configured.
type UnsupportedError struct{ What string }

func (e *UnsupportedError) Error() string { return e.What + " is not read natively" }

// Lock is Terraform's record of who holds a lock. Some backends know less.
type Lock struct {
	ID        string
	Operation string
	Who       string
	Created   string

	// Abandoned is set if only the record is left.
	Abandoned bool `json:"-"`
}

// ParseLock reads a lock record. What cannot be read is still a lock.
func ParseLock(record []byte) *Lock {
	var l Lock
	_ = json.Unmarshal(record, &l)
	return &l
}

// ReadLock reads a lock record from a body, which it closes.
func ReadLock(body io.ReadCloser) (*Lock, error) {
	defer body.Close()
	record, err := io.ReadAll(io.LimitReader(body, 1<<20))
	if err != nil {
		return nil, &TransientError{Err: err}
	}
	return ParseLock(record), nil
}

// Writes reports whether the holder may be changing the state. A plan does
// not, nor does the console, which locks as OperationTypeInvalid.
func (l *Lock) Writes() bool {
	return l != nil && l.Operation != "OperationTypePlan" && l.Operation != "OperationTypeInvalid"
}

func (l *Lock) String() string {
	text := "an operation"
	if l.Operation != "" {
		text = strings.ToLower(strings.TrimPrefix(l.Operation, "OperationType"))
	}
	if l.Who != "" {
		text += " by " + l.Who
	}
	if since, _, _ := strings.Cut(l.Created, "."); since != "" {
		text += ", since " + since
	}
	return text
}
