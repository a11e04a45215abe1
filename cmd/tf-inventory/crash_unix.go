//go:build unix

package main

import (
	"runtime/debug"
	"syscall"
)

// abortOnCrash ends a crash, such as running out of memory, with a signal.
// Go would exit with 2, which here means that there are differences.
func abortOnCrash() {
	_ = syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{}) // a core file would hold the state
	debug.SetTraceback("crash")
}
