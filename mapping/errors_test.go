package mapping

import (
	"errors"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestARefusalShowsItsFirstReasonsAndUnwrapsToAll(t *testing.T) {
	refused := &RefusedError{}
	for _, key := range strings.Fields("a b c d e f g") {
		refused.Reasons = append(refused.Reasons, &RuleError{Key: key, Err: errors.New("wrong")})
	}
	refused.Reasons = append(refused.Reasons, &NoHostsError{Reasons: []string{"x", "y"}})
	testenv.Has(t, refused, "d: wrong\ne: wrong\nand 3 more")
	empty, _ := errors.AsType[*NoHostsError](refused)
	testenv.Equal(t, empty, "no hosts:\n  x\n  y")
}
