package describe

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/mapper/claim"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/internal/mapper/sketch"
	"github.com/tf-inventory/tf-inventory/internal/mapper/style"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// only derives no groups but those that the rules name.
func only(rules mapping.Rules, tool ...*style.Style) *options.Options {
	rules.AutoGroups = append(rules.AutoGroups, "none")
	return sketch.Options(rules, tool...)
}

func described(t *testing.T, d *draft.Draft, o *options.Options) string {
	t.Helper()
	if err := Hosts(d, o); err != nil {
		return err.Error()
	}
	if refusals := d.Refusals(); refusals != nil {
		return fmt.Sprint(refusals)
	}
	return sketch.Draft(d)
}

func oneMachine(resource, name string, addresses ...string) (*draft.Draft, *draft.Host) {
	d := draft.New(true)
	return d, sketch.Add(d, sketch.Machine(sketch.Source("A", nil), resource, name, addresses...))
}

func prefer(kinds ...string) []string { return kinds }

func TestAMachine(t *testing.T) {
	d, h := oneMachine(`eu/x_vm.web:0 {"id": "7", "size": 2, "user_data": "u"}`, "a b", "10.0.0.1", "192.0.2.1")
	h.Facts.NameFrom, h.Facts.Zone, h.Facts.Login, h.Facts.Windows = "label", "z-1", "ops", true
	h.Origin.Source.Workspace = "dev"
	o := only(mapping.Rules{AutoGroups: []string{"all"}, Attributes: []string{"size", "user_data"}})
	testenv.Equal(t, described(t, d, o), "a_b(host=192.0.2.1 tf={address:module.eu.x_vm.web[0],type:x_vm,id:7,zone:z-1,"+
		"public_ip:192.0.2.1,private_ip:10.0.0.1,workspace:dev,attributes:{size:2,user_data:u}}) "+
		"@login_ops[a_b] @module_eu[a_b] @type_x_vm[a_b] @web[a_b] @windows[a_b] @workspace_dev[a_b] @zone_z_1[a_b]")
	testenv.Has(t, sketch.Notes(h), "name: label; variable ansible_host: ip (public); variable tf: the state; group web: the resource's name")
	testenv.Equal(t, []any{h.Sensitive, d.Group("web").Counted, d.Group("login_ops").Login}, "[[[tf attributes user_data]] true ops]")
}

func TestNames(t *testing.T) {
	d, nameless := oneMachine(`eu/x_vm.web:"k"`, "")
	written := sketch.Add(d, sketch.Machine(d.Sources[0], "x_vm.db", "a:b"))
	written.Naming = draft.NameWritten
	described(t, d, only(mapping.Rules{AutoGroups: []string{"resource", "module", "zone"}, Attributes: []string{"none"}}))
	testenv.Equal(t, []any{nameless.Name, written.Name, d.Group("db").Counted, written.AppendGroupNames(nil)}, "[module.eu.x_vm.web.k a:b false [db]]")
	testenv.Equal(t, sketch.Map(written.Derived), "(host=a_b tf={address:x_vm.db,type:x_vm})")
	testenv.Has(t, sketch.Notes(nameless), "name: its Terraform address, as it has no name; variable ansible_host: its name;")
}

