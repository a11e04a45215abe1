package draft

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/inventory"
)

// MarkAll returns a mark on each of vars.
func MarkAll(vars inventory.Map) [][]string {
	marks := make([][]string, len(vars))
	for i, f := range vars {
		marks[i] = []string{f.Key}
	}
	return marks
}

// Below returns marks as they read once their values stand below prefix.
func Below(marks [][]string, prefix ...string) [][]string {
	var moved [][]string
	for _, path := range marks {
		moved = append(moved, slices.Concat(prefix, path))
	}
	return moved
}
