package child

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

// An ExitError is the exit code of a program that has said itself what went wrong.
type ExitError struct{ Code int }

func (e *ExitError) Error() string { return fmt.Sprint("exit status ", e.Code) }

// Asking for a signal would stop ignoring it, here and in every child.
var ignoresHangUp = signal.Ignored(syscall.SIGHUP)

// NotifyOfEnd relays the signals that ask this process to end. Under nohup, a hang-up is not one of them.
func NotifyOfEnd(signals chan<- os.Signal) {
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !ignoresHangUp {
		signal.Notify(signals, syscall.SIGHUP)
	}
}

// Foreground runs a program with this one's terminal, and passes signals on to it. This one then ends only after it.
func Foreground(ctx context.Context, env []string, name string, args ...string) error {
	cmd := exec.Command(name, args...)
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	signals := make(chan os.Signal, 4)
	NotifyOfEnd(signals)
	defer signal.Stop(signals)
	if err := Commit(ctx, cmd.Start); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case err := <-done:
			return asExitError(err)
		case received := <-signals:
			// Ctrl-C has reached the program already, and a second would cut its clean-up short.
			var delay time.Duration
			if received == os.Interrupt && hasTerminal() {
				delay = grace
			}
			time.AfterFunc(delay, func() { _ = cmd.Process.Signal(received) }) // it fails if the program has ended
		}
	}
}

func asExitError(err error) error {
	exit, hasExited := errors.AsType[*exec.ExitError](err)
	if !hasExited {
		return err
	}
	if status, isKnown := exit.Sys().(syscall.WaitStatus); isKnown && status.Signaled() {
		return &ExitError{128 + int(status.Signal())} // as a shell has it
	}
	return &ExitError{exit.ExitCode()}
}
