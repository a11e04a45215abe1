package mapper_test

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

type (
	obj  = fleet.Object
	list = []any
)

// machine returns an instance at an address of the form [MODULE/]NAME[:KEY].
func machine(address, name, ip string, more ...any) fleet.Instance {
	in := fleet.Instance{Type: "aws_instance", Attributes: obj{"id": "i-" + address, "private_ip": ip, "tags": obj{"Name": name}}}
	if module, rest, ok := strings.Cut(address, "/"); ok {
		in.Module, address = "module."+module, rest
	}
	var key string
	if in.Name, key, _ = strings.Cut(address, ":"); key != "" {
		in.Key = key
	}
	for i := 0; i < len(more); i += 2 {
		if tag, ok := strings.CutPrefix(more[i].(string), "tag:"); ok {
			in.Attributes["tags"].(obj)[tag] = more[i+1]
		} else {
			in.Attributes[more[i].(string)] = more[i+1]
		}
	}
	return in
}

func resource(kind, name string, attributes obj) fleet.Instance {
	return fleet.Instance{Type: kind, Name: name, Attributes: attributes}
}

func state(outputs obj, instances ...fleet.Instance) fleet.Fleet {
	f := fleet.Of(instances...)
	f.Outputs = map[string]fleet.Output{}
	for name, value := range outputs {
		bare, sensitive := strings.CutSuffix(name, "!")
		f.Outputs[bare] = fleet.Output{Value: value, Sensitive: sensitive}
	}
	return f
}

func build(rules mapping.Rules, trace func(mapping.Decision), texts ...[]byte) (*mapping.Result, error) {
	m, err := compile(rules)
	if err != nil {
		return nil, err
	}
	var inputs []stack.Stack
	for i, text := range texts {
		s, err := tfstate.Read(bytes.NewReader(text), m.Keep())
		if err != nil {
			return nil, err
		}
		name := string(rune('A' + i))
		inputs = append(inputs, stack.Stack{State: s, Location: name, Label: name})
	}
	return m.Build(inputs, trace)
}

// sketch writes an inventory on one line, without tf unless there is more in it than usual.
func sketch(inv *inventory.Inventory) string {
	var parts []string
	describe := func(vars inventory.Map) string {
		var pairs []string
		for _, f := range vars {
			if tf, ok := f.Value.(inventory.Map); ok && f.Key == "tf" {
				if f.Value, ok = tf.Get("attributes"); !ok {
					continue
				}
			}
			pairs = append(pairs, strings.TrimPrefix(f.Key, "ansible_")+"="+strings.ReplaceAll(string(jsonvar.Append(nil, f.Value)), `"`, ""))
		}
		return strings.TrimSuffix("("+strings.Join(pairs, " ")+")", "()")
	}
	for _, h := range inv.Hosts {
		parts = append(parts, h.Name+describe(h.Vars))
	}
	for _, g := range inv.Groups {
		parts = append(parts, fmt.Sprint("@", g.Name, slices.Concat(g.Hosts, g.Children), describe(g.Vars)))
	}
	return strings.Join(parts, " ")
}

