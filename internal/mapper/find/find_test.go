package find

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/mapper/claim"
	"github.com/tf-inventory/tf-inventory/internal/mapper/sketch"
	"github.com/tf-inventory/tf-inventory/internal/mapper/style"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

func claims(t *testing.T, rules mapping.Rules, state *tfstate.State, tool ...*style.Style) *claim.Set {
	t.Helper()
	set, err := Claims(sketch.Source("A", state), sketch.Options(rules, tool...))
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// spell lists each claim, and then each remark.
func spell(set *claim.Set) string {
	var parts []string
	for _, m := range set.Machines {
		parts = append(parts, strings.TrimSuffix("machine "+m.Facts.Name+":"+string(m.Exclusion.Verdict), ":"))
	}
	for _, e := range set.Entries {
		parts = append(parts, strings.TrimSpace(fmt.Sprint("entry ", cmp.Or(e.HostName, e.Address()), sketch.Map(e.Vars), " ", e.Exclusion.Verdict, e.Service)))
	}
	for _, d := range set.Declarations {
		parts = append(parts, fmt.Sprint("declared ", d.Name, d.Groups, sketch.Map(d.Vars)))
	}
	for _, g := range slices.Concat(set.OutputGroups, set.DeclaredGroups) {
		parts = append(parts, fmt.Sprint("group ", g.Name, g.Children, sketch.Map(g.Vars)))
	}
	for _, m := range set.Mentions {
		parts = append(parts, fmt.Sprint("mention ", m.Host, m.Groups))
	}
	for _, r := range slices.Concat(set.MachinesSkipped, set.OutputsSkipped) {
		parts = append(parts, fmt.Sprint(r.Subject, ": ", r.Verdict))
	}
	return strings.Join(parts, "; ")
}

const (
	web       = `aws_instance.web {"tags": {"Name": "web", "Env": "prod"}}`
	container = `docker_container.c {"name": "c"}`
	declaredH = `ansible_host.h {"name": "h", "groups": ["g"], "variables": {"list": " [1]", "map": "{}", "text": "[x", "t": "{{ x }}", "unset": null}}`
	declaredG = `ansible_group.g {"name": "g", "children": ["c"], "variables": {"a": "1"}}`
	file      = `local_file.i {"filename": "hosts.ini", "content": "[g]\nn:2222 t='{{ x }}' l=\"['{{ y }}']\"\n[g:vars]\nv={{ z }}"}`
)

func TestClaims(t *testing.T) {
	for _, c := range []struct {
		name  string
		rules mapping.Rules
		state *tfstate.State
		want  string
	}{
		{"data sources are no machines", mapping.Rules{}, sketch.State("", web, "data."+web), "machine web"},
		{"containers alone", mapping.Rules{}, sketch.State("", container), "machine c"},
		{"containers beside others", mapping.Rules{}, sketch.State("", container, web), "machine web; docker_container.c: container"},
		{
			"why machines are left out", mapping.Rules{},
			sketch.State("", `aws_instance.a {"instance_state": "stopped"}`, `aws_instance.b {"instance_state": "terminated"}`,
				`proxmox_lxc.c {"template": true}`, `sakura_server.d {"tags": []}`, `sakura_server.e {"tags": ["__with_sacloud_inventory"]}`),
			"machine :stopped; machine :terminated; machine :template; machine :untagged; machine ",
		},
		{
			"and how to keep them", mapping.Rules{IncludeStopped: true, RequireTags: []string{}},
			sketch.State("", `aws_instance.a {"instance_state": "stopped"}`, `sakura_server.d {"name": "d"}`), "machine ; machine d",
		},
		{"a tag's key and value", mapping.Rules{RequireTags: []string{"Name", "Env=prod"}}, sketch.State("", web), "machine web"},
		{"another value", mapping.Rules{RequireTags: []string{"Env=dev"}}, sketch.State("", web), "machine web:untagged"},
		{"another key", mapping.Rules{RequireTags: []string{"Tier=prod"}}, sketch.State("", web), "machine web:untagged"},
		{
			"declarations replace the rest", mapping.Rules{}, sketch.State(`{"ip": "10.0.0.1"}`, web, declaredH),
			"machine web; declared h[g](list= [1] map={} t={__ansible_unsafe:{{ x }}} text=[x); aws_instance.web: not chosen; output.ip: not chosen",
		},
		{
			"json_vars and allow_templates", mapping.Rules{JSONVars: true, AllowTemplates: true}, sketch.State("", declaredH),
			"declared h[g](list=[1] map={} t={{ x }} text=[x)",
		},
		{"declared groups beside machines", mapping.Rules{}, sketch.State("", web, declaredG), "machine web; group g[c](a=1)"},
		{"but not against hosts_from", mapping.Rules{HostsFrom: []string{"resources"}}, sketch.State("", web, declaredG, declaredH), "machine web"},
		{"nor hosts against outputs", mapping.Rules{Outputs: []string{"o"}}, sketch.State(`{"o": "a.example"}`, declaredH), "entry o"},
		{
			"an inventory in a data source", mapping.Rules{},
			sketch.State("", `data.ansible_inventory.i {"json": "{\"g\": {\"hosts\": {\"h\": {\"a\": 1}}, \"vars\": {\"b\": 2}}}"}`), "declared h[g](a=1); group g[](b=2)",
		},
		{
			"outputs", mapping.Rules{}, sketch.State(`{"ip": "10.0.0.1", "text": "x", "hidden!": "10.0.0.2"}`),
			"entry ip; output.hidden: sensitive; output.text: no address",
		},
		{"named outputs", mapping.Rules{Outputs: []string{"hidden"}}, sketch.State(`{"ip": "10.0.0.1", "hidden!": "10.0.0.2"}`), "entry hidden; output.ip: not chosen"},
		{
			"a record's tags", mapping.Rules{RequireTags: []string{"a"}},
			sketch.State(`{"x": {"host": "10.0.0.1", "tags": ["a"]}, "y": {"host": "10.0.0.2", "tags": ["b"]}, "z": {"host": "10.0.0.3"}}`),
			"entry x; entry y untagged; entry z",
		},
		{
			"templates in an output", mapping.Rules{AllowTemplates: true}, sketch.State(`{"o": {"g": {"hosts": {"a b": {"t": "{{ x }}"}}, "vars": {"v": "{{ y }}"}}}}`),
			"entry a_b(t={{ x }}); group g[](v={{ y }})",
		},
		{
			"a service's address", mapping.Rules{}, sketch.State(`{"a": "192.0.2.1", "b": "192.0.2.2"}`, `google_container_cluster.k {"endpoint": "192.0.2.1"}`),
			"entry a google_container_cluster.k; entry b",
		},
		{
			"playbook resources", mapping.Rules{},
			sketch.State("", `ansible_playbook.a {"name": "web", "groups": ["g"]}`, `ansible_playbook.b {"name": "web"}`, `ansible_playbook.c {"groups": ["g"]}`),
			"mention web[g]",
		},
		{"a rendered inventory is no default", mapping.Rules{}, sketch.State("", file, `local_file.k {"filename": "key", "content": "[a]"}`), "local_file.i: not chosen"},
		{
			"its text is data", mapping.Rules{HostsFrom: []string{"files"}}, sketch.State("", file),
			"entry n(port=2222 t={__ansible_unsafe:{{ x }}} l=[{__ansible_unsafe:{{ y }}}]); group g[](v={__ansible_unsafe:{{ z }}})",
		},
		{
			"unless templates are allowed", mapping.Rules{HostsFrom: []string{"files"}, AllowTemplates: true}, sketch.State("", file),
			"entry n(port=2222 t={{ x }} l=[{{ y }}]); group g[](v={{ z }})",
		},
	} {
		t.Run(c.name, func(t *testing.T) { testenv.Equal(t, spell(claims(t, c.rules, c.state)), c.want) })
	}
}

func TestWhyMachinesAreNotChosen(t *testing.T) {
	testenv.Has(t, claims(t, mapping.Rules{HostsFrom: []string{"outputs"}}, sketch.State("", web)).MachinesSkipped, "hosts_from leaves resources out")
	testenv.Has(t, claims(t, mapping.Rules{}, sketch.State("", web, declaredH)).MachinesSkipped, "the state declares its hosts")
}

func TestWhatAStateCanHold(t *testing.T) {
	for state, want := range map[*tfstate.State]string{
		sketch.State("", "terraform_data.a", "tls_private_key.b", "data.aws_vpc.c"): "false true",
		sketch.State("", "aws_vpc.c"):   "false false",
		{Format: tfstate.FormatOutputs}: "true true",
		{Format: tfstate.FormatValue}:   "true true",
	} {
		set := claims(t, mapping.Rules{}, state)
		testenv.Equal(t, fmt.Sprint(set.OutputsAlone, set.ManagesNothing), want)
	}
}

func TestSensitiveMarksAreClaimedToo(t *testing.T) {
	state := sketch.State(`{"o!": {"g": {"hosts": ["h"], "vars": {"a": 1}}}}`,
		strings.Replace(file, "local_file", "local_sensitive_file", 1), `data.ansible_inventory.i {"json": "{\"all\": {\"vars\": {\"b\": 2}}}"}`)
	o := mapping.Rules{HostsFrom: []string{"outputs", "files", "declared"}, Outputs: []string{"o"}}
	testenv.Equal(t, claims(t, o, state).DeclaredGroups[0].Sensitive, "[]")
	state.Resources[0].Sensitive = [][]string{{"group"}}
	set := claims(t, o, state)
	testenv.Equal(t, []any{set.Entries[0].Sensitive, set.Entries[1].Sensitive}, "[true true]")
	testenv.Equal(t, []any{set.OutputGroups[0].Sensitive, set.OutputGroups[1].Sensitive, set.DeclaredGroups[0].Sensitive}, "[[[a]] [[v]] [[b]]]")
}

func TestFaultsNameTheirSubject(t *testing.T) {
	for state, want := range map[*tfstate.State]string{
		sketch.State(`{"o": {"ansible_host": "-x"}}`):                                                                    "A: output.o: a record's host",
		sketch.State("", `data.ansible_inventory.i {"json": "{"}`):                                                       "A: data.ansible_inventory.i: its json",
		sketch.State("", `local_file.i {"filename": "hosts", "content": "[g]\nh SECRET"}`):                               "A: local_file.i: line 2: expected NAME=VALUE",
		sketch.State("", `sakura_server.s {"description": "{\"sacloud_inventory\": {\"hostname_type\": \"nic5_ip\"}}"}`): "A: sakura_server.s: its description",
	} {
		_, err := Claims(sketch.Source("A", state), sketch.Options(mapping.Rules{HostsFrom: []string{"declared", "resources", "outputs", "files"}}))
		testenv.Has(t, err, want)
	}
}

func TestJoinedAddresses(t *testing.T) {
	for text, want := range map[string]string{
		"10.0.0.1,10.0.0.2":       "true",
		"10.0.0.1;db.example.com": "true",
		"10.0.0.1 10.0.0.2":       "true",
		"10.0.0.1":                "false",
		"web, db":                 "false",
	} {
		testenv.Equal(t, joinsAddresses(text), want)
	}
}

func TestAStyleKeepsContainersAndAdoptsTypes(t *testing.T) {
	tool := &style.Style{Adopts: func(name string) bool { return name == "x_vm" }}
	set := claims(t, mapping.Rules{}, sketch.State("", container, "x_vm.a", "y_vm.a", web), tool)
	testenv.Equal(t, spell(set), "machine web; machine c; machine ")
}
