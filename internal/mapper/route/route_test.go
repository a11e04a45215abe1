package route

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/mapper/claim"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/internal/mapper/sketch"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

func network(d *draft.Draft, source *claim.Source, suffix string) (gate, app *draft.Host) {
	gate = sketch.Add(d, sketch.Machine(source, `x_vm.gate {"id": "i-11111111"}`, "gate"+suffix, "10.0.0.1"), "gates")
	gate.BareName = "gate"
	gate.Derived = sketch.Vars(`{"ansible_host": "192.0.2.1` + suffix + `"}`)
	app = sketch.Add(d, sketch.Machine(source, `x_vm.app {"id": "7"}`, "app"+suffix, "10.0.0.2"))
	app.Derived = sketch.Vars(`{"ansible_host": "192.0.2.99"}`)
	return gate, app
}

func through(bastion string) *options.Options { return sketch.Options(mapping.Rules{Bastion: bastion}) }

func routed(t *testing.T, d *draft.Draft, o *options.Options, standby Standby) *inventory.Inventory {
	t.Helper()
	d.Sort()
	inv, err := Hosts(d, o, standby)
	if err != nil {
		t.Fatal(err)
	}
	return inv
}

const jump = `-o ProxyCommand=\ssh -W '[%h]:%p' `

func TestThroughABastion(t *testing.T) {
	for _, c := range []struct {
		name   string
		change func(d *draft.Draft, gate, app *draft.Host)
		want   string
	}{
		{"plainly", func(*draft.Draft, *draft.Host, *draft.Host) {}, "(host=10.0.0.2 ssh_common_args=" + jump + `-l %r -- 192.0.2.1\)`},
		{
			"with the bastion's login", func(_ *draft.Draft, gate, _ *draft.Host) {
				gate.Written = sketch.Vars(`{"ansible_user": "ops", "ansible_private_key_file": "a %k"}`)
			}, jump + `-l ops -i 'a %%k' -- 192.0.2.1\)`,
		},
		{"a login of its own", func(_ *draft.Draft, _, app *draft.Host) { app.Written = sketch.Vars(`{"ansible_user": "u"}`) }, jump + `-- 192.0.2.1\)`},
		{"a chosen address", func(_ *draft.Draft, _, app *draft.Host) { app.KeepsAddress = true }, "(host=192.0.2.99 ssh_common"},
		{"a private one already", func(_ *draft.Draft, _, app *draft.Host) { app.AddressKind = address.Private }, "(host=192.0.2.99 ssh_common"},
		{"no private one", func(_ *draft.Draft, _, app *draft.Host) { app.Facts.Addresses = nil }, "(host=192.0.2.99 ssh_common"},
		{"a group's address", func(_ *draft.Draft, _, app *draft.Host) { app.Derived = nil }, "(ssh_common"},
		{"no SSH", func(_ *draft.Draft, _, app *draft.Host) { app.Written = sketch.Vars(`{"ansible_connection": "winrm"}`) }, "(host=192.0.2.99 connection=winrm)"},
		{
			"the user's own arguments", func(d *draft.Draft, _, app *draft.Host) {
				app.Written = sketch.Vars(`{"ansible_ssh_common_args": "-C"}`)
				d.WrittenGroup("all").Set("ansible_scp_extra_args", inventory.Template("{{ x }}"), "")
			}, "ssh_common_args=-C ssh_extra_args=" + jump + `-l %r -- 192.0.2.1\ sftp_extra_args=` + jump + `-l %r -- 192.0.2.1\ scp_extra_args={{ x }} -o`,
		},
		{
			"the user's template", func(_ *draft.Draft, gate, _ *draft.Host) {
				gate.Written.Set("ansible_user", inventory.Template("{{ u }}"))
			},
			"ssh_common_args=" + jump + "-l {{ u }} --",
		},
		{
			"text from state stays text", func(_ *draft.Draft, gate, app *draft.Host) {
				gate.Written.Set("ansible_user", inventory.Template("{{ u }}"))
				app.Written = sketch.Vars(`{"ansible_ssh_common_args": "-C", "ansible_ssh_extra_args": "{{ x }}"}`)
			}, "ssh_extra_args={__ansible_unsafe:{{ x }} -o",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := draft.New(true)
			gate, app := network(d, sketch.Source("A", nil), "")
			c.change(d, gate, app)
			inv := routed(t, d, through("gates"), Standby{})
			testenv.Has(t, sketch.Map(inv.Host("app").Vars), c.want)
			testenv.Equal(t, []any{inv.Host("gate").Via, inv.Bastions, inv.Host("app").Sensitive}, "[ [] []]")
		})
	}
}

