package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
)

// A generator draws from few names and addresses, so that they collide all the time.
type generator struct{ *rand.Rand }

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) word() string {
	return pick(g, "web", "web", "db", "web-0", "gate", "app", "a b", "n1", "n2", "all")
}
func (g generator) private() string { return fmt.Sprint("10.0.0.", 1+g.IntN(9)) }
func (g generator) public() string  { return pick(g, "", fmt.Sprint("192.0.2.", 1+g.IntN(9))) }

func writeProject(dir string, seed uint64) error {
	g := generator{rand.New(rand.NewPCG(seed, 0))}
	files := map[string][]byte{".tf-inventory.yml": []byte(g.config())}
	for i := range pick(g, 1, 1, 2, 3) {
		files[fmt.Sprintf("s%d.tfstate", i)] = g.state().Bytes(pick(g, fleet.V4, fleet.V4, fleet.Show, fleet.V3))
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (g generator) state() fleet.Fleet {
	var instances []fleet.Instance
	taken := map[string]bool{}
	for range g.IntN(6) {
		block := fleet.Instance{
			Module: pick(g, "", "", "module.eu", "module.us"),
			Type:   pick(g, "aws_instance", "aws_instance", "azurerm_linux_virtual_machine", "digitalocean_droplet", "ansible_group", g.rareType()),
			Name:   pick(g, "web", "db", "gate", "node"),
		}
		address := block.Module + block.Type + block.Name
		if !taken[address] {
			taken[address] = true
			instances = append(instances, g.instances(block)...)
		}
	}
	slices.SortStableFunc(instances, func(a, b fleet.Instance) int { return cmp.Compare(a.Module, b.Module) })
	state := fleet.Of(instances...)
	state.Outputs = map[string]fleet.Output{}
	for range g.IntN(4) {
		state.Outputs[pick(g, "nodes", "web", "ips", "extra")] = fleet.Output{Value: g.output(), Sensitive: g.IntN(8) == 0}
	}
	return state
}

func (g generator) rareType() string {
	return pick(g, "ansible_host", "ansible_host", "acme_vm", "docker_container", "aws_autoscaling_group")
}

func (g generator) instances(block fleet.Instance) []fleet.Instance {
	count := g.IntN(4)
	instances := make([]fleet.Instance, max(count, 1))
	for i := range instances {
		instances[i] = block
		instances[i].Attributes = g.attributes(block.Type)
		if count > 0 {
			instances[i].Key = i
		}
	}
	return instances
}

func (g generator) attributes(resourceType string) fleet.Object {
	id := fmt.Sprint("i-", g.Uint32())
	switch resourceType {
	case "aws_instance":
		tags := fleet.Object{"Name": pick(g, "", g.word(), g.word()), "Role": g.word()}
		state := pick(g, "running", "running", "running", "stopped")
		return fleet.Object{"id": id, "private_ip": g.private(), "public_ip": g.public(), "tags": tags, "instance_state": state}
	case "azurerm_linux_virtual_machine":
		return fleet.Object{"id": id, "name": g.word(), "private_ip_address": g.private(), "admin_username": pick(g, "a.b", "a-b", "ops")}
	case "ansible_host":
		vars := pick(g, fleet.Object{}, fleet.Object{"ansible_host": g.private()}, fleet.Object{"list": "[1]", "text": "{{ x }}"})
		return fleet.Object{"name": pick(g, "web", "n1", "n2", "n3"), "groups": []any{pick(g, "db", "front")}, "variables": vars}
	case "ansible_group":
		return fleet.Object{"name": pick(g, "front", "back"), "children": []any{pick(g, "web", "db")}, "variables": fleet.Object{"ansible_user": "u"}}
	}
	return fleet.Object{"id": id, "name": g.word(), "ipv4_address": pick(g, g.public(), g.private()), "tags": []any{g.word()}}
}

func (g generator) record() fleet.Object {
	record := fleet.Object{pick(g, "host", "ip", "ansible_host"): g.private()}
	for range g.IntN(3) {
		extra := pick(g, [2]any{"port", 22}, [2]any{"port", 2201}, [2]any{"name", g.word()}, [2]any{"user", "ops"},
			[2]any{"groups", []any{"front"}}, [2]any{"tags", fleet.Object{"Role": g.word()}})
		record[fmt.Sprint(extra[0])] = extra[1]
	}
	return record
}

func (g generator) output() any {
	hosts := fleet.Object{g.word(): fleet.Object{"ansible_host": g.private()}, g.word(): nil}
	return pick[any](g,
		g.private(),
		[]any{g.private(), g.private()},
		fleet.Object{g.word(): g.private(), g.word(): g.public()},
		g.record(),
		[]any{g.record(), g.record()},
		fleet.Object{g.word(): g.record(), g.word(): g.record()},
		fleet.Object{"listed": fleet.Object{"hosts": hosts, "vars": fleet.Object{"x": 1}}},
	)
}

// settings holds the choices for each of some config keys.
var settings = [][]string{
	{"address: [private, name]", "address: [public, dns, name]", "address: public"},
	{"auto_groups: none", "auto_groups: [tags, login]"},
	{"hosts_from: [declared, resources, outputs]", "hosts_from: outputs", "hosts_from: [resources]"},
	{"include_stopped: true"},
	{"group_names: verbatim"},
	{"output_vars: all"},
	{"attributes: [tags, id]"},
	{"allow_templates: true", "json_vars: true"},
	{"vars: {ansible_user: root}", "vars: {ansible_ssh_common_args: -C, tier: none}"},
	{"group_vars: {db: {ansible_user: dba}}", "group_vars: {node: {ansible_host: '{{ x }}'}}"},
	{"hostnames: ['tag:Role']", "hostnames: [private_ip, inventory_hostname | upper]"},
	{"compose: {ip: private_ip, short: inventory_hostname_short}", "compose: {ansible_host: tf.private_ip, all_outputs: tf_outputs}"},
	{"filter: inventory_hostname != 'db'", "filter: tags.Role | default('') != 'app'"},
	{"groups: {web-tier: tags.Role == 'web', db: id is defined}"},
	{"keyed_groups: [{key: tags.Role, prefix: role, parent_group: roles}]", "keyed_groups: [{key: tf.tags, separator: ''}]"},
	{"children: {top: [web, db]}", "children: {front: [gate]}"},
	{"members: {first: ['web*', db]}", "members: {a: [z, gate], z: ['n*', '*']}", "members: {db: ['*-1', 'type_*'], b: [db]}"},
	{"bastion: gate", "bastion: web"},
	{"host_keys: per_machine"},
}

func (g generator) config() string {
	lines := []string{"plugin: tf-inventory", "sources: ['*.tfstate']"}
	for _, choices := range settings {
		if g.IntN(5) == 0 {
			lines = append(lines, pick(g, choices...))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}
