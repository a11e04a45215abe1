package lists

import (
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func isEven(n int) bool { return n%2 == 0 }

func TestSteps(t *testing.T) {
	items := []int{3, 2, 5, 4}
	testenv.Equal(t, Every(items, isEven), "false")
	testenv.Equal(t, Every(Filter(items, isEven), isEven), "true")
	testenv.Equal(t, Every(nil, isEven), "true")
	testenv.Equal(t, Map(items, isEven), "[false true false true]")
	testenv.Equal(t, Without(items, []int{5, 6}), "[3 2 4]")
	testenv.Equal(t, SameSet(items, []int{2, 3, 4, 5}), "true")
	testenv.Equal(t, SameSet(items, []int{2, 3, 4, 6}), "false")
	testenv.Equal(t, SameSet(items[:1], items), "false")
	testenv.Equal(t, Partition(items, isEven), "[[3 5] [2 4]]")
	testenv.Equal(t, Distinct(append(items, 3)), "[2 3 4 5]")
	testenv.Equal(t, items, "[3 2 5 4]")
}

func TestAPartIsAllTheItemsWithItsKey(t *testing.T) {
	testenv.Check(t, flag.Set("rapid.seed", "1"))
	rapid.Check(t, func(t *rapid.T) {
		items := rapid.SliceOf(rapid.IntRange(0, 20)).Draw(t, "items")
		key := func(n int) int { return n % 3 }
		parts := Partition(items, key)
		for _, part := range parts {
			if !slices.Equal(part, Filter(items, func(n int) bool { return key(n) == key(part[0]) })) {
				t.Fatal(parts)
			}
		}
		if len(slices.Concat(parts...)) != len(items) {
			t.Fatal(parts)
		}
	})
}
