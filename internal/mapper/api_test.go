package mapper_test

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"weak"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/hosts/reference"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/internal/mapper/style"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

func mustBuild(t *testing.T, rules mapping.Rules, states ...fleet.Fleet) *mapping.Result {
	t.Helper()
	result, err := build(rules, nil, texts(states)...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func texts(states []fleet.Fleet) (all [][]byte) {
	for _, s := range states {
		all = append(all, s.Bytes(fleet.V4))
	}
	return all
}

var oneHost = state(obj{"o": 1}, machine("n", "m", "10.0.0.1"))

func TestExpressionsSeeGoValues(t *testing.T) {
	vars := map[string]inventory.Map{"m": {{Key: "n", Value: 2}}}
	testenv.Has(t, sketch(mustBuild(t, mapping.Rules{HostVars: vars, Compose: map[string]string{"c": "n + 1"}}, oneHost).Inventory), "n=2 c=3")
}

func TestCompileNamesAnExpressionsKey(t *testing.T) {
	_, err := compile(mapping.Rules{Filter: "("})
	if fault := new(mapping.RuleError); !errors.As(err, &fault) || fault.Key != "filter" {
		t.Error(err)
	}
}

func TestChoicesReachTheirStages(t *testing.T) {
	no, yes := false, true
	tagged := state(nil, machine("n", "m", "10.0.0.1", "tag:a-b", "c"))
	keyed := []mapping.KeyedGroup{{Key: "'k'", TrailingSeparator: &no}}
	for want, rules := range map[string]mapping.Rules{
		"@tag_a-b_c[m] @type_":   {GroupNames: "VERBATIM", AutoGroups: []string{"All"}},
		"10.0.0.1) @k[m]":        {KeyedGroups: keyed, LeadingSeparator: &no, AutoGroups: []string{"none"}},
		"10.0.0.1) @_k[m]":       {KeyedGroups: keyed, LeadingSeparator: &yes, AutoGroups: []string{}},
		"HostKeyAlias=tf-":       {HostKeys: "Per_Machine"},
		"x(host=10.0.0.1) @n[x]": {Rename: map[string]string{"aws_instance.n": "x"}},
	} {
		testenv.Has(t, sketch(mustBuild(t, rules, tagged).Inventory), want)
	}
	extra := state(obj{"o": list{"192.0.2.7"}}, machine("n", "m", "10.0.0.1"))
	testenv.Has(t, sketch(mustBuild(t, mapping.Rules{HostsFrom: []string{"resources", "outputs"}, Outputs: []string{"o"}}, extra).Inventory), "192.0.2.7) m(host=")
}

func TestResourceTypes(t *testing.T) {
	qemu := func(attributes obj) fleet.Fleet {
		attributes["name"], attributes["ipconfig0"], attributes["own"] = "m", "ip=10.0.0.1/8", "10.0.0.2"
		return state(nil, resource("proxmox_vm_qemu", "r", attributes))
	}
	own := []string{"own"}
	for _, c := range []struct {
		change mapping.ResourceType
		want   string
	}{
		{mapping.ResourceType{}, "m(host=10.0.0.1)"},
		{mapping.ResourceType{IP: own}, "m(host=10.0.0.2)"},
		{mapping.ResourceType{PrivateIP: own}, "m(host=10.0.0.2)"},
		{mapping.ResourceType{PublicIP: own, Name: own}, "10.0.0.2(host=10.0.0.2)"},
		{mapping.ResourceType{Windows: map[string][]string{"own": {"10.*"}}}, "@windows[m]"},
	} {
		rules := mapping.Rules{ResourceTypes: map[string]*mapping.ResourceType{"proxmox_vm_qemu": &c.change}}
		testenv.Has(t, sketch(mustBuild(t, rules, qemu(obj{})).Inventory), c.want)
	}

	idle := state(nil, resource("libvirt_domain", "r", obj{"name": "m", "running": nil}))
	_, err := build(mapping.Rules{}, nil, idle.Bytes(fleet.V4))
	testenv.Has(t, err, "stopped")
	mustBuild(t, mapping.Rules{ResourceTypes: map[string]*mapping.ResourceType{"libvirt_domain": {Stopped: map[string][]string{}}}}, idle)

	licensed := state(nil, machine("n", "m", "10.0.0.1", "tag:Licence", "SECRET", "tags_all", obj{"Licence": "SECRET"}, "availability_zone", "SECRET"),
		resource("aws_ec2_tag", "t", obj{"resource_id": "i-n", "key": "Joined", "value": "SECRET"}))
	hidden := &mapping.ResourceType{Secret: []string{"tags.Licence", "tags.Joined", "availability_zone"}}
	result := mustBuild(t, mapping.Rules{Attributes: []string{"all"}, ResourceTypes: map[string]*mapping.ResourceType{"aws_instance": hidden}}, licensed)
	if text := listing(t, result.Inventory); strings.Contains(text, "SECRET") {
		t.Error(text)
	}
}

func TestKeep(t *testing.T) {
	m, _ := compile(mapping.Rules{
		Attributes: []string{"ami"},
		Filter:     "cpu",
		StateVars:  map[string]string{"a": "aws_db_instance.main.port", "b": "aws_vpc.main"},
	})
	for pair, want := range map[string]bool{
		"aws_instance.ami": true, "aws_instance.cpu": true, "aws_instance.tags": true, "aws_instance.user_data": false,
		"aws_subnet.ami": false, "acme_vm.any": true, "ansible_host.any": true, "ansible_playbook.groups": true, "ansible_playbook.extra_vars": false,
		"local_file.content": true, "aws_db_instance.port": true, "aws_db_instance.password": false, "aws_vpc.any": true,
	} {
		resourceType, attribute, _ := strings.Cut(pair, ".")
		if (m.Keep().Attribute(resourceType, attribute) || m.Keep().Whole(&tfstate.Resource{Type: resourceType})) != want {
			t.Errorf("%s is kept: %t", pair, !want)
		}
	}
	read, err := tfstate.Read(bytes.NewReader(state(nil, resource("aws_vpc", "main", obj{"a": 1}), resource("aws_vpc", "other", obj{"a": 1})).Bytes(fleet.V4)), m.Keep())
	testenv.Has(t, fmt.Sprint(err, len(read.Resources[0].Attributes), len(read.Resources[1].Attributes), read.Dropped), "<nil> 1 0 map[aws_vpc:[a]]")

	for reference, want := range map[string]bool{"output.a": true, "aws_vpc.a.id": false} {
		m, _ = compile(mapping.Rules{HostsFrom: []string{"outputs"}, StateVars: map[string]string{"v": reference}})
		if m.OutputsOnly() != want {
			t.Errorf("%s: outputs only: %t", reference, !want)
		}
	}
}

func inputsOf(t *testing.T, states ...fleet.Fleet) (inputs []stack.Stack) {
	t.Helper()
	for i, text := range texts(states) {
		read, err := tfstate.Read(bytes.NewReader(text), nil)
		if err != nil {
			t.Fatal(err)
		}
		inputs = append(inputs, stack.Stack{State: read, Location: fmt.Sprint("S", i), Label: fmt.Sprint("S", i)})
	}
	return inputs
}

func TestInputsAreChecked(t *testing.T) {
	for want, rules := range map[string]mapping.Rules{
		"output_vars: no source has an output \"p\"\n  hint: the outputs are: o": {OutputVars: []string{"all", "o.x", "p"}},
		`output_vars: no source has an output "all"`:                             {OutputVars: []string{"all.x"}},
	} {
		_, err := build(rules, nil, texts([]fleet.Fleet{oneHost, oneHost})...)
		testenv.Has(t, err, want)
	}
	_, err := build(mapping.Rules{Outputs: []string{"o"}}, nil, state(nil).Bytes(fleet.V4))
	testenv.Has(t, err, `there is no output "o", as the sources have no outputs`)
	result, err := build(mapping.Rules{Outputs: []string{"o"}}, nil, []byte(`["10.0.0.1"]`))
	testenv.Has(t, fmt.Sprint(err, sketch(result.Inventory)), "@o[10.0.0.1]")

	m, _ := compile(mapping.Rules{})
	_, err = m.Build([]stack.Stack{{Location: "S"}}, nil)
	testenv.Has(t, err, "state 0 (S) has no State")
	inputs := inputsOf(t, oneHost)
	inputs[0].Wildcards = map[string]string{"env": "dev"}
	result, _ = m.Build(inputs, nil)
	testenv.Has(t, sketch(result.Inventory), "@env_dev[m]")
	inputs[0].Wildcards["zone"] = "a"
	_, err = m.Build(inputs, nil)
	testenv.Has(t, err, "sources: a wildcard cannot be called {zone}")
}

func TestNoHosts(t *testing.T) {
	off := func(name string) fleet.Instance { return machine(name, name, "", "instance_state", "stopped") }
	_, err := build(mapping.Rules{}, nil, texts([]fleet.Fleet{
		state(nil),
		state(obj{"o": 1}),
		state(nil, off("a"), off("b")),
		state(obj{"o": 1}, resource("aws_vpc", "a", nil), resource("aws_vpc", "b", nil), fleet.Instance{Type: "aws_ami", Name: "a", Data: true}),
	})...)
	var none *mapping.NoHostsError
	if !errors.As(err, &none) {
		t.Fatal(err)
	}
	want := []string{
		"A: it is empty, with no resources and no outputs: destroyed, or never applied",
		"B: output.o (no address): it contains no IP address, record or inventory",
		"C: aws_instance.a, aws_instance.b (stopped): the state records it as stopped (\"include_stopped: true\" keeps it)",
		"D: output.o (no address): it contains no IP address, record or inventory",
		`D: it has no machine of a known type, only aws_vpc, data.aws_ami ("resource_types" defines a type)`,
	}
	if !slices.Equal(none.Reasons, want) {
		t.Errorf("got\n%s", strings.Join(none.Reasons, "\n"))
	}
	_, err = build(mapping.Rules{Filter: "false", StateVars: map[string]string{"v": "output.o"}}, nil, oneHost.Bytes(fleet.V4))
	testenv.Has(t, err, "filter\n  A: output.o (no address): it contains no IP address, record or inventory")
}

func TestDecisions(t *testing.T) {
	rules := mapping.Rules{
		AutoGroups: []string{"resource", "login"},
		Children:   map[string][]string{"top": {"web"}},
		GroupVars:  map[string]inventory.Map{"top": {{Key: "tf", Value: 1}}},
	}
	var lines []string
	_, err := build(rules, func(d mapping.Decision) {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprint(d.Subject, " ", d.Host, " ", d.Verdict, d.About, " ", d.Key, " ", d.Reason)), " "))
	}, state(obj{"o": obj{"w": "10.0.0.1", "off": "10.0.0.2"}},
		machine("web", "w", "10.0.0.1"),
		machine("z", "off", "10.0.0.2", "instance_state", "stopped"),
		resource("proxmox_vm_qemu", "lone", obj{"name": "lone", "ciuser": "u"}),
	).Bytes(fleet.V4))
	want := `aws_instance.web w host
aws_instance.z off stopped the state records it as stopped ("include_stopped: true" keeps it)
proxmox_vm_qemu.lone lone reached by name only the state has no address for it, so its name must resolve
output.o off merged its machine is left out: stopped
output.o w merged it describes the same host as aws_instance.web
proxmox_vm_qemu.lone lone variable ansible_user the SSH user that the state records, on the group login_u
proxmox_vm_qemu.lone lone name name
proxmox_vm_qemu.lone lone variable ansible_host its name
proxmox_vm_qemu.lone lone variable tf the state
proxmox_vm_qemu.lone lone group login_u the SSH user that the state records
aws_instance.web w group top a child group
aws_instance.web w variable tf group_vars, on the group top
aws_instance.web w group o output.o
aws_instance.web w name tags.Name
aws_instance.web w variable ansible_host private_ip (private)
aws_instance.web w group web the resource's name`
	if got := strings.Join(lines, "\n"); err != nil || got != want {
		t.Errorf("%v\n%s", err, got)
	}
}

