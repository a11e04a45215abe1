package mapper_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// connect builds a state's inventory, with outputs given as JSON. Only the file "here" is on the disk.
func connect(t *testing.T, rules mapping.Rules, outputs string, lines ...string) (*mapping.Result, error) {
	t.Helper()
	m, err := compile(rules)
	testenv.Check(t, err)
	text := strings.Replace(fleet.Lines(strings.Join(lines, "\n")), `"resources"`, `"outputs": {`+outputs+`}, "resources"`, 1)
	state, err := tfstate.Read(strings.NewReader(text), m.Keep())
	testenv.Check(t, err)
	return m.Build([]stack.Stack{{State: state, Location: "s"}}, nil)
}

// reached returns how each host and outside bastion is reached, and then the warnings.
func reached(t *testing.T, rules mapping.Rules, outputs string, lines ...string) string {
	t.Helper()
	result, err := connect(t, rules, outputs, lines...)
	if err != nil {
		return err.Error()
	}
	connections := connection.ByHost(result.Inventory, inventory.Surroundings{})
	var parts []string
	for _, h := range slices.Concat(result.Inventory.Hosts, result.Inventory.Bastions) {
		c := connections[h.Name]
		fields := fmt.Sprint(h.Name, "=", c.Address, " ", c.Port, " ", c.User, " ", c.KeyFile, " ", h.Via, " ", h.ViaUser, " ", h.ViaPort)
		parts = append(parts, strings.Join(strings.Fields(fields), " "))
	}
	return strings.Join(append(parts, result.Warnings...), "; ")
}

const (
	gate   = `hcloud_server.gate {"id": "1", "name": "gate", "ipv4_address": "203.0.113.1", "image": "debian-12", "ssh_keys": ["k"]}`
	inner  = `hcloud_server.inner {"id": "2", "name": "inner", "ipv4_address": "203.0.113.2", "network": [{"ip": "10.0.0.2"}]}`
	hasKey = `hcloud_ssh_key.k {"id": "k", "public_key": "ssh-rsa AAAA"}
		tls_private_key.k {"public_key_openssh": "ssh-rsa AAAA", "private_key_pem": "top-secret"}`
)

func TestSSHFromState(t *testing.T) {
	keyAt := func(name string) string { return `local_file.k {"filename": "` + name + `", "content": "top-secret"}` }
	both := mapping.Rules{SSHFromState: []string{"login", "key"}}
	testenv.Equal(t, reached(t, mapping.Rules{}, "", gate, hasKey, keyAt("here")), "gate=203.0.113.1")
	testenv.Equal(t, reached(t, both, "", gate, inner, hasKey, keyAt("here")), "gate=203.0.113.1 root /infra/here; inner=203.0.113.2")
	testenv.Has(t, reached(t, both, "", gate, hasKey, keyAt("gone")), "gate=203.0.113.1 root; s: the key file /infra/gone is not on this disk")
	testenv.Equal(t, reached(t, mapping.Rules{SSHFromState: []string{"login"}, AutoGroups: []string{}}, "", gate, hasKey, keyAt("here")), "gate=203.0.113.1 root")
	both.Vars = inventory.Map{{Key: "ansible_user", Value: "ops"}, {Key: "ansible_private_key_file", Value: "mine"}}
	testenv.Equal(t, reached(t, both, "", gate, hasKey, keyAt("here")), "gate=203.0.113.1 ops mine")
}

func TestAddressByID(t *testing.T) {
	testenv.Equal(t, reached(t, mapping.Rules{Address: []string{"id"}, Bastion: "gate"}, "", gate, inner), "gate=1; inner=2 gate")
	testenv.Equal(t, reached(t, mapping.Rules{Address: []string{"id", "name"}}, "", `hcloud_server.a {"id": "-oProxyCommand=x", "name": "a"}`), "a=a")
}

