package merge

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/hosts/outputs"
	"github.com/tf-inventory/tf-inventory/internal/mapper/claim"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/sketch"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

const a, b, c = "10.0.0.1", "10.0.0.2", "10.0.0.3"

// newSet returns the claims of these outputs, and of a machine for each NAME[=ADDRESS]. One whose name ends in ! is stopped.
func newSet(outputsJSON string, machines ...string) *claim.Set {
	source := sketch.Source("A", sketch.State(outputsJSON))
	set := &claim.Set{Source: source, Uses: claim.Kinds{Machines: true, Outputs: true, Declarations: true}}
	for _, text := range machines {
		parts := strings.Split(text, "=")
		name, isStopped := strings.CutSuffix(parts[0], "!")
		m := sketch.Machine(source, fmt.Sprintf(`x_vm.r_%s {"id": "id-%s"}`, name, name), name, parts[1:]...)
		if isStopped {
			m.Exclusion.Verdict = mapping.Stopped
		}
		set.Machines = append(set.Machines, m)
	}
	for _, out := range source.Outputs {
		found, _ := outputs.Parse(out, false)
		for i := range found.Entries {
			var facts catalog.Facts
			facts.AddTags(found.Entries[i].Fields.Get("tags"), nil)
			e := claim.Entry{Entry: &found.Entries[i], Output: out.Name, HostName: found.Entries[i].Name, Tags: facts.Tags, Sensitive: out.Sensitive}
			set.Entries = append(set.Entries, e)
		}
	}
	return set
}

func merged(t *testing.T, sets ...*claim.Set) *draft.Draft {
	t.Helper()
	d := draft.New(true)
	testenv.Check(t, Claims(d, sets, sketch.Options(mapping.Rules{})))
	return d
}

func verdicts(d *draft.Draft) string {
	var parts []string
	for _, r := range d.Remarks {
		parts = append(parts, r.Subject+": "+string(r.Verdict))
	}
	return strings.Join(parts, "; ")
}

