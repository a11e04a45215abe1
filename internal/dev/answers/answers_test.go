package answers

import (
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/inventory"
)

func TestLines(t *testing.T) {
	inv := &inventory.Inventory{
		Hosts:  []*inventory.Host{{Name: "a", Vars: inventory.Map{{Key: "v", Value: 1.0}}}, {Name: "b"}},
		Groups: []*inventory.Group{{Name: "g", Hosts: []string{"b"}}},
	}
	testenv.Equal(t, Value("x", inv, "v"), "x\t1.0\t(skipped)")
	testenv.Equal(t, Groups("y", inv), "[y\ta\t all y\tb\t all g]")
}
