package diff

import (
	"fmt"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/mapping"
)

func kindsOf(r *Report) (kinds []string) {
	for _, h := range r.Hosts {
		kinds = append(kinds, h.Name+":"+h.Change)
	}
	return kinds
}

func TestReplacementsThatOnlyAPlanKnows(t *testing.T) {
	report := Compare(parsed(t, "edited x=1\ngone\nsame"), parsed(t, "edited x=2\nnew\nsame"))
	report.Mark(map[string]string{"edited": Replaced, "gone": Replaced, "new": Replaced, "same": Replaced})
	report.Only(nil)
	testenv.Equal(t, kindsOf(report), "[edited:replaced gone:removed new:added same:replaced]")
	report.Only([]string{Added, Removed})
	testenv.Equal(t, kindsOf(report), "[gone:removed new:added]")
}

func TestAPlannedMachinesNameIsNotShownAsItsAddress(t *testing.T) {
	report := Compare(parsed(t, "edited ansible_host=edited x=1\nrebuilt ansible_host=10.0.0.1"), parsed(t, "edited ansible_host=edited x=2\nfixed ansible_host=10.0.0.3\nnew ansible_host=new\nrebuilt ansible_host=rebuilt"))
	report.Mark(map[string]string{"rebuilt": Replaced})
	report.markUnknownAddresses()
	var addresses []string
	for _, h := range report.Hosts {
		addresses = append(addresses, h.Address)
	}
	testenv.Equal(t, addresses, "[edited 10.0.0.3 (known after apply) (known after apply)]")
	testenv.Has(t, report.Text(false), `ansible_host: "10.0.0.1" -> "(known after apply)"`)
}

func TestAMarkOfARebuildCountsOnlyIfBothSidesHaveOne(t *testing.T) {
	const unmarked, marked = `a tf="{'id': '1'}"`, `a tf="{'id': '1', 'boot_disk': '%d'}"`
	first, second := parsed(t, fmt.Sprintf(marked, 1)), parsed(t, fmt.Sprintf(marked, 2))
	testenv.Equal(t, kindsOf(Compare(parsed(t, unmarked), first)), "[]")
	testenv.Equal(t, kindsOf(Compare(first, parsed(t, unmarked))), "[]")
	testenv.Equal(t, kindsOf(Compare(first, second)), "[a:replaced]")
}

func TestARoleLeavesOutTheEnvironment(t *testing.T) {
	roles := Roles{}
	note := roles.noting("dev")
	for host, verdict := range map[string]mapping.Verdict{"a": mapping.IsHost, "b": mapping.NameOnly, "c": mapping.Stopped} {
		note(mapping.Decision{Host: host, Verdict: verdict, Subject: "x_vm." + host, Source: "envs/dev"})
	}
	testenv.Equal(t, roles, "map[a:[x_vm.a in envs/ x_vm.a] b:[x_vm.b in envs/ x_vm.b]]")
}
