package explain

import (
	"fmt"
	"testing"

	tfinventory "github.com/tf-inventory/tf-inventory"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

func account() *Account {
	host := &inventory.Host{Name: "web", Vars: inventory.Map{{Key: "ansible_host", Value: "10.0.0.1"}, {Key: "licence", Value: "SECRET"}}}
	return &Account{
		Outcome: &build.Outcome{
			Config: &config.Config{},
			Stacks: []tfinventory.State{{State: &tfstate.State{Serial: 3}, Location: "app", Wildcards: map[string]string{"env": "dev"}, PassedOver: []string{"modules/vm"}}},
			Result: &mapping.Result{Inventory: &inventory.Inventory{Hosts: []*inventory.Host{host}}},
		},
		Decisions: []mapping.Decision{
			{Source: "app", Subject: "x_vm.web", Host: "web", Verdict: mapping.IsHost},
			{Source: "app", Subject: "x_vm.off", Host: "off", Verdict: mapping.Stopped, Reason: "it is off"},
			{Source: "app", Subject: "db", Verdict: mapping.Value, Reason: "output.db in app"},
			{Subject: "rename: gone", Verdict: mapping.Unmatched, Reason: "no host"},
			{Host: "web", About: mapping.AboutVariable, Key: "licence", Reason: "compose"},
		},
	}
}

func TestOverview(t *testing.T) {
	for _, want := range []string{
		"app  state, env=dev, serial 3", "Skipped, as they have no state\n  modules/vm", "web  10.0.0.1  x_vm.web",
		"Not a host: stopped (1)", "Values of state_vars (1)\n  db  output.db in app", "Keys and rules that apply to no host (1)\n  rename: gone",
	} {
		testenv.Has(t, account().Overview(), want)
	}
}

func TestHost(t *testing.T) {
	for name, want := range map[string]string{"web": "Variables\n  licence  compose\n", "off": "off is not a host", "wab": "the nearest is web"} {
		testenv.Has(t, fmt.Sprint(account().About(name)), want)
	}
}