func TestBuild(t *testing.T) {
	stopped := func(in fleet.Instance) fleet.Instance { in.Attributes["instance_state"] = "stopped"; return in }
	sensitive := func(in fleet.Instance, path ...string) fleet.Instance { in.Sensitive = [][]string{path}; return in }
	declare := func(name string, vars obj, groups ...any) fleet.Instance {
		return resource("ansible_host", fmt.Sprint("h", len(vars), name), obj{"name": name, "variables": vars, "groups": groups})
	}
	azure := func(name string) fleet.Instance {
		return resource("azurerm_linux_virtual_machine", name+"_vm", obj{"name": name, "admin_username": "az", "private_ip_address": "10.0.0.1"})
	}
	one := func(outputs obj, instances ...fleet.Instance) []fleet.Fleet {
		return []fleet.Fleet{state(outputs, instances...)}
	}
	const a, b = "10.0.0.1", "10.0.0.2"
	for _, c := range []struct {
		name   string
		rules  mapping.Rules
		states []fleet.Fleet
		want   string // a sketch; or a part of the error, after "error: "
		warns  string
	}{
		// Names.
		{name: "by key, even beside a stopped one", states: one(nil, machine("n:0", "web", a), stopped(machine("n:1", "web", b))), want: "web-0(host=10.0.0.1)"},
		{name: "by module", states: one(nil, machine("eu/n", "web", a), machine("us/n", "web", b)), want: "web-eu(host=10.0.0.1) web-us(host=10.0.0.2)"},
		{
			name: "by every part that differs", states: one(nil, machine("eu/n:0", "w", a), machine("eu/n:1", "w", b), machine("us/n:0", "w", "10.0.0.3")),
			want: "w-0-eu(host=10.0.0.1) w-0-us(host=10.0.0.3) w-1-eu(host=10.0.0.2)",
		},
		{
			name: "never another's own", states: one(nil, machine("a:0", "web", a), machine("b:1", "web", "10.0.0.3"), machine("c", "web-1", b)),
			want: "web-1(host=10.0.0.2) web-a(host=10.0.0.1) web-b(host=10.0.0.3)",
		},
		{
			name: "by source", states: []fleet.Fleet{state(nil, machine("n", "web", a)), state(obj{"n": obj{"web": obj{"host": b, "port": 22}}})},
			want: "web-A(host=10.0.0.1) web-B(host=10.0.0.2 port=22) @n[web-B]",
		},
		{
			name: "cleaned and reserved", states: one(nil, machine("a", "-o{{x}} é", a), machine("b", "all", b), machine("c", "localhost", "10.0.0.3")),
			want: "_o__x___é(host=10.0.0.1) all-b(host=10.0.0.2) localhost-c(host=10.0.0.3)",
		},
		{
			name: "a group's name", rules: mapping.Rules{Groups: map[string]string{"web": "true"}}, states: one(nil, machine("n", "web", a)),
			want: "web-n(host=10.0.0.1) @web[web-n]",
		},
		{
			name: "hostnames", rules: mapping.Rules{Hostnames: []string{"tag:Alias", "tags.Nope", "private_ip | replace('.', '-')"}},
			states: one(nil, machine("a", "x", a, "tag:Alias", "alias"), machine("b", "y", b)), want: "10-0-0-2(host=10.0.0.2) alias(host=10.0.0.1)",
		},
		{name: "both written", states: one(nil, declare("db", nil, "db")), want: "db @db[db]", warns: "both a host and a group"},
		{name: "both written, with an address", states: one(nil, declare("db", obj{"ansible_user": "u"}, "db"), declare("pg", nil, "db")), want: "error: would give that host's variables to pg"},

		// Outputs beside machines.
		{
			name: "an explicit record takes its machine", states: one(obj{"o": obj{"app": obj{"host": a, "port": 22, "user": "u", "disk-size": 1, "n": 2}}}, machine("n", "m", a)),
			want: "app(host=10.0.0.1 port=22 n=2 user=u) @o[app]",
		},
		{
			name:   "several on one machine",
			states: one(obj{"o": obj{"x": obj{"ansible_host": a, "port": 2201}, "y": obj{"ansible_host": a, "port": 2202}}}, machine("n", "m", a)),
			want:   "m(host=10.0.0.1) x(host=10.0.0.1 port=2201) y(host=10.0.0.1 port=2202) @o[x y]",
		},
		{
			name: "a whole resource object", rules: mapping.Rules{Outputs: []string{"o"}},
			states: one(obj{"o": list{machine("n", "m", a, "ami", "x").Attributes}}, machine("n", "m", a), machine("z", "other", b)), want: "m(host=10.0.0.1) @o[m]",
		},
		{name: "no way back", states: one(obj{"o": obj{"m": obj{"host": a, "port": 22}}}, stopped(machine("n", "m", a))), want: "error: stopped"},
		{name: "an address for one without", states: one(obj{"o": obj{"m": obj{"ip": b}}}, machine("n", "m", "")), want: "m(host=10.0.0.2 ip=10.0.0.2) @o[m]"},
		{name: "a forwarded port is not stale", states: one(obj{"o": obj{"m": obj{"ansible_host": b}}}, machine("n", "m", a)), want: "m(host=10.0.0.2) @o[m]"},
		{name: "a pool", states: one(nil, resource("aws_autoscaling_group", "g", nil)), want: `error: set "pools: live" to query AWS`},
		{
			name: "an unknown type that an output covers", states: one(obj{"ips": list{a}}, resource("acme_vm", "v", obj{"nics": list{obj{"ip": a}}})),
			want: "10.0.0.1(host=10.0.0.1) @ips[10.0.0.1]",
		},
		{
			name: "an unknown type set to null", rules: mapping.Rules{ResourceTypes: map[string]*mapping.ResourceType{"acme_vm": nil}},
			states: one(nil, resource("acme_vm", "v", nil), machine("n", "m", a)), want: "m(host=10.0.0.1)",
		},
		{name: "containers yield", states: one(nil, resource("docker_container", "c", obj{"name": "c"}), machine("n", "m", a)), want: "m(host=10.0.0.1)"},

		// Outputs alone.
		{
			name: "plain addresses beside records", states: one(obj{"o": obj{"x": obj{"ip": a}}, "ips": list{a, b}}),
			want: "x(host=10.0.0.1 ip=10.0.0.1) @ips[x] @o[x]",
		},
		{
			name: "one name, two outputs", rules: mapping.Rules{Address: []string{"public"}}, states: one(obj{"private": obj{"x": a}, "public": obj{"x": "192.0.2.1"}}),
			want: "x(host=192.0.2.1) @private[x] @public[x]",
		},
		{
			name: "nested lists and blanks", states: one(obj{"o": list{list{b, nil, ""}, a, "10.0.0.0/8"}, "gate": "192.0.2.1"}),
			want: "10.0.0.1(host=10.0.0.1) 10.0.0.2(host=10.0.0.2) gate(host=192.0.2.1) @o[10.0.0.2 10.0.0.1]",
		},
		{name: "named", rules: mapping.Rules{Outputs: []string{"o"}}, states: one(obj{"o!": list{"a.example"}, "p": list{a}}), want: "a.example(host=a.example) @o[a.example]"},
		{name: "a port with a point", states: one(obj{"h": obj{"host": a, "port": "22.0"}}), want: "h(host=10.0.0.1 port=22)"},
		{name: "named and missing", rules: mapping.Rules{Outputs: []string{"q"}}, states: one(obj{"p": a}), want: "error: no source has an output \"q\"\n  hint: the outputs are: p"},
		{name: "an option for an address", states: one(obj{"o": obj{"ansible_host": "-oProxyCommand=x"}}), want: "error: output.o: a record's host"},
		{
			name: "the script layout", states: one(obj{"o": obj{"g": list{"z", "y"}, "_meta": obj{"hostvars": obj{"y": obj{"t": obj{"__ansible_unsafe": "{{"}}}}}}),
			want: "y(t={__ansible_unsafe:{{}) z @g[z y]",
		},

		// Declarations.
		{name: "merged", states: one(nil, declare("h", obj{"a": "1"}, "x"), declare("h", obj{"a": "1", "b": "2"}, "y")), want: "h(a=1 b=2) @x[h] @y[h]"},
		{name: "in conflict", states: one(nil, declare("h", obj{"a": "1"}), declare("h", obj{"a": "2", "b": "2"})), want: "error: host h is declared more than once, with different values for a"},
		{
			name: "settled by priority", want: "h(a=3 b=2)",
			states: one(nil, declare("h", obj{"a": "1"}), declare("h", obj{"a": "2", "b": "2"}), resource("ansible_host_var", "v", obj{"inventory_hostname": "h", "key": "a", "value": "3"})),
		},
		{
			name: "on top of their machines", rules: mapping.Rules{HostsFrom: []string{"declared", "resources"}},
			states: one(nil, declare("h", obj{"ansible_host": a}), machine("a", "m", a), machine("b", "n", b)), want: "h(host=10.0.0.1) n(host=10.0.0.2)",
		},
		{name: "templates on request", rules: mapping.Rules{AllowTemplates: true}, states: one(nil, declare("{{h}}", obj{"a": "{{ x }}"})), want: "__h__(a={{ x }})"},
		{name: "a cycle", rules: mapping.Rules{Children: map[string][]string{"a": {"b"}, "b": {"c"}, "c": {"b"}}}, states: one(nil, machine("n", "m", a)), want: "error: b > c > b"},

		// Variables and groups.
		{
			name: "a range", rules: mapping.Rules{Address: []string{"10.9.0.0/16", "NAME"}},
			states: one(nil, machine("a", "m", a, "secondary_private_ips", list{"10.9.0.1"}), machine("b", "n", b)), want: "m(host=10.9.0.1) n(host=n)",
		},
		{name: "nothing in the list", rules: mapping.Rules{Address: []string{"public"}}, states: one(nil, machine("n", "m", a)), want: "error: m (aws_instance.n) has no address that is public"},
		{
			name: "derived variables yield", states: one(nil, azure("x"), azure("y")),
			rules: mapping.Rules{
				AutoGroups: []string{"login"}, Members: map[string][]string{"g": {"y"}},
				GroupVars: map[string]inventory.Map{"g": {{Key: "ansible_host", Value: "h"}, {Key: "ansible_user", Value: "u"}}},
			},
			want: "x(host=10.0.0.1) y @g[y](host=h user=u) @login_az[x](user=az group_priority=0)",
		},
		{
			name: "tags as groups", rules: mapping.Rules{AutoGroups: []string{"tags"}},
			states: one(nil, resource("digitalocean_droplet", "d", obj{"name": "m", "tags": list{"all", "_meta", "1st", "__ansible_vault", "m", "a-b"}})),
			want:   "m(host=m) @_1st[m] @_ansible_vault[m] @a_b[m]",
		},
		{name: "required tags", rules: mapping.Rules{RequireTags: []string{"Env=prod"}}, states: one(nil, machine("a", "m", a, "tag:Env", "prod"), machine("b", "n", b, "tag:Env", "dev")), want: "m(host=10.0.0.1)"},
		{
			name: "outputs once for each state", rules: mapping.Rules{OutputVars: []string{"r"}},
			states: []fleet.Fleet{state(obj{"r": "eu", "s": 1}, machine("n", "m", a)), state(obj{"r!": "us"}, machine("n", "n", b))},
			want:   "m(host=10.0.0.1) n(host=10.0.0.2) @state_A[m](tf_outputs={r:eu}) @state_B[n](tf_outputs={r:us})",
		},
		{
			name: "a secret only where it is named",
			rules: mapping.Rules{
				Attributes: []string{"user_data", "tags_all"}, Compose: map[string]string{"one": "tags.Key", "every": "tags", "out": "tf_outputs.pw", "outs": "tf_outputs"},
			},
			states: one(obj{"pw!": "p", "open": 1}, sensitive(machine("n", "m", a, "tag:Key", "k", "tags_all", obj{"Key": "k", "X": "x"}, "user_data", "u"), "tags", "Key")),
			want:   "m(host=10.0.0.1 tf={tags_all:{X:x},user_data:u} every={Name:m} one=k out=p outs={open:1})",
		},
		{name: "strict", rules: mapping.Rules{Strict: true, Groups: map[string]string{"g": "tags.Nope"}}, states: one(nil, machine("n", "m", a)), want: "error: groups.g: on m: tags.Nope is undefined"},
		{
			name: "members in the order of their globs", rules: mapping.Rules{Members: map[string][]string{"a": {"z"}, "z": {"n*", "m"}}},
			states: one(nil, machine("x", "m", a), machine("y", "n", b)), want: "m(host=10.0.0.1) n(host=10.0.0.2) @a[n m] @z[n m]",
		},
		{name: "an unknown bastion", rules: mapping.Rules{Bastion: "gat"}, states: one(nil, machine("n", "gate", a)), want: `error: the nearest host is gate`},
	} {
		if c.rules.AutoGroups == nil {
			c.rules.AutoGroups = []string{}
		}
		var texts [][]byte
		for _, s := range c.states {
			texts = append(texts, s.Bytes(fleet.V4))
		}
		result, err := build(c.rules, nil, texts...)
		if want, isError := strings.CutPrefix(c.want, "error: "); isError || err != nil {
			if !isError || err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got the error %v, want %s", c.name, err, c.want)
			}
			continue
		}
		if got := sketch(result.Inventory); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
		if warnings := strings.Join(result.Warnings, "; "); !strings.Contains(warnings, c.warns) || c.warns == "" && warnings != "" {
			t.Errorf("%s: warns %q, want %s", c.name, warnings, cmp.Or(c.warns, "nothing"))
		}
	}
}

