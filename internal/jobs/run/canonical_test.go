package run

import (
	"encoding/json"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

func TestAStatesTypeWrapperIsNoChange(t *testing.T) {
	planned := tfstate.ValueOf(json.RawMessage(`"a"`))
	for stored, want := range map[string]string{
		`{"type": "string", "value": "a"}`: "false",
		`{"type": "string", "value": "b"}`: "true",
		`{"kind": "string", "value": "a"}`: "true",
		`{"type": "string", "wraps": "a"}`: "true",
	} {
		testenv.Equal(t, changes(tfstate.ValueOf(json.RawMessage(stored)), planned), want)
	}
}
