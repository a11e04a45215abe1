package lists

import (
	"slices"
	"strings"
	"testing"
)

func TestOrder(t *testing.T) {
	want := strings.Fields("1 10.0.0.9 10.0.0.10 node node-0 node-02 node-2 node-2a node-10 node-99999999999999999999 node.1 node1 node_1 nodea")
	byCompare, bySort := slices.Clone(want), slices.Clone(want)
	slices.Reverse(byCompare)
	slices.Reverse(bySort)
	slices.SortFunc(byCompare, CompareNaturally)
	SortNaturally(bySort, strings.Clone)
	if !slices.Equal(byCompare, want) || !slices.Equal(bySort, want) {
		t.Errorf("Compare gives %v, and Sort %v", byCompare, bySort)
	}
}
