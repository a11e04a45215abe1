package compat

import (
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/mapper"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/mapping"
)

func listed(t *testing.T, mode string, rules mapping.Rules, machine fleet.Instance) string {
	s := &Settings{Rules: rules, Sources: source.Specs("-")}
	testenv.Check(t, Apply(mode, s, nil))
	m, err := mapper.Compile(s.ForMapper())
	testenv.Check(t, err)
	result, err := m.Build([]stack.Stack{{State: fleet.Of(machine).State(t, fleet.V4)}}, mapper.Trace{})
	if err != nil {
		return err.Error()
	}
	h := result.Inventory.Hosts[0]
	return h.Name + " at " + h.Vars.Text("ansible_host")
}

func TestAddressOverridesEachToolsOwnChoice(t *testing.T) {
	type obj = fleet.Object
	for _, c := range []struct {
		mode           string
		machine        fleet.Instance
		usual, private string
	}{
		{"terraform-inventory", fleet.Instance{Type: "aws_instance", Attributes: obj{"public_ip": "192.0.2.1", "private_ip": "10.0.0.1"}}, "192.0.2.1 at 192.0.2.1", "10.0.0.1 at 10.0.0.1"},
		{"Kubespray", fleet.Instance{Type: "openstack_compute_instance_v2", Attributes: obj{"name": "m", "access_ip_v4": "192.0.2.1", "network": []any{obj{"fixed_ip_v4": "10.0.0.1"}}}}, "m at 192.0.2.1", "m at 10.0.0.1"},
		{"sacloud", fleet.Instance{Type: "sakura_server", Attributes: obj{"name": "m", "ip_address": "10.0.0.1"}}, "m at m", "m at 10.0.0.1"},
	} {
		c.machine.Name = "r"
		testenv.Equal(t, listed(t, c.mode, mapping.Rules{RequireTags: []string{}}, c.machine), c.usual)
		testenv.Equal(t, listed(t, c.mode, mapping.Rules{RequireTags: []string{}, Address: []string{"private"}}, c.machine), c.private)
		testenv.Has(t, listed(t, c.mode, mapping.Rules{RequireTags: []string{}, Address: []string{"ipv6"}}, c.machine), "has no address that is ipv6")
	}
}

func TestModesAndFlags(t *testing.T) {
	testenv.Equal(t, ByLink("bin/terraform-inventory.exe"), "terraform-inventory")
	testenv.Equal(t, ByLink("tf-inventory"), "")
	testenv.Has(t, Apply("other", &Settings{}, nil), `compat: "other" is not one of aws_ec2`)
	testenv.Equal(t, Apply("", &Settings{}, Flags{"root": "."}), "--root needs --compat kubespray")
}