func TestAddresses(t *testing.T) {
	port := &catalog.Extras{Access: catalog.Access{Address: address.Address{Text: "127.0.0.1"}, Port: 2222}}
	docker := &catalog.Extras{Access: catalog.Access{Address: address.Address{Text: "c"}, Connection: "docker"}}
	chosen := &catalog.Extras{Chosen: address.Address{Text: "chosen"}, Vars: sketch.Vars(`{"ansible_port": 1}`)}
	for _, c := range []struct {
		preference []string
		change     func(*draft.Host)
		want       string
	}{
		{nil, func(*draft.Host) {}, "(host=192.0.2.1)"},
		{nil, func(h *draft.Host) { h.Facts.Static = true }, "(host=10.0.0.1)"},
		{nil, func(h *draft.Host) { h.Facts.Addresses[1].Standing = address.Secondary }, "(host=10.0.0.1)"},
		{nil, func(h *draft.Host) { h.Facts.Addresses = nil }, "(host=m)"},
		{nil, func(h *draft.Host) { h.Facts.Addresses, h.Facts.Name = nil, "1" }, "(host=1.invalid)"},
		{nil, func(h *draft.Host) { h.Facts.Extras = port }, "(port=2222 host=127.0.0.1) kept"},
		{nil, func(h *draft.Host) { h.Facts.Extras = docker }, "(connection=docker host=c)"},
		{nil, func(h *draft.Host) { h.Facts.Extras, h.HasExplicitRecord = port, true }, "(host=192.0.2.1)"},
		{nil, func(h *draft.Host) { h.Facts.Extras = chosen }, "(host=chosen port=1)"},
		{nil, func(h *draft.Host) { h.Origin.Kind, h.Facts.Addresses = claim.FromOutput, nil }, ""},
		{nil, func(h *draft.Host) { h.Origin.Kind = claim.FromOutput }, "(host=192.0.2.1)"},
		{prefer("private"), func(h *draft.Host) { h.Facts.Extras = port }, "(host=10.0.0.1)"},
		{prefer("name", "public"), func(*draft.Host) {}, "(host=m)"},
		{prefer("dns"), func(*draft.Host) {}, " lacking"},
	} {
		d, h := oneMachine("x_vm.r", "m", "10.0.0.1", "192.0.2.1")
		c.change(h)
		described(t, d, only(mapping.Rules{Address: c.preference}))
		got := sketch.Map(slices.DeleteFunc(h.Vars(), func(f inventory.Field) bool { return f.Key == "tf" }))
		got += map[bool]string{true: " kept"}[h.KeepsAddress] + map[bool]string{true: " lacking"}[h.LacksAddress]
		testenv.Equal(t, got, c.want)
	}
}

func TestTags(t *testing.T) {
	bare := func(key string) catalog.Tag { return catalog.Tag{Key: key, Bare: true} }
	hidden := catalog.Tag{Key: "k", Value: "s", Secret: true}
	tags := []string{"tags"}
	for _, c := range []struct {
		options *options.Options
		tags    []catalog.Tag
		want    string
	}{
		{only(mapping.Rules{AutoGroups: tags}), []catalog.Tag{bare("a-b"), hidden}, "m(tf={tags:[a-b]}) @a_b[m]"},
		{only(mapping.Rules{AutoGroups: tags, GroupNames: "verbatim"}), []catalog.Tag{bare("a-b")}, "m(tf={tags:[a-b]}) @a-b[m]"},
		{only(mapping.Rules{AutoGroups: tags}), []catalog.Tag{hidden}, "m"},
		{
			only(mapping.Rules{AutoGroups: tags}), []catalog.Tag{{Key: "Name", Value: "m"}, {Key: "E", Value: "p"}, {Key: "F"}, hidden},
			"m(tf={tags:{Name:m,E:p,F:}}) @tag_E_p[m] @tag_F[m]",
		},
		{only(mapping.Rules{}), []catalog.Tag{{Key: "ansible_groups", Value: "a, b"}, bare("x")}, "m(tf={tags:{ansible_groups:a, b,x:}}) @a[m] @b[m]"},
		{only(mapping.Rules{}), []catalog.Tag{bare("ansible_groups=a")}, "m(tf={tags:[ansible_groups=a]}) @a[m]"},
	} {
		d, h := oneMachine("x_vm.r", "m")
		h.Origin.Kind = claim.FromOutput
		h.Facts.Tags = c.tags
		testenv.Equal(t, described(t, d, c.options), c.want)
	}
}