func TestAFilteredBastionKeepsItsGroupsVariables(t *testing.T) {
	network := state(nil, machine("g", "gate", "10.0.0.1", "public_ip", "192.0.2.1"), machine("n", "app", "10.0.0.2"))
	inv := mustBuild(t, mapping.Rules{
		Bastion:   "gates",
		Filter:    "inventory_hostname == 'app'",
		Groups:    map[string]string{"gates": "public_ip is defined"},
		GroupVars: map[string]inventory.Map{"gates": {{Key: "ansible_user", Value: "jump"}}},
	}, network).Inventory
	testenv.Has(t, fmt.Sprint(len(inv.Hosts), inv.Bastions[0].Name, inv.Hosts[0].Vars), "-l jump -- 192.0.2.1")
}

func TestStyle(t *testing.T) {
	tool := &style.Style{
		Adopts: func(resourceType string) bool { return resourceType == "box" },
		Describe: func(m style.Machine) (style.Look, bool) {
			return style.Look{Name: m.Resource.Name, Vars: m.Attributes}, m.State != nil
		},
	}
	m, _ := mapper.Compile(options.Options{Style: tool})
	result, err := m.Build(inputsOf(t, state(nil, resource("box", "b", obj{"size": 1, "password": "p"}), resource("docker_container", "c", nil))), nil)
	testenv.Check(t, err)
	if got := sketch(result.Inventory); got != "b(size=1) c" {
		t.Error(got)
	}
}

