package yamlfile

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
)

func TestFlowReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"a", "1", "~", "/", ".", "no", "null", `"`, "'", `\`, " ", "#", ":", ",", "\n", "é", "{{ x }}", "-", "@", "inf", "_", "e"}
	for range 3000 {
		text := ""
		for range random.IntN(4) {
			text += pieces[random.IntN(len(pieces))]
		}
		want := inventory.Map{{Key: text, Value: []any{text, jsonvar.Trusted(text), int64(1), 1e21, 2.0, true, nil}}}
		root, err := Parse([]byte(Flow(want)))
		if err != nil {
			t.Fatalf("%s: %v", Flow(want), err)
		}
		if got, err := Value(root); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s reads back as %#v, %v", Flow(want), got, err)
		}
	}
}
