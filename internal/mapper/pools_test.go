package mapper_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

const (
	workers = `aws_autoscaling_group.workers {"name": "w", "desired_capacity": 2, "launch_template": [{"id": "lt-1"}], "tag": [
		{"key": "Name", "value": "worker", "propagate_at_launch": true}, {"key": "Kept", "value": "x", "propagate_at_launch": false}]}`
	launchTemplate = `aws_launch_template.t {"id": "lt-1", "tag_specifications": [{"resource_type": "instance", "tags": {"Role": "app"}}]}`
	twoIDs         = `"ids": ["i-1", "i-2"], "private_ips": ["10.0.0.1", "10.0.0.2"], "public_ips": ["203.0.113.2"]}`
	scaleSet       = `azurerm_windows_virtual_machine_scale_set.set {"id": "/S", "instances": 2, "admin_username": "ops"}`
)

// poolHosts returns each host with its address and its groups, and then the warnings.
func poolHosts(t *testing.T, mode string, live map[string][]tfstate.Resource, lines ...string) string {
	t.Helper()
	for i := range lines {
		lines[i] = strings.ReplaceAll(lines[i], "\n", " ")
	}
	m, err := compile(mapping.Rules{Pools: mode, AllowEmpty: true, AutoGroups: []string{"resource", "tags", "login", "windows"}})
	testenv.Check(t, err)
	state, err := tfstate.Read(strings.NewReader(fleet.Lines(strings.Join(lines, "\n"))), m.Keep())
	testenv.Check(t, err)
	result, err := m.Build([]stack.Stack{{State: state, Location: "s", Members: live}}, nil)
	testenv.Check(t, err)
	var parts []string
	for _, h := range result.Inventory.Hosts {
		var groups []string
		for _, g := range result.Inventory.Groups {
			if slices.Contains(g.Hosts, h.Name) && !strings.HasPrefix(g.Name, "tag_aws_") {
				groups = append(groups, g.Name)
			}
		}
		parts = append(parts, fmt.Sprint(h.Name, "=", h.Vars.Text("ansible_host"), groups))
	}
	return strings.Join(append(parts, result.Warnings...), " ")
}

func TestPoolWarnings(t *testing.T) {
	testenv.Has(t, poolHosts(t, "warn", nil, workers), "the machines of aws_autoscaling_group.workers are not hosts: set \"pools: live\"")
	testenv.Has(t, poolHosts(t, "state", nil, scaleSet), "nothing in the state lists them, so add the data source azurerm_virtual_machine_scale_set")
	testenv.Has(t, poolHosts(t, "warn", nil, `opennebula_service.s {"roles": [{"cardinality": 0}, {"cardinality": 1}]}`), "opennebula_service.s")
	testenv.Has(t, poolHosts(t, "warn", nil, `sakuracloud_auto_scale.s {"config": "resources:\n- type: ServerGroup"}`), "sakuracloud_auto_scale.s")
	testenv.Equal(t, poolHosts(t, "ignore", nil, workers), "")
	testenv.Equal(t, poolHosts(t, "warn", nil,
		`aws_autoscaling_group.idle {"desired_capacity": 0, "min_size": 0}`, `data.aws_autoscaling_group.other {"desired_capacity": 1}`,
		`aws_eks_node_group.k {}`, `alicloud_cs_kubernetes_node_pool.k {}`, `sakuracloud_auto_scale.s {"config": "type: Server"}`), "")
}

func TestEveryPoolWarnsUnlessItIsEmpty(t *testing.T) {
	for _, p := range catalog.Providers() {
		for name, pool := range p.Pools {
			if pool.Only == nil {
				testenv.Has(t, poolHosts(t, "warn", nil, name+".p {}"), "the machines of "+name+".p")
			}
		}
	}
}