func TestEntries(t *testing.T) {
	for _, test := range []struct {
		name, outputs, machines, want string
	}{
		{"an explicit record takes over", `{"o": {"app": {"host": "10.0.0.1", "port": 22, "n": 1}}}`, "m=" + a, "app(host=10.0.0.1 port=22 n=1) @o[app]"},
		{"one without a name keeps the machine's", `{"o": [{"ip": "10.0.0.1", "port": 22}]}`, "m=" + a, "m(host=10.0.0.1 port=22 ip=10.0.0.1) @o[m]"},
		{
			"a repeated record adds only variables", `{"o": {"x": {"ansible_host": "10.0.0.1", "n": 1}}, "p": {"x": {"ansible_host": "10.0.0.1", "n": 2, "k": 3}}}`,
			"m=" + a, "x(host=10.0.0.1 n=1 k=3) @o[x] @p[x]",
		},
		{
			"several on one machine", `{"o": [{"ansible_host": "10.0.0.1", "port": 1}, {"ansible_host": "10.0.0.1", "port": 2}]}`,
			"m=" + a, "10.0.0.1(host=10.0.0.1 port=1) 10.0.0.1(host=10.0.0.1 port=2) m @o[10.0.0.1 10.0.0.1]",
		},
		{
			"but one has its name", `{"o": {"m": {"ansible_host": "10.0.0.1"}, "x": {"ansible_host": "10.0.0.1"}}}`,
			"m=" + a, "m(host=10.0.0.1) x(host=10.0.0.1) @o[m x]",
		},
		{"none brings back a stopped one", `{"o": {"x": {"ansible_host": "10.0.0.1"}, "y": {"ansible_host": "10.0.0.1"}}}`, "m!=" + a, "-x:stopped"},
		{"the one that still runs", `{"o": ["10.0.0.1"]}`, "old!=" + a + " new=" + a, "new @o[new] -old:stopped"},
		{"a shared address", `{"o": ["10.0.0.1"]}`, "m=" + a + " n=" + a, "m n"},
		{"by its own name", `{"o": {"key": {"name": "m", "ip": "10.0.0.9", "n": 1}}}`, "m=" + a, "m(ip=10.0.0.9 n=1) @o[m]"},
		{"a service on a machine", `{"o": {"m": {"ip": "10.0.0.1", "port": 80, "n": 1}}}`, "m=" + a, "m @o[m]"},
		{"a record by address", `{"o": {"x": {"ip": "10.0.0.1", "n": 1}}}`, "m=" + a, "m @o[m]"},
		{"a whole resource", `{"o": [{"id": "id-m", "name": "m", "ip": "10.0.0.9", "group": "g"}]}`, "m=" + a, "m @o[m]"},
		{"by id, with a way in", `{"o": [{"id": "id-m", "ip": "10.0.0.9", "port": 22}]}`, "m=" + a, "m(host=10.0.0.9 port=22 id=id-m ip=10.0.0.9) @o[m]"},
		{"a forwarded port", `{"o": {"m": {"ansible_host": "10.0.0.9", "port": 2}}}`, "m=" + a, "m(host=10.0.0.9 port=2) @o[m]"},
		{"a DNS name is not stale", `{"o": {"m": {"host": "m.example", "port": 22}}}`, "m=" + a, "m(host=m.example port=22) @o[m]"},
		{"nor the only address", `{"o": {"m": {"host": "10.0.0.9", "port": 22}}}`, "m", "m(host=10.0.0.9 port=22) @o[m]"},
		{"an inventory by name", `{"o": {"g": {"hosts": ["10.0.0.2", "10.0.0.1"]}}}`, a + " m=" + b, "10.0.0.1 10.0.0.2(host=10.0.0.2) @g[10.0.0.2 10.0.0.1]"},
		{"a list's order", `{"o": ["10.0.0.2", "10.0.0.1"], "p": {"z": "10.0.0.1", "y": "10.0.0.2"}}`, "m=" + a + " n=" + b, "m n @o[n m] @p[m n]"},
		{"groups", `{"o": [{"ip": "10.0.0.1", "groups": "a-b", "group": "c-d"}]}`, "m=" + a, "m @a-b[m] @c_d[m] @o[m]"},
		{"a balancer", `{"lb": "10.0.0.9"}`, "m=" + a, "m"},

		{"plain addresses alone", `{"o": ["10.0.0.2", "10.0.0.1"], "p": ["10.0.0.1"]}`, "", "10.0.0.1 10.0.0.2 @o[10.0.0.2 10.0.0.1] @p[10.0.0.1]"},
		{"a bare address finds its name", `{"a": ["10.0.0.1"], "b": {"x": "10.0.0.1"}}`, "", "x @a[x] @b[x]"},
		{"plain beside records", `{"o": {"x": {"host": "10.0.0.1"}}, "p": {"y": "10.0.0.1", "z": "10.0.0.2"}}`, "", "x(host=10.0.0.1) @o[x] @p[x]"},
		{"the explicit one goes first", `{"a": {"x": {"host": "10.0.0.1", "n": 1, "id": 7}}, "b": {"x": {"ansible_host": "10.0.0.2", "id": 7}}}`, "", "x(host=10.0.0.2 id=7 n=1) @a[x] @b[x]"},
		{"one key for two addresses", `{"a": {"x": "10.0.0.1"}, "b": {"x": "10.0.0.2"}}`, "", "x x @a[x] @b[x]"},
		{"two kinds of address", `{"public_ips": {"x": "192.0.2.1"}, "private_ips": {"x": "10.0.0.2"}}`, "", "x @private_ips[x] @public_ips[x]"},
		{"a service does not move it", `{"a": {"x": {"host": "10.0.0.1", "port": 80}}, "b": {"x": {"ansible_host": "10.0.0.2"}}}`, "", "x(host=10.0.0.2) @a[x] @b[x]"},
		{"a service alone", `{"db": {"host": "10.0.0.1", "port": 80}}`, "", "db(host=10.0.0.1 port=80)"},
		{"one endpoint twice", `{"o": [{"host": "10.0.0.1", "port": 2}, {"host": "10.0.0.1", "port": 2}, {"host": "10.0.0.1"}]}`, "", "10.0.0.1(host=10.0.0.1 port=2) @o[10.0.0.1]"},
	} {
		t.Run(test.name, func(t *testing.T) {
			testenv.Equal(t, sketch.Draft(merged(t, newSet(test.outputs, strings.Fields(test.machines)...))), test.want)
		})
	}
}