func TestEachStateUsesItsOwnBastion(t *testing.T) {
	network := func(public string) []byte {
		return state(nil, machine("g", "gate", "10.0.0.1", "public_ip", public, "id", "g"+public), machine("n", "app", "10.0.0.2", "public_ip", "192.0.2.99", "id", "n"+public)).Bytes(fleet.V4)
	}
	result, err := build(mapping.Rules{Bastion: "gate"}, nil, network("192.0.2.1"), network("192.0.2.2"))
	if err != nil {
		t.Fatal(err)
	}
	first, second := result.Inventory.Host("app-A").Vars, result.Inventory.Host("app-B").Vars
	if !strings.HasSuffix(first.Text("ansible_ssh_common_args"), ` 192.0.2.1"`) || !strings.HasSuffix(second.Text("ansible_ssh_common_args"), ` 192.0.2.2"`) ||
		first.Text("ansible_host") != "10.0.0.2" || first.Text("ansible_control_path") == second.Text("ansible_control_path") {
		t.Errorf("got %v and %v", first, second)
	}
}

func TestMembersTakesTerraformAddresses(t *testing.T) {
	box := func(i int) fleet.Instance {
		return fleet.Instance{Type: "aws_instance", Name: "box", Key: i, Attributes: fleet.Object{"public_ip": fmt.Sprint("192.0.2.", i+1), "tags": fleet.Object{"Name": fmt.Sprint("n", i)}}}
	}
	m, err := compile(mapping.Rules{Members: map[string][]string{"rest": {"box", "!aws_instance.box[0]"}}})
	testenv.Check(t, err)
	result, err := m.Build([]stack.Stack{{State: fleet.Of(box(0), box(1)).State(t, fleet.V4)}}, func(mapping.Decision) {})
	testenv.Check(t, err)
	testenv.Equal(t, inventory.NewView(result.Inventory, inventory.Surroundings{}).Members("rest"), "[n1]")
	testenv.Equal(t, result.Profiles["n1"].Addresses, "[{192.0.2.2 public public_ip 0}]")
}

// compile finds only the file "here" on the disk.
func compile(rules mapping.Rules) (*mapper.Mapper, error) {
	locate := func(_ *stack.Stack, path string) (string, bool) { return "/infra/" + path, path == "here" }
	return mapper.Compile(options.Options{Rules: rules, Locate: locate})
}
