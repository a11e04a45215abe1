package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

// Nearly all that a run allocates stays in use, and it is less than the states
// that it reads. So the first garbage collection waits until the heap is as
// large as they are, within these bounds, and most runs end before that.
const (
	leastHeap = 40 << 20
	mostHeap  = 512 << 20
	heapUnit  = 4 << 20 // the runtime's first goal at GOGC=100
)

// A collector times the first garbage collection. Later ones come as usual.
type collector struct {
	mu         sync.Mutex
	read, goal int64
	deferring  bool
}

func deferCollection() *collector {
	c := &collector{goal: leastHeap, deferring: os.Getenv("GOGC") == ""}
	if c.deferring {
		runtime.AddCleanup(new([64]byte), c.resume, debug.SetGCPercent(100*leastHeap/heapUnit))
	}
	return c
}

// Write counts state that has been read, and keeps none of it.
func (c *collector) Write(state []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// A change stops the world, so it is made in large steps.
	if c.read += int64(len(state)); c.deferring && c.read > c.goal+leastHeap/2 && c.goal < mostHeap {
		c.goal = min(c.read, mostHeap)
		debug.SetGCPercent(int(100 * c.goal / heapUnit))
	}
	return len(state), nil
}

func (c *collector) resume(percent int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.deferring = false
	debug.SetGCPercent(percent)
}
