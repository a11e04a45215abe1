// Package child starts programs that end when this one is interrupted.
package child

import (
	"context"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"
)

// grace is how long an interrupted program has to clean up.
const grace = 2 * time.Second

// Command returns a command with env added to the environment. When ctx ends,
// the program and whatever it started are interrupted, and then killed.
func Command(ctx context.Context, env []string, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = append(os.Environ(), env...)
	cmd.WaitDelay = grace
	isolate(cmd)
	return cmd
}

// Run runs a Command, and after an interrupt leaves none of its descendants.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	defer Hold()()
	err := cmd.Run()
	if ctx.Err() != nil {
		if cmd.Process != nil {
			killAll(cmd)
		}
		return context.Cause(ctx)
	}
	return err
}

var holds atomic.Int64

// Hold says that there is something to clean up, such as a temporary file,
// until release is called. An interrupt waits for that.
func Hold() (release func()) {
	holds.Add(1)
	return func() { holds.Add(-1) }
}

var unfinished atomic.Int64

// Finish is Hold for a step that must not be cut short, and that has a time limit of its own.
func Finish() (done func()) {
	unfinished.Add(1)
	return func() { unfinished.Add(-1) }
}

// AwaitCleanup returns once nothing is held, or after a few seconds. It waits for a step from Finish however long that takes.
func AwaitCleanup() {
	for deadline := time.Now().Add(3 * grace); ; {
		time.Sleep(10 * time.Millisecond)
		if unfinished.Load() == 0 && (holds.Load() == 0 || time.Now().After(deadline)) {
			return
		}
	}
}

// TempDir makes a private directory that even an interrupt does not leave behind.
func TempDir(parent string) (dir string, remove func(), err error) {
	release := Hold()
	if dir, err = os.MkdirTemp(parent, "tf-inventory-"); err != nil {
		release()
		return "", nil, err
	}
	return dir, func() {
		defer release()
		_ = os.RemoveAll(dir) // nothing more could be done about it
	}, nil
}

var commit struct {
	sync.Mutex
	isDone bool
}

// Commit takes a step after which a signal is too late, unless one has come: a run that fails has changed nothing.
func Commit(ctx context.Context, step func() error) error {
	commit.Lock()
	defer commit.Unlock()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	err := step()
	commit.isDone = commit.isDone || err == nil
	return err
}

// IsCommitted reports whether such a step was taken.
func IsCommitted() bool {
	commit.Lock()
	defer commit.Unlock()
	return commit.isDone
}