func TestBastionFaults(t *testing.T) {
	d := draft.New(false)
	testenv.Equal(t, sketch.Inventory(routed(t, d, through("gat"), Standby{})), "")
	network(d, sketch.Source("A", nil), "")
	routed(t, d, through("gat"), Standby{})
	testenv.Has(t, d.Refusals(), "is called \"gat\"\n  hint: the nearest host is gate")
	d = draft.New(false)
	gate, _ := network(d, sketch.Source("A", nil), "")
	gate.Written = sketch.Vars(`{"ansible_user": "{{ x }}"}`)
	routed(t, d, through("gate"), Standby{})
	testenv.Has(t, d.Refusals(), "a connection variable of gate contains template delimiters")
}

func TestEachStateHasItsOwnBastion(t *testing.T) {
	d := draft.New(true)
	network(d, sketch.Source("A", nil), "1")
	lone := sketch.Add(d, sketch.Machine(sketch.Source("C", nil), "x_vm.r", "lone"))
	inv := routed(t, d, through("gate"), Standby{})
	testenv.Equal(t, []string{inv.Host("lone").Via, inv.Host("app1").Vars.Text("ansible_control_path")}, "[gate1 ]")
	testenv.Equal(t, sketch.Notes(lone), "variable ansible_ssh_common_args: bastion")

	network(d, sketch.Source("B", nil), "2")
	inv = routed(t, d, through("gate"), Standby{})
	first, second := inv.Host("app1"), inv.Host("app2")
	testenv.Equal(t, []string{first.Via, second.Via, inv.Host("lone").Via}, "[gate1 gate2 ]")
	testenv.Has(t, first.Vars.Text("ansible_control_path"), "%(directory)s/")
	testenv.Equal(t, first.Vars.Text("ansible_control_path") == second.Vars.Text("ansible_control_path"), "false")
}

func TestABastionThatTheFilterLeftOut(t *testing.T) {
	sources := []*claim.Source{sketch.Source("A", nil), sketch.Source("B", nil), sketch.Source("C", nil)}
	build := func(states int, filtered ...string) *draft.Draft {
		d := draft.New(false)
		for i, source := range sources[:states] {
			network(d, source, fmt.Sprint(i))
		}
		sketch.Add(d, sketch.Machine(sources[2], "x_vm.r", "lone"))
		for _, h := range d.Candidates {
			if slices.Contains(filtered, h.Name) {
				h.Exclusion.Verdict = mapping.Filtered
			}
		}
		d.Sort()
		return d
	}
	o := through("gates")
	for _, c := range []struct {
		states   int
		filtered []string
		want     string
	}{
		{1, []string{"gate0"}, "app0>gate0 lone>gate0 outside:gate0(host=192.0.2.10)"},
		{1, []string{"gate0", "app0"}, "lone>gate0 outside:gate0(host=192.0.2.10)"},
		{2, []string{"gate0"}, "app0>gate0 app1>gate1 gate1> lone> outside:gate0(host=192.0.2.10)"},
		{2, []string{"gate0", "app0"}, "app1>gate1 gate1> lone>"},
	} {
		inv := routed(t, build(c.states, c.filtered...), o, FindStandby(build(c.states), o))
		var got []string
		for _, h := range inv.Hosts {
			got = append(got, h.Name+">"+h.Via)
		}
		for _, b := range inv.Bastions {
			got = append(got, "outside:"+b.Name+sketch.Map(b.Vars))
		}
		testenv.Equal(t, strings.Join(got, " "), c.want)
	}
}

func TestASensitiveBastionMarksTheJump(t *testing.T) {
	d := draft.New(false)
	network(d, sketch.Source("A", nil), "")
	d.Group("gates").Sensitive = [][]string{{"ansible_user"}}
	testenv.Equal(t, routed(t, d, through("gate"), Standby{}).Host("app").Sensitive, "[[ansible_ssh_common_args]]")
}

