package lists

import (
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
)

func TestEachItemIsInOnePart(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	for n, wantParts := range map[int]int32{0: 1, 999: 1, 1000: 2, 1501: 3, 10_001: 4} {
		visits := make([]int, n)
		var parts atomic.Int32
		err := InParallel(n, func(from, to int) error {
			parts.Add(1)
			for i := from; i < to; i++ {
				visits[i]++
			}
			return nil
		})
		if err != nil || parts.Load() != wantParts || slices.ContainsFunc(visits, func(count int) bool { return count != 1 }) {
			t.Errorf("%d items: %d parts, %v", n, parts.Load(), err)
		}
	}
}

func TestTheEarliestErrorWins(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	err := InParallel(4000, func(from, _ int) error { return fmt.Errorf("from %d", from) })
	if err.Error() != "from 0" {
		t.Error(err)
	}
}
