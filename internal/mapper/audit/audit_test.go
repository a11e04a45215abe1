package audit

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/mapper/claim"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/find"
	"github.com/tf-inventory/tf-inventory/internal/mapper/merge"
	"github.com/tf-inventory/tf-inventory/internal/mapper/sketch"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

const web = `aws_instance.web {"private_ip": "10.0.0.1", "tags": {"Name": "web"}}`

func audited(t *testing.T, state *tfstate.State, outputs ...string) string {
	o := sketch.Options(mapping.Rules{Outputs: outputs})
	set, err := find.Claims(sketch.Source("A", state), o)
	testenv.Check(t, err)
	d := draft.New(true)
	testenv.Check(t, merge.Claims(d, []*claim.Set{set}, o))
	States(d, []*claim.Set{set}, o)
	return fmt.Sprint("refused:", d.Refusals(), " warned:", d.Warnings, " ", d.Remarks)
}

const sound = "refused:[] warned:[]"

func TestUnknownTypes(t *testing.T) {
	for name, c := range map[string]struct{ outputs, resource, want string }{
		"with an address":    {"", `acme_vm.a {"name": "a", "nics": [{"ip": "10.0.0.9"}]}`, `set "resource_types: {acme_vm: {name: name, private_ip: nics.0.ip}}" to make it a host, or "resource_types: {acme_vm: null}"`},
		"without one":        {"", `acme_vm.a {"name": "a"}`, "refused:[] warned:[A: acme_vm.a is named like a machine"},
		"a service":          {"", `acme_dhcp_server.a {"ip": "10.0.0.9"}`, "refused:[] warned:[A: acme_dhcp"},
		"a known service":    {"", `sakuracloud_gslb_server.a {"ipaddress": "192.0.2.9"}`, sound},
		"a host's record":    {"", `acme_server.a {"ip": "10.0.0.1"}`, sound},
		"given by an output": {`{"o": {"a": {"ansible_host": "10.0.0.9"}}}`, `acme_vm.a {"ip": "10.0.0.9"}`, sound},
		"a data source":      {"", `data.acme_vm.a {"ip": "10.0.0.9"}`, sound},
		"another name":       {"", `acme_box.a {"ip": "10.0.0.9"}`, sound + " [{{A acme_box.a  unknown type"},
		"a node pool":        {"", `aws_eks_node_group.a`, sound + " [{{A aws_eks_node_group.a  pool"},
	} {
		t.Run(name, func(t *testing.T) { testenv.Has(t, audited(t, sketch.State(c.outputs, web, c.resource)), c.want) })
	}
}

func TestTheLineForAnUnknownTypeKeepsTheHostsOfOutputs(t *testing.T) {
	state := sketch.State(`{"ips": ["10.0.0.5"]}`, `acme_vm.a {"ip": "10.0.0.9"}`)
	testenv.Has(t, audited(t, state), `ip}}" and "outputs: [ips]" and "hosts_from: [outputs, resources]" to make it a host`)
	testenv.Has(t, audited(t, state, "ips"), sound)
}

func TestSensitiveOutputs(t *testing.T) {
	for name, c := range map[string]struct{ outputs, want string }{
		"a host of its own": {
			`{"db!": {"pg": {"ansible_host": "192.0.2.77"}}, "ips": ["10.0.0.1"], "lb": "192.0.2.1"}`,
			`set "outputs: [db, ips]" and "hosts_from: [outputs, resources]" to read it, or "outputs: [ips]" and`,
		},
		"no other output":      {`{"db!": {"pg": {"host": "192.0.2.77", "port": 22}}}`, `or "hosts_from: [resources]" to leave them out`},
		"a machine by name":    {`{"db!": {"web": {"ansible_host": "192.0.2.77"}}}`, sound},
		"a machine by address": {`{"db!": {"pg": {"ansible_host": "10.0.0.1"}}}`, sound},
		"a service":            {`{"db!": {"host": "192.0.2.77", "port": 5432}}`, sound},
	} {
		t.Run(name, func(t *testing.T) {
			got := audited(t, sketch.State(c.outputs, web))
			testenv.Has(t, got, c.want)
			testenv.Equal(t, strings.Contains(got, "192.0.2.77") || strings.Contains(got, "pg"), "false")
		})
	}
}

func TestOutputsOfAFailedApply(t *testing.T) {
	const stale = "an output gives app an address that no resource has, and terraform_data.bad is tainted"
	for name, c := range map[string]struct{ good, bad, want string }{
		"stale":                     {`"192.0.2.20"`, `"192.0.2.21"`, stale},
		"current":                   {`"192.0.2.10"`, `"192.0.2.21"`, sound},
		"current, inside a setting": {`"ip=192.0.2.10/24,gw=192.0.2.1"`, `"192.0.2.21"`, sound},
		"current, inside a URL":     {`"ssh://192.0.2.10:22/x"`, `"192.0.2.21"`, sound},
		"only a longer one":         {`"192.0.2.100"`, `"192.0.2.21"`, stale},
		"the tainted one's own":     {`""`, `"192.0.2.10"`, sound},
		"a tainted network":         {`""`, `["192.0.2.0/24", "0.0.0.0"]`, sound},
	} {
		t.Run(name, func(t *testing.T) {
			state := sketch.State(`{"app": {"ansible_host": "192.0.2.10"}}`,
				`local_file.copy {"content": "192.0.2.10"}`, `terraform_data.bad {"input": `+c.bad+`}`, `terraform_data.good {"input": `+c.good+`}`)
			testenv.Has(t, audited(t, state), sound)
			state.Resources[1].Tainted = true
			testenv.Has(t, audited(t, state), c.want)
		})
	}
}

func TestAnOutputOfADeposedMachine(t *testing.T) {
	state := sketch.State(`{"web": {"ansible_host": "10.0.0.7"}}`, web)
	state.Deposed = sketch.State("", `aws_instance.web {"private_ip": "10.0.0.7"}`).Resources
	testenv.Has(t, audited(t, state), "aws_instance.web is deposed")
}