func TestWorkspacesAndWildcardsByKind(t *testing.T) {
	for _, c := range []struct {
		kind      claim.Kind
		workspace string
		wildcards []claim.Wildcard
		want      string
	}{
		{claim.FromMachine, "default", nil, "m(host=m tf={address:x_vm.r,type:x_vm,workspace:default})"},
		{claim.FromOutput, "default", nil, "m"},
		{claim.FromOutput, "dev", []claim.Wildcard{{Name: "env", Value: "a-b"}}, "m(tf={workspace:dev,env:a-b}) @env_a_b[m] @workspace_dev[m]"},
		{claim.FromDeclaration, "dev", nil, "m"},
		{claim.FromDeclaration, "dev", []claim.Wildcard{{Name: "env", Value: "p"}}, "m(tf={env:p}) @env_p[m]"},
	} {
		d, h := oneMachine("x_vm.r", "m")
		h.Origin.Kind = c.kind
		h.Origin.Source.Workspace, h.Origin.Source.Environment = c.workspace, c.wildcards
		testenv.Equal(t, described(t, d, only(mapping.Rules{AutoGroups: []string{"workspace"}})), c.want)
	}
}

func TestLoginsThatCleanAlikeStayApart(t *testing.T) {
	d := draft.New(false)
	for i, login := range []string{"a.b", "a-b", "a.b", ""} {
		sketch.Add(d, sketch.Machine(sketch.Source("A", nil), "x_vm.r", fmt.Sprint("m", i))).Facts.Login = login
	}
	got := described(t, d, only(mapping.Rules{AutoGroups: []string{"login"}}))
	_, groups, _ := strings.Cut(got, "@")
	testenv.Equal(t, groups, "login_a_b[m0 m2] @login_a_b_[m1]")
}

func TestStyle(t *testing.T) {
	shared := sketch.Vars(`{"v": 1}`)
	tool := &style.Style{KeepOrder: true, Describe: func(m style.Machine) (style.Look, bool) {
		return style.Look{Name: m.Resource.Get("as").Text(), Groups: []string{"a-b", m.Address}, Vars: shared}, m.Name != "unlisted"
	}}
	build := func(o *options.Options) (*draft.Draft, string) {
		d, _ := oneMachine(`x_vm.a {"as": "z z"}`, "m", "10.0.0.1", "192.0.2.1")
		sketch.Add(d, sketch.Machine(d.Sources[0], `x_vm.b {"as": "-o{{"}`, "n", "10.0.0.2"))
		sketch.Add(d, sketch.Machine(d.Sources[0], "x_vm.c", "own"))
		sketch.Add(d, sketch.Machine(d.Sources[0], "x_vm.d", "unlisted"))
		return d, described(t, d, o)
	}
	d, got := build(only(mapping.Rules{}, tool))
	testenv.Equal(t, got, "_o__(v=1) own(v=1) z z(v=1) @10.0.0.2[_o__] @192.0.2.1[z z] @a-b[z z _o__ own] -unlisted:not chosen")
	testenv.Equal(t, sketch.Notes(d.Candidates[2]), "name: compat; variable v: compat; group a-b: compat")
	d.Candidates[0].Written.Set("v", 2)
	testenv.Equal(t, sketch.Map(shared), "(v=1)")

	tool.KeepOrder = false
	d, got = build(only(mapping.Rules{Address: prefer("private")}, tool))
	testenv.Has(t, got, "@10.0.0.1[z z] @10.0.0.2[_o__] @a-b[_o__ own z z]")
	testenv.Equal(t, []bool{d.Candidates[0].LacksAddress, d.Candidates[2].LacksAddress}, "[false true]")
}

// environments has a state for each LABEL:ENV:OUTPUTS. Those whose label starts with app have a host.
func environments(states ...string) *draft.Draft {
	d := draft.New(true)
	for i, text := range states {
		parts := strings.SplitN(text, ":", 3)
		source := sketch.Source(parts[0], sketch.State(parts[2]))
		if parts[1] != "" {
			source.Environment = []claim.Wildcard{{Name: "env", Value: parts[1]}}
		}
		d.Sources = append(d.Sources, source)
		if strings.HasPrefix(parts[0], "app") {
			sketch.Add(d, sketch.Machine(source, "x_vm.r", fmt.Sprint("m", i))).Origin.Kind = claim.FromOutput
		}
	}
	return d
}

func stateGroupsOf(t *testing.T, d *draft.Draft, o *options.Options) string {
	t.Helper()
	got := described(t, d, o)
	return got[max(strings.Index(got, "@state"), strings.Index(got, "@all"), 0):]
}