func TestAHostOfItsOwn(t *testing.T) {
	d := merged(t, newSet(`{"o": [{"name": "x", "id": "7", "ip": "10.0.0.1", "tags": ["t"]}, {"host": "10.0.0.2", "port": 2}], "p": {"g": {"hosts": ["10.0.0.3"]}}}`))
	var got []string
	for _, h := range d.Candidates {
		got = append(got, fmt.Sprint(h.Name, " ", h.Naming, h.KeepsAddress, h.HasExplicitRecord, []string{h.Facts.Name, h.Facts.InstanceUID}, len(h.Facts.Addresses), len(h.Facts.Tags)))
	}
	testenv.Equal(t, strings.Join(got, "; "), "10.0.0.3 1 false true [ ] 0 0; x 1 false false [x 7] 1 1; 10.0.0.2 0 true false [ ] 1 0")
	testenv.Equal(t, sketch.Notes(d.Candidates[1]), "name: output.o; group o: output.o; variable id: output.o; variable ip: output.o")
}

func TestClaimsStayAsTheyWere(t *testing.T) {
	set := newSet(`{"o": {"m": {"ip": "10.0.0.1", "tags": ["t"]}}}`, "m")
	h := merged(t, set).Candidates[0]
	testenv.Equal(t, []int{len(h.Facts.Tags), len(h.Facts.Addresses), len(set.Machines[0].Facts.Tags), len(set.Machines[0].Facts.Addresses)}, "[1 1 0 0]")
}

func TestStaleAddresses(t *testing.T) {
	d := merged(t, newSet(`{"o": {"m": {"host": "10.0.0.9", "port": 22}, "off": {"host": "10.0.0.8", "port": 22}}}`, "m="+a, "off!="+b))
	testenv.Equal(t, sketch.Draft(d), "m(port=22) @o[m] -off:stopped")
	testenv.Equal(t, d.Warnings, "[A: output.o gives m the address 10.0.0.9, but x_vm.r_m has 10.0.0.1, which is used. Apply again to refresh the output]")

	set := newSet(`{"o": {"x": {"ansible_host": "192.0.2.1"}}}`, "m=192.0.2.2=192.0.2.1")
	set.Machines[0].Facts.Addresses[1].Standing = address.Lost
	set.Declarations = []claim.Declaration{declaration(set, "d", `{"ansible_host": "192.0.2.1"}`, 50)}
	d = merged(t, set)
	testenv.Has(t, d.Warnings, "gives x the address 192.0.2.1, but x_vm.r_m has 192.0.2.2")
	testenv.Has(t, d.Warnings, "gives d the address that x_vm.r_m lost")
}

func TestAContainersPublishedPort(t *testing.T) {
	set := newSet(`{"o": {"x": {"ansible_host": "localhost", "port": 2202}}}`, "m", "n")
	for i := range set.Machines {
		set.Machines[i].Facts.Extras = &catalog.Extras{Access: catalog.Access{Address: address.Address{Text: "127.0.0.1"}, Port: int64(2201 + i)}}
	}
	testenv.Equal(t, sketch.Draft(merged(t, set)), "m x(host=localhost port=2202) @o[x]")
}

func TestALoneAddress(t *testing.T) {
	for _, test := range []struct{ outputs, machines, want string }{
		{`{"lab_1_ip": "10.0.0.9", "lb_ip": "10.0.0.8"}`, "lab-1 other=" + a + " off!", "10.0.0.9"},
		{`{"ip_of_r_m": "10.0.0.9"}`, "m", "10.0.0.9"},
		{`{"webserver_ip": "10.0.0.9"}`, "web", ""},
		{`{"hypervisor_ip": "10.0.0.9"}`, "db", ""},
		{`{"public_ip_address": "10.0.0.9"}`, "db", "10.0.0.9"},
		{`{"dbx_ip": "10.0.0.9", "lb_ip": "10.0.0.8"}`, "db", ""},
		{`{"web_gateway": "10.0.0.9"}`, "web", ""},
		{`{"web_ips": ["10.0.0.9", "10.0.0.8"]}`, "web", ""},
		{`{"web_ip": "10.0.0.9"}`, "web db", ""},
		{`{"web_ip": "10.0.0.1"}`, "web db=" + a, ""},
		{`{"web_ip": "10.0.0.9", "z": {"web": "10.0.0.8"}}`, "web", ""},
	} {
		h := merged(t, newSet(test.outputs, strings.Fields(test.machines)...)).Candidates[0]
		testenv.Equal(t, address.First(h.Facts.Addresses, address.Private), test.want)
	}
}

