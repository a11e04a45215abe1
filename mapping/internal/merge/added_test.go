package merge

import (
	"slices"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/hosts/address"
)

func TestOutputsComeBeforeMachinesOfAddedTypes(t *testing.T) {
	for outputs, want := range map[string]string{
		`{"o": {"app": "10.0.0.1"}}`:                              "app as x_vm.r_m; n as x_vm.r_n",
		`{"o": {"app": "10.0.0.1", "twin": "10.0.0.1"}}`:          "app as x_vm.r_m; n as x_vm.r_n; twin as output.o",
		`{"o": {"far": "10.0.0.3"}}`:                              "far as output.o; m as x_vm.r_m; n as x_vm.r_n",
		`{"o": {"app": {"host": "10.0.0.1"}}, "p": ["10.0.0.2"]}`: "app as x_vm.r_m; n as x_vm.r_n",
	} {
		set := newSet(outputs, "m="+a, "n="+b)
		for _, m := range set.Machines {
			m.Origin.Type.IsAdded = true
		}
		var hosts []string
		for _, h := range merged(t, set).Candidates {
			hosts = append(hosts, h.Name+" as "+h.Origin.Subject())
		}
		slices.Sort(hosts)
		testenv.Equal(t, strings.Join(hosts, "; "), want)
	}
}

func TestABootAddressIsTheLastResort(t *testing.T) {
	boot, _ := address.Parse(c, address.ByRange)
	for outputs, want := range map[string]string{"": c, `{"o": {"m": {"ip": "10.0.0.1"}}}`: a} {
		set := newSet(outputs, "m")
		set.Machines[0].Facts.BootAddresses = []address.Address{boot}
		testenv.Equal(t, merged(t, set).Candidates[0].Facts.Addresses[0].Text, want)
	}
}
