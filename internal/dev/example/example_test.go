package example

import (
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestTheResultsReplaceThoseThatAnExampleHas(t *testing.T) {
	shared := txtar.Parse([]byte(`-- config --
auto_groups: []
vars: {from: file}
-- state --
hcloud_server.a {"name": "a", "ipv4_address": "192.0.2.1"}
`))
	example := txtar.Parse([]byte(`its name
-- config --
vars: {from: example}
-- routes --
out of date
-- stderr --
out of date
`))
	testenv.Equal(t, string(txtar.Format(withResults(t, example, shared))), `its name
-- config --
vars: {from: example}
-- inventory --
a ansible_host=192.0.2.1
[all:vars]
from=example
-- routes --
a directly
`)
}