func TestSharedOutputs(t *testing.T) {
	all := only(mapping.Rules{OutputVars: []string{"all"}})
	d := environments(`app::{"t": "{{ x }}", "s!": 1}`)
	testenv.Equal(t, stateGroupsOf(t, d, only(mapping.Rules{OutputVars: []string{"t", "s"}, AllowTemplates: true})), "@all[](tf_outputs={s:1,t:{{ x }}})")
	testenv.Equal(t, d.Group("all").Sensitive, "[[tf_outputs s]]")

	d = environments(`app::{"a": 1}`, `app::{"a": 2}`, `app::{"a": 3}`, `app-b::{}`)
	d.Sources[0].Workspace = "dev"
	testenv.Equal(t, stateGroupsOf(t, d, all),
		"@state_app_[m1](tf_outputs={a:2}) @state_app__[m2](tf_outputs={a:3}) @state_app_b[m3](tf_outputs={}) @state_app_dev[m0](tf_outputs={a:1})")

	d = environments(`app:dev:{"own": 1}`, `db:dev:{"own": 2, "db": 2, "both": 2}`, `net:dev:{"both": 3}`, `far:prod:{"prod": 4}`, `loose::{"loose": 5}`, `app2:dev:{"app": 6}`)
	testenv.Has(t, stateGroupsOf(t, d, all), "@state_app[m0](tf_outputs={own:1,db:2}) ")

	d = environments(`app::{"a": 1, "b": 2}`)
	d.WrittenGroup("all").Set("a", 0, "vars")
	testenv.Equal(t, stateGroupsOf(t, d, only(mapping.Rules{}, &style.Style{Shared: func(outputs inventory.Map) inventory.Map { return outputs }})), "@all[](a=0 b=2)")
}

func TestStateVars(t *testing.T) {
	for _, c := range []struct {
		reference string
		states    []string
		want      string
	}{
		{"output.v", []string{`app:dev:{"v": 1}`, `db:dev:{"v": 2}`}, "@state_app[m0](x=1)"},
		{"output.v", []string{`app:dev:{}`, `db:prod:{"v": 2}`, `shared::{"v": 3}`}, "@state_app[m0](x=3)"},
		{"output.v", []string{`app:dev:{}`, `db:dev:{"v": 2}`, `net::{"v": 3}`}, "state_vars.x: the hosts of app could take output.v from any of db, net\n"},
		{"output.v", []string{`app:dev:{}`, `db:prod:{"v": 2}`}, "the hosts of app have no output.v: it is only in db"},
		{"output.value", []string{`app::{}`, `db::{"valve": 2}`}, "there is no output.value\n  hint: the nearest is output.valve"},
		{"output.v.b", []string{`app::{"v": {"a": 1}}`}, "app: output.v has no b\n  hint: the nearest is a"},
	} {
		ref := c.reference
		testenv.Has(t, stateGroupsOf(t, environments(c.states...), only(mapping.Rules{StateVars: map[string]string{"x": ref}})), c.want)
	}

	const ref = "output.v"
	d := environments(`app::{"v!": 1}`, `app-off:prod:{}`, `other::{"v": 1}`, `third::{"v": 1}`)
	d.Candidates[1].Exclusion.Verdict = mapping.Stopped
	described(t, d, only(mapping.Rules{StateVars: map[string]string{"x": ref}}))
	testenv.Equal(t, []any{d.Group("state_app").Sensitive, d.Remarks[0].Decision}, "[[[x]] {app x  value   output.v in app}]")
}

func TestANameThatWouldReachAnotherMachineIsDisarmed(t *testing.T) {
	for _, c := range []struct {
		name, address string
		kind          address.Kind
		want          string
	}{
		{"web", "localhost", address.Name, "(host=localhost.invalid)"},
		{"web", "web", address.Name, "(host=web)"},
		{"localhost", "127.0.0.1", address.Private, "(host=127.0.0.1)"},
	} {
		d, h := oneMachine("x_vm.a", c.name)
		h.AddressKind = c.kind
		d.Derive(h, "ansible_host", c.address, "a test")
		Disarm(d)
		testenv.Equal(t, sketch.Map(h.Derived), c.want)
	}
}
