package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// deferCollection puts off the first garbage collection until the heap is about 60 MiB.
// Nearly all that a run allocates stays in use, and most runs end before that.
func deferCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(1500) // of the runtime's first goal, which is 4 MiB
	restore := func(percent int) { debug.SetGCPercent(percent) }
	runtime.AddCleanup(new([64]byte), restore, usual) // the first collection frees it
}
