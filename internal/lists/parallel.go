package lists

import (
	"cmp"
	"runtime"
	"sync"
)

const (
	mostParts    = 4
	smallestPart = 500
)

// InParallel calls f on parts of a list of n items at once. f may touch only its own
// items, so the result, and which error is returned, is that of one pass.
func InParallel(n int, f func(from, to int) error) error {
	parts := min(runtime.GOMAXPROCS(0), mostParts, n/smallestPart)
	if parts < 2 {
		return f(0, n)
	}
	failures := make([]error, parts)
	var group sync.WaitGroup
	for i := range parts {
		group.Go(func() { failures[i] = f(i*n/parts, (i+1)*n/parts) })
	}
	group.Wait()
	return cmp.Or(failures...)
}

// EachInParallel calls f with each index of a list of n items, several at once. f may touch only that item.
func EachInParallel(n int, f func(i int)) {
	_ = InParallel(n, func(from, to int) error {
		for i := from; i < to; i++ {
			f(i)
		}
		return nil
	})
}