func TestMembersThatAnAWSStateLists(t *testing.T) {
	const both = "i-1=10.0.0.1[now tag_Role_app workers] i-2=10.0.0.2[now tag_Role_app workers]"
	for asked, want := range map[string]string{
		`"instance_tags": {"aws:autoscaling:groupName": "w", "Other": "x"}`: both,
		`"filter": [{"name": "tag:Name", "values": ["db", "work*"]}]`:       both,
		`"instance_tags": {"Role": "app"}`:                                  both,
		`"instance_tags": {"Role": "app", "Env": "prod"}`:                   "nothing in the state lists them",
		`"instance_tags": {"Kept": "x"}`:                                    "nothing in the state lists them",
		`"filter": [{"name": "vpc-id", "values": ["*"]}]`:                   "nothing in the state lists them",
	} {
		testenv.Has(t, poolHosts(t, "state", nil, workers, launchTemplate, "data.aws_instances.now {"+asked+", "+twoIDs), want)
	}
	const lister = `data.aws_instances.now {"instance_tags": {"Name": "worker"}, ` + twoIDs
	testenv.Equal(t, poolHosts(t, "state", nil, workers, lister,
		`aws_instance.a {"id": "i-1", "private_ip": "10.0.0.1", "tags": {"Name": "own"}}`,
		`data.aws_instance.b {"id": "i-2", "public_ip": "203.0.113.2", "tags": {"Name": "second"}}`),
		"own=10.0.0.1[a now workers] second=203.0.113.2[now workers]")
	testenv.Equal(t, poolHosts(t, "state", nil, workers, strings.Replace(workers, ".workers", ".twins", 1), lister), "i-1=10.0.0.1[now] i-2=10.0.0.2[now]")
	testenv.Equal(t, poolHosts(t, "state", nil, workers, launchTemplate+" tag_specifications", lister), "i-1=10.0.0.1[now workers] i-2=10.0.0.2[now workers]")
}

func TestLiveMembersBeatListedOnes(t *testing.T) {
	const lister = `data.aws_instances.now {"instance_tags": {"Name": "worker"}, ` + twoIDs
	running, err := tfstate.Read(strings.NewReader(fleet.Lines(`aws_instance.a {"id": "i-7", "private_ip": "10.0.0.7", "tags": {"Name": "worker"}}`)), nil)
	testenv.Check(t, err)
	live := map[string][]tfstate.Resource{"aws_autoscaling_group.workers": running.Resources}
	testenv.Equal(t, poolHosts(t, "live", live, workers, lister), "i-7=10.0.0.7[workers]")
	live["aws_autoscaling_group.workers"] = nil
	testenv.Has(t, poolHosts(t, "live", live, workers, lister), "the cloud reports that none is running")
}

func TestMembersOnOtherClouds(t *testing.T) {
	const url = "https://www.googleapis.com/compute/v1/projects/p/zones/z/instances/"
	for want, lines := range map[string][]string{
		"set_0=10.0.0.4[login_ops set windows]": {scaleSet, `data.azurerm_virtual_machine_scale_set.set {"id": "/s", "instances": [
			{"name": "set_0", "private_ip_address": "10.0.0.4"}, {"name": "set_1", "power_state": "deallocated"}]}`},
		"a=10.0.0.2[g mig] b=b[g mig]": {
			`google_compute_instance_group_manager.mig {"instance_group": "G", "target_size": 2}`,
			`data.google_compute_instance_group.g {"self_link": "G", "instances": ["` + url + `a", "` + url + `b"]}`,
			`data.google_compute_instance.a {"self_link": "` + url + `a", "name": "a", "network_interface": [{"network_ip": "10.0.0.2"}]}`},
		"p-1=203.0.113.1[pool tag_a_b]": {`exoscale_instance_pool.pool {"labels": {"a": "b"}, "instances": [{"id": "1", "name": "p-1", "public_ip_address": "203.0.113.1"}]}`},
		"i1=10.0.0.1[g]": {`yandex_compute_instance_group.g {"instances": [
			{"instance_id": "i1", "network_interface": [{"ip_address": "10.0.0.1"}]}, {"instance_id": "i2", "status": "STOPPING_INSTANCE"}]}`},
		"as-1=10.0.0.1[g]": {`huaweicloud_as_group.g {"instances": ["1"]}`, `data.huaweicloud_compute_instance.a {"id": "1", "name": "as-1", "network": [{"fixed_ip_v4": "10.0.0.1"}]}`},
		"o-1=203.0.113.1[p]": {`oci_core_instance_pool.p {"id": "P"}`, `data.oci_core_instance.a {"id": "1", "public_ip": "203.0.113.1"}`,
			`data.oci_core_instance_pool_instances.p {"instance_pool_id": "P", "instances": [{"id": "1", "display_name": "o-1", "state": "Running"}]}`},
		"d-1=203.0.113.1[p web]": {`digitalocean_droplet_autoscale.p {"droplet_template": [{"tags": ["web"]}]}`,
			`data.digitalocean_droplets.p {"filter": [{"key": "tags", "values": ["web"]}], "droplets": [{"id": 1, "name": "d-1", "ipv4_address": "203.0.113.1", "tags": ["web"]}]}`},
	} {
		testenv.Equal(t, poolHosts(t, "live", nil, lines...), want)
	}
}