func TestOutputsBesideAnotherStatesMachines(t *testing.T) {
	const records = `{"n": {"host": "10.0.0.1"}, "db": {"host": "10.0.0.2", "port": 5432}}`
	network, helpers, bare := newSet(records), newSet(records), newSet(records)
	helpers.ManagesNothing = true
	bare.OutputsAlone = true
	for set, want := range map[*claim.Set]string{network: "m", helpers: "m n(host=10.0.0.1)", bare: "db(host=10.0.0.2 port=5432) m n(host=10.0.0.1)"} {
		testenv.Equal(t, sketch.Draft(merged(t, set, newSet("", "m"))), want)
	}
	testenv.Equal(t, sketch.Draft(merged(t, network, &claim.Set{Source: network.Source, Uses: claim.Kinds{Declarations: true}})), "")

	ignoring := newSet(`{"n": {"host": "10.0.0.1"}}`, "m="+a)
	ignoring.Uses.Machines = false
	testenv.Equal(t, sketch.Draft(merged(t, ignoring)), "n(host=10.0.0.1)")
}

func TestAServiceIsNoHostUnlessExplicit(t *testing.T) {
	set := newSet(`{"cluster": {"host": "10.0.0.1"}, "gate": {"ansible_host": "10.0.0.2"}}`)
	set.Entries[0].Service, set.Entries[1].Service = "x_cluster.k", "x_gateway.g"
	d := merged(t, set)
	testenv.Equal(t, sketch.Draft(d), "gate(host=10.0.0.2)")
	testenv.Has(t, d.Remarks, "it is the address of x_cluster.k")
}

func TestOnlyDescribedMachines(t *testing.T) {
	set := newSet(`{"o": ["10.0.0.1", "10.0.0.8", "10.0.0.9"]}`, "m="+a, "n="+b, "off!="+c)
	set.MachinesSkipped = []mapping.Decision{{Subject: "container", Verdict: mapping.Container}}
	set.OutputsSkipped = []mapping.Decision{{Subject: "output.p", Verdict: mapping.NotChosen}}
	d := draft.New(true)
	testenv.Check(t, Claims(d, []*claim.Set{set}, sketch.Options(mapping.Rules{Outputs: []string{"o"}})))
	testenv.Equal(t, sketch.Draft(d), "m @o[m] -n:not chosen -off:stopped")
	testenv.Equal(t, verdicts(d), "container: container; output.p: not chosen; output.o: merged; output.o: no machine")
}

func TestASensitiveOutputMarksWhatItGives(t *testing.T) {
	d := merged(t, newSet(`{"a!": {"host": "10.0.0.1", "user": "u"}, "b": {"host": "10.0.0.2", "user": "u"}}`))
	testenv.Equal(t, []any{d.Candidates[0].Sensitive, d.Candidates[1].Sensitive}, "[[[ansible_user] [ansible_host] [tf tags] [host] [user]] []]")
}

func TestAFileOrdersEachGroupItself(t *testing.T) {
	set := newSet("")
	found := outputs.FromInventory(&inventory.Inventory{
		Hosts:  []*inventory.Host{{Name: "x"}, {Name: "y"}, {Name: "z"}},
		Groups: []*inventory.Group{{Name: "g", Hosts: []string{"z", "x", "y"}}},
	})
	for i := range found.Entries {
		set.Entries = append(set.Entries, claim.Entry{Entry: &found.Entries[i], HostName: found.Entries[i].Name, File: &tfstate.Resource{Type: "local_file", Name: "i"}})
	}
	d := merged(t, set)
	testenv.Equal(t, sketch.Draft(d), "x y z @g[z x y]")
	testenv.Equal(t, sketch.Notes(d.Candidates[0]), "name: local_file.i; group g: local_file.i")
}

