package record

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/inventory"
)

func parseInventory(t *testing.T, text string) *inventory.Inventory {
	inv, err := inventory.ParseJSON([]byte(text))
	testenv.Check(t, err)
	return inv
}

func listing(t *testing.T, inv *inventory.Inventory) string {
	var text strings.Builder
	testenv.Check(t, inv.WriteJSON(&text))
	return strings.TrimSpace(text.String())
}

func TestARecordIsReadBackAndIsStillAnInventory(t *testing.T) {
	inv := parseInventory(t, `{"web": ["a", "b"], "_meta": {"hostvars": {"a": {"x": 1}}}}`)
	r := New()
	r.Environment = Environment{"env": {"dev"}}
	r.Fingerprints["a"] = Fingerprint{Entry: "1", Inputs: []*Set{NewSet(map[string]string{"role web": "2"})}}
	r.Fingerprints["b"] = Fingerprint{Entry: "3"}
	text, err := r.JSON(inv)
	testenv.Check(t, err)
	read, err := Parse(text)
	testenv.Check(t, err)
	if difference := cmp.Diff(r, read, cmp.AllowUnexported(Set{})); difference != "" {
		t.Error(difference)
	}
	testenv.Equal(t, listing(t, parseInventory(t, string(text))), listing(t, inv))
}

func TestADamagedRecordIsAnError(t *testing.T) {
	for part, want := range map[string]string{
		`{"format": 2}`: "a later release",
		`[]`:            "damaged",
		`{"format": 1, "salt": "s", "hosts": {"a": {"sets": [0]}}}`: "damaged",
	} {
		_, err := Parse([]byte(`{"_meta": {"tf_inventory": ` + part + `}}`))
		testenv.Has(t, err, want)
	}
}

// The seals that are taken over from the record must be those that would be computed.
func TestASealDependsOnlyOnItsInputAndTheSalt(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	r := New()
	hashes := map[string][]byte{}
	for range 12 {
		for range 3 {
			name := fmt.Sprint("input ", random.IntN(12))
			hashes[name] = []byte{byte(random.IntN(3))}
			if random.IntN(4) == 0 {
				delete(hashes, name)
			}
		}
		fresh := &Record{Salt: r.Salt}
		if !maps.Equal(r.Seal(hashes), fresh.Seal(hashes)) {
			t.Fatalf("the seals of %v differ", hashes)
		}
	}
	one, other := map[string][]byte{"a": {1}}, map[string][]byte{"a": {2}}
	if seal := r.Seal(one)["a"]; seal == r.Seal(other)["a"] || seal == New().Seal(one)["a"] {
		t.Error("a seal ignores its input or the salt")
	}
}

func TestMerge(t *testing.T) {
	old := parseInventory(t, `{"web": ["done", "failed", "gone"], "old": ["failed"], "_meta": {"hostvars": {"done": {"v": 1}, "failed": {"v": 1}}}}`)
	now := parseInventory(t, `{"web": ["done", "failed", "new"], "new": ["failed"], "_meta": {"hostvars": {"done": {"v": 2}, "failed": {"v": 2}}}}`)
	testenv.Equal(t, listing(t, Merge(old, now, map[string]bool{"failed": true, "gone": true, "new": true})),
		`{"_meta":{"hostvars":{"done":{"v":2},"failed":{"v":1},"gone":{}}},"all":{"hosts":["done","failed","gone"]},`+
			`"new":{"hosts":[]},"old":{"hosts":["failed"]},"web":{"hosts":["done","failed","gone"]}}`)
}

func TestEnvironments(t *testing.T) {
	for name, c := range map[string]struct {
		was, is, chosen string
		isRefused       bool
	}{
		"the same":              {was: "dev", is: "dev", chosen: "env"},
		"another":               {was: "dev", is: "prod", isRefused: true},
		"beside a shared state": {was: "default dev", is: "default prod", isRefused: true},
		"a new state":           {was: "app", is: "app db"},
		"a state that is gone":  {was: "app db", is: "app"},
		"a choice among them":   {was: "dev prod", is: "prod", chosen: "env", isRefused: true},
		"not known now":         {was: "dev"},
	} {
		err := Environment{"env": strings.Fields(c.was)}.Check(Environment{"env": strings.Fields(c.is)}, []string{c.chosen})
		if (err != nil) != c.isRefused {
			t.Errorf("%s: %v", name, err)
		}
	}
}
