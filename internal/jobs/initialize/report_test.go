package initialize

import (
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

func TestAReportHasNoEmptySection(t *testing.T) {
	built := &mapping.Result{Inventory: &inventory.Inventory{Hosts: []*inventory.Host{{Name: "a"}}}}
	var r report
	r.hosts(built)
	r.choices(nil)
	r.misses(nil, "advice")
	testenv.Equal(t, r.String(), "It finds 1 host: a\n")

	built.Unaddressed = []string{"a"}
	r.hosts(built)
	testenv.Has(t, r.String(), "no address for 1 host, which can be reached only by name: a\n")
}

func TestTheGuardJoinsAnAnsibleConfig(t *testing.T) {
	for text, want := range map[string]string{
		"[defaults]\nforks = 20":                "[defaults]\nforks = 20\n\n[inventory]\nGUARD\n",
		"[inventory]\r\ncache = no\r\n":         "[inventory]\r\nGUARD\r\ncache = no\r\n",
		"[inventory]\n# note\n  cache = no\n":   "[inventory]\n# note\n  GUARD\n  cache = no\n",
		"[inventory]\n[defaults]\nforks = 20\n": "[inventory]\nGUARD\n[defaults]\nforks = 20\n",
	} {
		testenv.Equal(t, withGuard(text), strings.ReplaceAll(want, "GUARD", guard))
	}
}
