package main

import "runtime/debug"

// abortOnCrash ends a crash, such as running out of memory, with an exception.
// Go would exit with 2, which here means that there are differences.
func abortOnCrash() { debug.SetTraceback("crash") }
