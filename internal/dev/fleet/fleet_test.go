package fleet

import (
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestEveryFormatHoldsTheSameFleet(t *testing.T) {
	for _, format := range []Format{V4, Sorted, V3, Show} {
		state := AWS(120, Shape{Output: true}).State(t, format)
		last := state.Resources[len(state.Resources)-1]
		testenv.Equal(t, len(state.Resources), "252")
		testenv.Equal(t, len(state.Outputs), "1")
		testenv.Equal(t, last.Address(), "module.cell0001.aws_route53_record.node[19]")
	}
}