func TestKeysPerMachine(t *testing.T) {
	aliases := func(zone string, o *options.Options) []string {
		d := draft.New(false)
		gate, app := network(d, sketch.Source("A", nil), "")
		gate.Facts.Zone, app.Facts.Zone = zone, zone
		sketch.Add(d, sketch.Machine(d.Sources[0], "x_vm.r", "no-id"))
		sketch.Add(d, sketch.Machine(d.Sources[0], `x_vm.r {"id": "8"}`, "windows")).Written = sketch.Vars(`{"ansible_connection": "winrm"}`)
		inv := routed(t, d, o, Standby{})
		return []string{inv.Hosts[0].KeyAlias, inv.Hosts[1].KeyAlias, inv.Hosts[2].KeyAlias + inv.Hosts[3].KeyAlias, inv.Hosts[1].Vars.Text("ansible_scp_extra_args")}
	}
	here, there := aliases("here", sketch.Options(mapping.Rules{HostKeys: "per_machine"})), aliases("there", sketch.Options(mapping.Rules{HostKeys: "per_machine"}))
	testenv.Equal(t, []any{here[0] == there[0], here[1] == there[1], len(here[1]), here[2]}, "[false true 23 ]")
	testenv.Equal(t, here[3], "-o HostKeyAlias="+here[1]+" -o StrictHostKeyChecking=accept-new")
	testenv.Equal(t, aliases("here", &options.Options{}), "[   ]")
}

func TestNoJumpThroughAnotherEnvironment(t *testing.T) {
	d := draft.New(false)
	in := func(name, env string) *claim.Source {
		source := sketch.Source(name, nil)
		source.Environment = []claim.Wildcard{{Name: "env", Value: env}}
		return source
	}
	network(d, in("prod-net", "prod"), "1")
	sketch.Add(d, sketch.Machine(in("prod-db", "prod"), "x_vm.r", "prod"))
	sketch.Add(d, sketch.Machine(in("dev-db", "dev"), "x_vm.r", "dev"))
	inv := routed(t, d, through("gate"), Standby{})
	testenv.Equal(t, []string{inv.Host("prod").Via, inv.Host("dev").Via}, "[gate1 ]")
	testenv.Has(t, d.Warnings, "the hosts of dev-db are reached directly")
	testenv.Has(t, inv.Host("prod").Vars, "ansible_control_path")
}

func TestMachinesAtOneEndpoint(t *testing.T) {
	const refusal = "A: a, b would all be reached at 192.0.2.1, port 22"
	for name, c := range map[string]struct {
		second, file string
		isElsewhere  bool
		want         string
	}{
		"the same":            {second: `{"ansible_host": "192.0.2.1"}`, want: refusal},
		"the default port":    {second: `{"ansible_host": "192.0.2.1", "ansible_port": 22}`, want: refusal},
		"by a file":           {second: `{"ansible_host": "192.0.2.2"}`, file: `{"ansible_host": "192.0.2.1"}`, want: refusal},
		"other options":       {second: `{"ansible_host": "192.0.2.1", "ansible_ssh_common_args": "-C"}`, want: refusal},
		"another address":     {second: `{"ansible_host": "192.0.2.2"}`, want: "[] []"},
		"a port from a file":  {second: `{"ansible_host": "192.0.2.1"}`, file: `{"ansible_port": 2222}`, want: "[] []"},
		"another route":       {second: `{"ansible_host": "192.0.2.1", "ansible_ssh_common_args": "-J gate"}`, want: "[] []"},
		"a template":          {second: `{"ansible_host": "192.0.2.1", "ansible_port": "{{ p }}"}`, want: "[] []"},
		"another connection":  {second: `{"ansible_host": "192.0.2.1", "ansible_connection": "local"}`, want: "[] []"},
		"in different states": {second: `{"ansible_host": "192.0.2.1"}`, isElsewhere: true, want: "although they are of different states"},
	} {
		t.Run(name, func(t *testing.T) {
			d := draft.New(false)
			source := sketch.Source("A", nil)
			sketch.Add(d, sketch.Machine(source, `x_vm.a {"id": "1"}`, "a")).Derived = sketch.Vars(`{"ansible_host": "192.0.2.1"}`)
			if c.isElsewhere {
				source = sketch.Source("B", nil)
			}
			sketch.Add(d, sketch.Machine(source, `x_vm.b {"id": "2"}`, "b")).Written = sketch.Vars(c.second)
			around := inventory.Surroundings{Hosts: map[string]inventory.Map{"b": sketch.Vars(c.file)}}
			routed(t, d, &options.Options{Rules: mapping.Rules{HostKeys: "per_machine"}, Surroundings: around}, Standby{})
			testenv.Has(t, fmt.Sprint(d.Refusals(), " ", d.Warnings), c.want)
		})
	}
}
