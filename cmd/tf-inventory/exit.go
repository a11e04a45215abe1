package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/child"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/words"
)

var errInterrupted = errors.New("interrupted")

// supervise runs a job until it ends or a signal comes, and returns the exit code.
func supervise(job func(context.Context) error) int {
	abortOnCrash()
	ctx, interrupt := context.WithCancelCause(context.Background())
	defer interrupt(nil)
	signals := make(chan os.Signal, 1)
	child.NotifyOfEnd(signals)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // so that a closed pipe is an error like any other

	done := make(chan error, 1)
	go func() {
		defer func() {
			if recover() != nil { // its value may quote a state
				done <- fmt.Errorf("internal error. Please report it with this stack trace:\n%s", debug.Stack())
			}
		}()
		done <- job(ctx)
	}()
	select {
	case err := <-done:
		return exitCode(err)
	case <-signals:
	}
	interrupt(errInterrupted)
	if child.IsCommitted() {
		return exitCode(<-done)
	}
	child.AwaitCleanup() // and nothing else, as the job may be stuck in a read
	select {
	case err := <-done:
		if errors.As(err, new(*backend.LockLeftError)) { // the user must learn of that
			return exitCode(err)
		}
	case <-time.After(100 * time.Millisecond):
	}
	return exitCode(errInterrupted)
}

func exitCode(err error) int {
	if err == nil {
		return 0
	}
	if exit, isExplained := errors.AsType[*child.ExitError](err); isExplained {
		return exit.Code
	}
	for line := range strings.SplitSeq(words.Lines(err.Error()), "\n") {
		if !strings.HasPrefix(line, " ") { // hints and details are indented
			line = "tf-inventory: " + line
		}
		fmt.Fprintln(os.Stderr, line)
	}
	return failClosed(os.Args)
}

// failClosed keeps the callers that ignore an exit code from going on, and returns that code.
func failClosed(args []string) int {
	switch {
	case isCalledByAnsible(args):
		fmt.Print(stoppingInventory)
		return 0 // or Ansible would not read it
	case asksForLimit(args):
		fmt.Println("!all") // --limit "" would mean every host
	}
	return 1
}

// asksForLimit looks at the words alone, as the error may be that they do not parse.
func asksForLimit(args []string) bool {
	line := strings.ToLower(" " + strings.Join(args, " ") + " ")
	return strings.Contains(line, "-format limit ") || strings.Contains(line, "-format=limit ")
}
