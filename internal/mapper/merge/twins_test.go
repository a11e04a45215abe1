package merge

import (
	"fmt"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/mapper/claim"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/sketch"
)

func TestAMachineInTwoStates(t *testing.T) {
	older, newer, elsewhere := sketch.Source("A", nil), sketch.Source("B", nil), sketch.Source("C", nil)
	older.Workspace, elsewhere.Workspace = "prod", "dev"
	const apart = "first second @g[first] @h[second] []"
	for name, test := range map[string]struct {
		source                  *claim.Source
		resource, address, want string
	}{
		"is one host": {
			newer, `x_vm.b {"id": "7"}`, a,
			"first @g[first] @h[first] [a machine that is in two states is one host, with the groups of both: x_vm.a in A is also x_vm.b in B]",
		},
		"but not with another id":      {newer, `x_vm.b {"id": "8"}`, a, apart},
		"nor with another type":        {newer, `y_vm.b {"id": "7"}`, a, apart},
		"nor with another address":     {newer, `x_vm.b {"id": "7"}`, b, apart},
		"nor in another workspace":     {elsewhere, `x_vm.b {"id": "7"}`, a, apart},
		"nor twice in the first state": {older, `x_vm.b {"id": "7"}`, a, apart},
	} {
		t.Run(name, func(t *testing.T) {
			d := draft.New(false)
			d.Sources = []*claim.Source{older, newer}
			sketch.Add(d, sketch.Machine(older, `x_vm.a {"id": "7"}`, "first", a), "g")
			sketch.Add(d, sketch.Machine(test.source, test.resource, "second", test.address), "h")
			JoinTwins(d)
			testenv.Equal(t, fmt.Sprint(sketch.Draft(d), " ", d.Warnings), test.want)
		})
	}
}
