package runner

import (
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/inventory"
)

func TestTheListingStartsWithTheReleasedSecrets(t *testing.T) {
	vars := inventory.Map{{Key: "db", Value: inventory.Map{{Key: "keys", Value: []any{"secret1", "web", "secret2"}}, {Key: "port", Value: "open"}}}}
	inv := &inventory.Inventory{Hosts: []*inventory.Host{{Name: "h", Vars: vars, Sensitive: [][]string{{"db", "keys", "0"}}}}}
	var listing strings.Builder
	testenv.Check(t, WriteListing(&listing, inv))
	testenv.Has(t, listing.String(), `["secret1","secret2"]`+"\n"+`{"_meta"`)
}