func TestABastionWithItsUser(t *testing.T) {
	all := inventory.Map{{Key: "ansible_user", Value: "app"}, {Key: "ansible_port", Value: 22}, {Key: "ansible_ssh_private_key_file", Value: "k"}}
	for bastion, want := range map[string]string{
		"ops@jump.example.com:2200": "gate=203.0.113.1 22 app k jump.example.com; inner=10.0.0.2 22 app k jump.example.com; jump.example.com=jump.example.com 2200 ops k",
		"ops@[2001:db8::1]":         "2001:db8::1=2001:db8::1 ops k",
		"ops@gate:2200":             "gate=203.0.113.1 22 app k; inner=10.0.0.2 22 app k gate ops 2200",
		"ops@203.0.113.1":           "gate=203.0.113.1 22 app k; inner=10.0.0.2 22 app k gate ops",
		"a@b":                       "gate=203.0.113.1 22 app k; inner=10.0.0.2 22 app k gate",
		"jump.example.com":          "is written USER@HOST[:PORT]",
		"ops@-oProxyCommand=x":      "no host, and no group",
		"ops@jump:0":                "no host, and no group",
	} {
		testenv.Has(t, reached(t, mapping.Rules{Bastion: bastion, Vars: all, Members: map[string][]string{"a@b": {"gate"}}}, "", gate, inner), want)
	}
	result, err := connect(t, mapping.Rules{Bastion: "ops@gate:2200", Vars: all}, "", gate, inner)
	testenv.Check(t, err)
	testenv.Has(t, result.Inventory.Host("inner").Vars.Text("ansible_ssh_common_args"), "-p 2200 -l ops -i k -- 203.0.113.1")
}

func TestAnOutputBeatsAnAddressFromCloudInit(t *testing.T) {
	const lab = `xenorchestra_vm.a {"name_label": "lab", "cloud_network_config": "ethernets: {a: {addresses: [10.0.0.1/24, 203.0.113.1/24]}}"}`
	testenv.Equal(t, reached(t, mapping.Rules{}, "", lab), "lab=10.0.0.1")
	testenv.Equal(t, reached(t, mapping.Rules{}, `"vms": {"value": [{"name": "lab", "ip": "10.0.0.9"}]}`, lab), "lab=10.0.0.9")
}

func TestHostsWithoutAnAddressAreCounted(t *testing.T) {
	result, err := connect(t, mapping.Rules{}, "", gate, `xenorchestra_vm.a {"name_label": "lab"}`, `kubevirt_virtual_machine.a {"metadata": [{"name": "pod"}]}`)
	testenv.Check(t, err)
	testenv.Equal(t, result.Unaddressed, "[lab]")
}

func TestEveryTypeMergesWithOutputsByOneRule(t *testing.T) {
	for _, machine := range []string{
		`vkcs_compute_instance.web {"id": "1", "name": "web-1", "access_ip_v4": "10.0.0.1"}`,
		`openstack_compute_instance_v2.web {"id": "1", "name": "web-1", "access_ip_v4": "10.0.0.1"}`,
	} {
		testenv.Equal(t, reached(t, mapping.Rules{}, `"ips": {"value": ["10.0.0.1"]}`, machine), "web-1=10.0.0.1")
	}
}

func TestAnEntryAmendsABuiltInType(t *testing.T) {
	rules := mapping.Rules{ResourceTypes: map[string]*mapping.ResourceType{"vkcs_compute_instance": {PrivateIP: []string{"fixed_ip"}}}}
	testenv.Equal(t, reached(t, rules, "", `vkcs_compute_instance.a {"name": "a", "access_ip_v4": "10.0.0.1", "fixed_ip": "10.0.0.2"}`), "a=10.0.0.2")
}

func TestVagrantsMachinesKeepTheirPorts(t *testing.T) {
	const box = `vagrant_vm.a {"machine_names": ["web", "db"], "ssh_config": [{"host": "127.0.0.1", "port": "2222", "user": "vagrant"}, {"host": "127.0.0.1", "port": "x"}]}`
	testenv.Equal(t, reached(t, mapping.Rules{}, "", box), "db=db; web=127.0.0.1 2222 vagrant")
	testenv.Equal(t, reached(t, mapping.Rules{Address: []string{"private", "name"}}, "", box), "db=db; web=127.0.0.1 2222 vagrant")
}