func TestMentions(t *testing.T) {
	set, other := newSet(`{"x": {"ansible_host": "10.0.0.2"}}`, "m="+a, "n"), newSet("", "far="+c)
	for host, group := range map[string]string{"n": "named", a: "at-address", b: "entry", "far": "elsewhere"} {
		set.Mentions = append(set.Mentions, claim.Mention{Host: host, Groups: []string{group}})
	}
	testenv.Equal(t, sketch.Draft(merged(t, other, set)), "far m n x(host=10.0.0.2) @at_address[m] @entry[x] @named[n]")
}

func declaration(set *claim.Set, name, vars string, priority int, groups ...string) claim.Declaration {
	origin := claim.Origin{Source: set.Source, Kind: claim.FromDeclaration, Resource: &tfstate.Resource{Type: "ansible_host", Name: name}}
	values := sketch.Vars(vars)
	return claim.Declaration{Origin: origin, Name: name, Address: values.Text("ansible_host"), Vars: values, Priority: priority, Groups: groups}
}

func TestDeclarations(t *testing.T) {
	set := newSet(`{"e": {"ansible_host": "10.0.0.9"}}`, "m="+a, "n="+b, "off!="+c)
	set.Declarations = []claim.Declaration{
		declaration(set, "m", `{"v": 1, "w": 1}`, 50, "g"),
		declaration(set, "m", `{"v": 2, "w": 1}`, 50, "h"),
		declaration(set, "m", `{"v": 3}`, 60),
		declaration(set, "m", `{"v": 4}`, 40),
		declaration(set, "first", `{"ansible_host": "10.0.0.2"}`, 50),
		declaration(set, "second", `{"ansible_host": "10.0.0.2"}`, 50),
		declaration(set, "off", "", 50),
		declaration(set, "e", `{"v": 1}`, 50),
	}
	set.Declarations[0].Sensitive = [][]string{{"w"}}
	set.OutputGroups = []claim.Group{{Name: "g", Vars: sketch.Vars(`{"v": 1}`), Priority: 50, Sensitive: [][]string{{"v"}}}}
	set.DeclaredGroups = []claim.Group{{Name: "g", Children: []string{"h"}, Vars: sketch.Vars(`{"v": 2}`), Priority: 60}}
	d := merged(t, set)
	testenv.Equal(t, sketch.Draft(d), "e(host=10.0.0.9 v=1) first(host=10.0.0.2) m(v=3 w=1) off second(host=10.0.0.2) @g[m h](v=2) @h[m] -off:stopped")

	m, first, second := d.Candidates[0], d.Candidates[1], d.Candidates[4]
	testenv.Equal(t, []any{m.Naming == draft.NamePinned, m.KeepsAddress, first.KeepsAddress, second.Facts.InstanceUID}, "[true false true id-n]")
	testenv.Equal(t, []any{m.Sensitive, d.Group("g").Sensitive}, "[[[w]] [[v]]]")
	testenv.Equal(t, strings.Count(verdicts(d), "merged"), "6")
}

func TestDeclarationsInConflict(t *testing.T) {
	hosts, groups, meta, metaInOutput := newSet(""), newSet(""), newSet(""), newSet("")
	hosts.Declarations = []claim.Declaration{declaration(hosts, "h", `{"v": 1}`, 50), declaration(hosts, "h", `{"v": 2}`, 50)}
	groups.DeclaredGroups = []claim.Group{{Name: "g", Vars: sketch.Vars(`{"v": 1}`)}, {Name: "g", Vars: sketch.Vars(`{"v": 2}`)}}
	meta.DeclaredGroups = []claim.Group{{Name: "_meta", Subject: "ansible_group.m"}}
	metaInOutput.OutputGroups = []claim.Group{{Name: "_meta", Subject: "output.o"}}
	for set, want := range map[*claim.Set]string{
		hosts:        "host h is declared more than once, with different values for v",
		groups:       "group g is declared more than once",
		meta:         "A: ansible_group.m: a group cannot be called _meta",
		metaInOutput: "A: output.o: a group cannot",
	} {
		d := draft.New(false)
		err := Claims(d, []*claim.Set{set}, sketch.Options(mapping.Rules{}))
		if err == nil {
			err = errors.Join(d.Refusals()...)
		}
		testenv.Has(t, err, want)
	}
}