func TestGet(t *testing.T) {
	m, _ := compile(mapping.Rules{})
	inputs := inputsOf(t, state(obj{"both": 1, "one": obj{"a": 2}}), state(obj{"both": 1}))
	for text, want := range map[string]string{
		"output.one.a": "2 <nil>",
		"output.one.b": "S0: output.one has no b",
		"output.both":  "output.both is in several states: S0, S1\n",
		"output.none":  "the nearest is output.one",
	} {
		ref, err := reference.Parse(text)
		testenv.Check(t, err)
		found, err := m.Get(inputs, ref)
		testenv.Has(t, fmt.Sprint(found.Value, err), want)
	}
}

func TestBuildsShareNothing(t *testing.T) {
	rules := mapping.Rules{
		Vars:       inventory.Map{{Key: "list", Value: []any{"a"}}},
		Members:    map[string][]string{"g": {"m"}},
		Compose:    map[string]string{"c": "tf_outputs.o ~ list[0] | regex_replace('a', 'b')"},
		OutputVars: []string{"all"},
	}
	var builds sync.WaitGroup
	for i := range 8 {
		inputs := inputsOf(t, state(obj{"o": i}, machine("n", "m", "10.0.0.1")))
		builds.Go(func() {
			for range 20 {
				m, _ := compile(rules)
				result, _ := m.Build(inputs, nil)
				testenv.Has(t, sketch(result.Inventory), fmt.Sprintf("c=%db) @all[](list=[a] tf_outputs={o:%d}) @g[m]", i, i))
				jsonvar.Member[[]any](result.Inventory.Groups[0].Vars, "list")[0] = "changed"
			}
		})
	}
	builds.Wait()
}

func TestAMapperKeepsNoStateAlive(t *testing.T) {
	m, _ := compile(mapping.Rules{Compose: map[string]string{"c": "tf_outputs.o ~ tags.Name"}})
	inputs := inputsOf(t, oneHost)
	watched := weak.Make(inputs[0].State)
	if _, err := m.Build(inputs, nil); err != nil {
		t.Fatal(err)
	}
	clear(inputs)
	runtime.GC()
	if watched.Value() != nil {
		t.Error("the state is still in memory")
	}
	runtime.KeepAlive(m)
}
