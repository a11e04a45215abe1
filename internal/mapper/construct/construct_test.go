package construct

import (
	"errors"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/naming"
	"github.com/tf-inventory/tf-inventory/internal/mapper/sketch"
	"github.com/tf-inventory/tf-inventory/internal/mapper/style"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// fleet has web-1 and web-2 in the group web, db-1 in db, and a stopped machine.
func fleet() *draft.Draft {
	d := draft.New(true)
	source := sketch.Source("A", sketch.State(`{"open": {"a": 1}, "shut!": "s"}`))
	sketch.Add(d, sketch.Machine(source, `x_vm.web:0 {"cpu": 2, "tags": {"Role": "web", "Token": "t"}}`, "web-1"), "web")
	sketch.Add(d, sketch.Machine(source, `x_vm.web:1 {"cpu": 4, "tags": {"Role": "1st"}}`, "web-2"), "web")
	sketch.Add(d, sketch.Machine(source, `x_vm.db {"cpu": 8, "tags": {}}`, "db-1"), "db")
	sketch.Add(d, sketch.Machine(source, "x_vm.off", "off")).Exclusion.Verdict = mapping.Stopped
	return d
}

func run(d *draft.Draft, rules mapping.Rules, tool ...*style.Style) error {
	p, err := Compile(sketch.Options(rules, tool...))
	if err != nil {
		return err
	}
	p.AddGroups(d)
	naming.Hosts(d, p)
	p.SetHostVars(d)
	p.Apply(d)
	p.AddStaticHosts(d)
	d.Sort()
	return errors.Join(p.FillMembers(d), errors.Join(d.Refusals()...))
}

func result(d *draft.Draft, rules mapping.Rules, tool ...*style.Style) string {
	if err := run(d, rules, tool...); err != nil {
		return err.Error()
	}
	return sketch.Draft(d)
}

type (
	texts = map[string]string
	lists = map[string][]string
	vars  = map[string]inventory.Map
)

func TestRules(t *testing.T) {
	no, yes, none, dash := false, true, "none", "-"
	keyed := func(k mapping.KeyedGroup) mapping.Rules { return mapping.Rules{KeyedGroups: []mapping.KeyedGroup{k}} }
	for _, c := range []struct {
		name  string
		rules mapping.Rules
		want  string // a part of the result
	}{
		{"config groups", mapping.Rules{Vars: sketch.Vars(`{"a": [{"b": 1}]}`), GroupVars: vars{"x-y": sketch.Vars(`{"c": 2}`)}, Children: lists{"x-y": {"db"}}}, "@all[](a=[{b:1}]) @db[db-1] @web[web-1 web-2] @x-y[db](c=2)"},
		{"a rule's group by its key", mapping.Rules{Groups: texts{"x-y": "cpu > 4"}, GroupVars: vars{"x-y": sketch.Vars(`{"c": 2}`)}}, "@x_y[db-1](c=2) -off"},
		{"verbatim", mapping.Rules{Groups: texts{"x-y": "cpu > 4"}, GroupNames: "verbatim"}, "@x-y[db-1]"},
		{"hostnames", mapping.Rules{Hostnames: []string{"''", "tags.Role ~ ' x'", "cpu"}}, "8 web_x 1st_x @db[8] @web[web_x 1st_x] -off:stopped"},
		{"compose sees no other", mapping.Rules{Compose: texts{"a": "cpu", "b": "a | default(0)", "c": "tags.Role"}}, "db-1(a=8 b=0) web-1(a=2 b=0 c=web)"},
		{"but the later rules do", mapping.Rules{Compose: texts{"a": "cpu"}, Filter: "a > 2", Groups: texts{"big": "a > 4"}}, "@big[db-1] @db[db-1] @web[web-2] -web-1:filtered"},
		{"a skipped filter is false", mapping.Rules{Filter: "tags.Role"}, "-db-1:filtered"},
		{"no rule sees another's group", mapping.Rules{Groups: texts{"a": "true", "b": "'a' not in group_names"}}, "@b[db-1 web-1 web-2]"},
		{"short names", mapping.Rules{Hostnames: []string{"inventory_hostname ~ '.x'"}, Compose: texts{"s": "inventory_hostname_short"}}, "db-1.x(s=db-1)"},
		{"strict", mapping.Rules{Strict: true, Filter: "tags.Role"}, "filter: on db-1: tags.Role is undefined"},
		{"strict in hostnames", mapping.Rules{Strict: true, Hostnames: []string{"tags.Role"}}, "hostnames.0: on db-1"},
		{"strict spares the stopped", mapping.Rules{Strict: true, Hostnames: []string{"cpu"}}, "2 4 8 @"},
		{"strict in compose", mapping.Rules{Strict: true, Compose: texts{"a": "tags.Role"}}, "compose.a: on db-1"},
		{"strict in groups", mapping.Rules{Strict: true, Groups: texts{"a": "tags.Role"}}, "groups.a: on db-1"},
		{"unsupported is always fatal", keyed(mapping.KeyedGroup{Key: "9 ** 99"}), "keyed_groups.0: on web-1"},
		{"an option for an address", mapping.Rules{Compose: texts{"ansible_host": "'-o'", "a": "'-o'"}}, "compose.ansible_host: on web-1: the result is not an address"},

		{"keyed", keyed(mapping.KeyedGroup{Key: "tags.Role"}), "@_1st[web-2] @_web[web-1]"},
		{"with a prefix", mapping.Rules{KeyedGroups: []mapping.KeyedGroup{{Key: "tags.Role", Prefix: "r", Separator: &dash}}, GroupNames: "verbatim", LeadingSeparator: new(false)}, "@r-1st[web-2] @r-web[web-1]"},
		{"no leading separator", mapping.Rules{KeyedGroups: []mapping.KeyedGroup{{Key: "[tags.Role, '', '_meta']"}}, LeadingSeparator: new(false)}, "@_st[web-2] @db[db-1] @web[web-1 web-2] -off"},
		{"a list", keyed(mapping.KeyedGroup{Key: "[1, none, '']", Prefix: "l", DefaultValue: &none}), "@l_1[db-1 web-1 web-2] @l_none[db-1 web-1 web-2] @web"},
		{"a map", keyed(mapping.KeyedGroup{Key: "{'a': '', 'b': 1}", Prefix: "m", TrailingSeparator: &yes}), "@m_a_[db-1 web-1 web-2] @m_b_1["},
		{"trimmed", keyed(mapping.KeyedGroup{Key: "{'a': '', 'b': 1}", Prefix: "m", TrailingSeparator: &no}), "@m_a[db-1 web-1 web-2] @m_b_1["},
		{"a default", keyed(mapping.KeyedGroup{Key: "''", Prefix: "d", DefaultValue: &none}), "@d_none["},
		{"empty", keyed(mapping.KeyedGroup{Key: "''", ParentGroup: "{{ 9 ** 99 }}"}), "web-2 @db[db-1] @web[web-1 web-2] -off"},
		{"empty and strict", mapping.Rules{Strict: true, KeyedGroups: []mapping.KeyedGroup{{Key: "none"}}}, "the key is empty"},
		{"a number", keyed(mapping.KeyedGroup{Key: "cpu"}), `add "| string"`},
		{"a parent", keyed(mapping.KeyedGroup{Key: "tags.Role", Prefix: "r", ParentGroup: "all-roles"}), "@all_roles[r_web r_1st]"},
		{"a parent by template", keyed(mapping.KeyedGroup{Key: "cpu | string", Prefix: "c", ParentGroup: "of_{{ tags.Role }}"}), "web-2 @c_2[web-1] @c_4[web-2] @db[db-1] @of_1st[c_4] @of_web[c_2]"},

		{"parent groups", mapping.Rules{Children: lists{"front": {"web"}}, GroupVars: vars{"front": sketch.Vars(`{"t": 1}`)}, Compose: texts{"g": "group_names", "v": "t"}}, "db-1(g=[db]) web-1(g=[front,web] v=1)"},
		{
			"siblings as Ansible orders them",
			mapping.Rules{Members: lists{"a": {"web"}, "z": {"web-1"}}, GroupVars: vars{"web": sketch.Vars(`{"t": 1}`), "a": sketch.Vars(`{"t": 2}`), "z": sketch.Vars(`{"t": 3}`)}, Compose: texts{"v": "t"}},
			"web-1(v=3) web-2(v=1)",
		},
		{"members in expressions", mapping.Rules{Members: lists{"m": {"web-1"}, "web": {"!web-2"}}, Compose: texts{"g": "group_names"}}, "web-1(g=[m,web]) web-2(g=[])"},
		{"but not by name in hostnames", mapping.Rules{Members: lists{"a": {"db"}, "b": {"db-1"}}, Hostnames: []string{"group_names | join('.')"}}, "a.db web"},
		{"outputs", mapping.Rules{Compose: texts{"all": "tf_outputs", "one": "tf_outputs.shut", "two": "tf_outputs.open.a ~ cpu"}}, "db-1(all={open:{a:1}} one=s two=18)"},
		{"secret attributes", mapping.Rules{Compose: texts{"all": "tags", "one": "tags.Token"}}, "web-1(all={Role:web} one=t)"},

		{"members in order", mapping.Rules{Members: lists{"m": {"web-2", "d?-[0-9]", "w*"}, "spare": {}}}, "@m[web-2 db-1 web-1] @spare[]"},
		{"every host", mapping.Rules{Members: lists{"m": {"*"}}}, "@m[db-1 web-1 web-2]"},
		{"through other members", mapping.Rules{Members: lists{"a": {"b"}, "b": {"c"}, "c": {"web-2", "db", "a"}}}, "@a[web-2 db-1] @b[web-2 db-1] @c[web-2 db-1]"},
		{"before those that were there", mapping.Rules{Members: lists{"web": {"db", "web-2"}, "m": {"web"}}}, "@m[web-1 web-2 db-1] @web[db-1 web-2 web-1]"},
		{"two keys for one group", mapping.Rules{Groups: texts{"a-b": "false"}, Members: lists{"a-b": {"web-2"}, "a_b": {"db"}}}, "@a_b[web-2 db-1]"},
		{"taken out", mapping.Rules{Members: lists{"agents": {"web", "!control"}, "control": {"web-1"}}}, "@agents[web-2] @control[web-1]"},
		{"and put back", mapping.Rules{Members: lists{"m": {"web", "!web-*", "web-2"}}}, "@m[web-2]"},
		{"starting empty", mapping.Rules{Members: lists{"web": {"!*", "db"}, "m": {"web"}}}, "@m[db-1] @web[db-1]"},
		{"a chain of exceptions", mapping.Rules{Members: lists{"a": {"*", "!b"}, "b": {"*", "!c"}, "c": {"db"}}}, "@a[db-1] @b[web-1 web-2]"},
		{"a paradox", mapping.Rules{Members: lists{"a": {"*", "!b"}, "b": {"a"}}}, "members.a: what it removes depends on what it contains"},

		{"rename", mapping.Rules{Rename: texts{"x_vm.web[0]": "web-2", "web-2": "web-1", "db-1": "store"}, Compose: texts{"c": "cpu"}}, "store(c=8) web-2(c=2) web-1(c=4)"},
		{"host_vars", mapping.Rules{Rename: texts{"db-1": "s"}, HostVars: vars{"s": sketch.Vars(`{"a": 1, "b": 1}`)}, Compose: texts{"b": "a + 1"}}, "s(a=1 b=2) web-1 "},

		{"a type error", mapping.Rules{Groups: texts{"big": "tags.Role > 1"}}, "groups.big: on web-1: ordering does not work on a string and a number"},
		{"but not on a host that is left out", mapping.Rules{Compose: texts{"n": "tags.Role + 1"}, Filter: "cpu > 4"}, "db-1 @"},
		{"in the filter itself", mapping.Rules{Filter: "cpu.startswith('a')"}, "filter: on web-1"},
		{"null is missing, not wrong", mapping.Rules{Groups: texts{"g": "none > 1", "h": "none.startswith('a')"}}, "db-1 web-1 web-2 @db"},
		{"a list for a name", mapping.Rules{Hostnames: []string{"[cpu]"}}, "a name must be a string"},
		{"a filter that null fails", mapping.Rules{Filter: "tags.Role == 'web' or tags.Role is defined"}, "web-1 web-2 @"},
		{"a filter that null passes", mapping.Rules{Filter: "tags.Role != 'web'"}, `on db-1: tags.Role is undefined, so it is unclear whether the host is meant` + "\n" + `  hint: give the value a default, as in "(tags.Role | default(''))"`},
		{"a filter that null breaks", mapping.Rules{Filter: "'w' in tags['a b']"}, `"(tags['a b'] | default(''))"`},
		{"an address for no host", mapping.Rules{Compose: texts{"ansible_host": "tags.IP"}}, "compose.ansible_host: it has no value for any host"},
		{"a blank one", mapping.Rules{Compose: texts{"ansible_host": "tags.IP | default('')"}}, "it has no value for any host"},
		{"a condition that holds for none", mapping.Rules{Compose: texts{"ansible_connection": "'winrm' if cpu > 9"}}, "db-1 web-1 web-2 @"},
		{"a composed name that no host got", mapping.Rules{Compose: texts{"size": "tags.Size"}, Groups: texts{"big": "size == 'xl'"}}, "db-1 web-1 web-2 @db"},
		{"a removal through a child", mapping.Rules{Children: lists{"app": {"web"}}, Members: lists{"app": {"!web-1"}}}, `members.app: "!web-1" cannot remove web-1`},
		{"and put back by name", mapping.Rules{Children: lists{"app": {"web"}}, Members: lists{"app": {"!*", "web"}}}, "@app[web-1 web-2 web]"},

		{"a bad expression", mapping.Rules{Compose: texts{"a": "(", "b": ")"}}, "compose.a: syntax error"},
		{"a bad glob", mapping.Rules{Members: lists{"m": {"["}}}, `members.m: "[" is not a valid glob`},
		{"exclusive options", keyed(mapping.KeyedGroup{Key: "a", DefaultValue: &none, TrailingSeparator: &no}), "cannot be combined"},
		{"a name with a space", mapping.Rules{Rename: texts{"a": "b c"}}, "rename.a: a host's name is one word"},
		{"a name with a dash", mapping.Rules{Rename: texts{"a": "-b"}}, "rename.a: a host's name is one word"},
		{"no name", mapping.Rules{Rename: texts{"a": ""}}, "rename.a: a host's name is one word"},
		{"a reserved name", mapping.Rules{Rename: texts{"a": "all"}}, "rename.a: Ansible reserves"},
	} {
		t.Run(c.name, func(t *testing.T) { testenv.Has(t, result(fleet(), c.rules), c.want) })
	}
}

func TestAHostsOwnFacts(t *testing.T) {
	d := fleet()
	h := d.Candidates[0]
	h.Facts.Login = "ops"
	h.Facts.Tags = []catalog.Tag{{Key: "Alias", Value: "alias"}, {Key: "Other", Value: "x"}}
	h.Naming = draft.NameWritten
	h.Record = sketch.Value(`{"cpu": 0, "disk-size": 5, "extra": 6}`)
	h.Written = sketch.Vars(`{"own": 1}`)
	got := result(d, mapping.Rules{
		Hostnames: []string{"tag:Alias"},
		Compose:   texts{"u": "ansible_user", "e": "extra + cpu + own", "ansible_host": "'a'", "n": "tags.Nothing"},
		HostVars:  vars{"web-2": sketch.Vars(`{"ansible_host": "b"}`), "db-1": sketch.Vars(`{"a": 1}`)},
	})
	testenv.Has(t, got, "alias(own=1 host=a e=9 u=ops) web-2(host=a) db-1(a=1 host=a) ")
	testenv.Equal(t, []any{h.Naming == draft.NameDerived, h.KeepsAddress}, "[true true]")
	testenv.Has(t, sketch.Notes(h), "name: hostnames.0; variable ansible_host: compose; variable e: compose; rule compose.n: skipped: tags.Nothing is undefined")
}

func TestKeysOfRenameAndHostVars(t *testing.T) {
	d := fleet()
	d.Candidates[0].Name = "web"
	got := result(d, mapping.Rules{Rename: texts{"web-0": "a", "web-2": "b", "gone": "c"}, HostVars: vars{"a": sketch.Vars(`{"ansible_host": "x"}`), "b": sketch.Vars(`{"v": 1}`), "lost": nil}})
	testenv.Has(t, got, "a(host=x) b(v=1) db-1 ")
	testenv.Equal(t, []any{d.Candidates[0].Naming == draft.NameChosen, d.Candidates[0].KeepsAddress, d.Candidates[1].KeepsAddress}, "[true true false]")
	testenv.Equal(t, []any{len(d.Remarks), d.Remarks[0].Subject, d.Remarks[1].Subject, d.Remarks[1].Verdict}, "[2 rename: gone host_vars: lost unmatched]")
}

func TestMembersFollowAListsOrder(t *testing.T) {
	d := fleet()
	d.Join(d.Candidates[1], d.Group("web"), d.NextRanks(1), "")
	d.DerivedGroup(draft.Safe, "dropped").Dropped = true
	testenv.Has(t, result(d, mapping.Rules{Members: lists{"web": {"db-1"}, "z": {"web", "dropped"}}}), "@web[web-2 db-1 web-1] @z[web-2 web-1 db-1]")
}

func TestARuleThatNoHostCanSatisfy(t *testing.T) {
	d := fleet()
	d.Candidates[2].Written = sketch.Vars(`{"rare": 1}`)
	_ = run(d, mapping.Rules{Hostnames: []string{"label"}, Groups: texts{"a": "cpu or placement.region", "b": "tags.Size", "c": "rare", "d": "other is defined"}})
	testenv.Equal(t, len(d.Refusals()), "2")
	testenv.Has(t, d.Refusals()[0], "hostnames.0: no host has a variable or attribute called label\n")
	testenv.Has(t, d.Refusals()[1], "groups.a: no host has a variable or attribute called placement\n")
}

func TestComposeCarriesSensitiveMarks(t *testing.T) {
	d := fleet()
	h := d.Candidates[0]
	h.Origin.Resource.Sensitive = [][]string{{"cpu"}}
	h.Written = sketch.Vars(`{"own": {"open": 1, "shut": 2}, "db_password": 3}`)
	h.Sensitive = [][]string{{"own", "shut"}}
	web := d.Group("web")
	web.Set("inherited", 1, "")
	web.Sensitive = [][]string{{"inherited"}}
	testenv.Equal(t, run(d, mapping.Rules{Compose: texts{
		"a": "cpu", "b": "own.shut", "c": "own", "d": "inherited", "e": "tf_outputs.shut", "f": "db_password",
		"x": "own.open", "y": "tf_outputs.open", "z": "tags.Role",
	}}), "<nil>")
	testenv.Equal(t, h.Sensitive, "[[own shut] [a] [b] [c] [d] [e] [f]]")
}

func TestUnfilteredLeavesTheProgramAsItIs(t *testing.T) {
	p, _ := Compile(sketch.Options(mapping.Rules{Filter: "cpu > 4", Strict: true, Compose: texts{"r": "tags.Role"}}))
	first, second := fleet(), fleet()
	p.Unfiltered().Apply(second)
	p.Apply(first)
	testenv.Has(t, sketch.Draft(second), "db-1 web-1(r=web) web-2(r=1st) @")
	testenv.Equal(t, []any{p.Uses("cpu"), p.Uses("disk"), first.Refusals() != nil}, "[true false true]")
}

func TestStaticHosts(t *testing.T) {
	for name, want := range map[string]string{
		"nas":   "db-1 nas(port=2) web-1 web-2 @db[db-1] @web[web-1 web-2]",
		"db":    "db(port=2) db-1 web-1 web-2 @web[web-1 web-2] -off", // a derived group gives way
		"db-1":  "x_vm.db in A has that name too",
		"a b":   "static_hosts.a b: a host's name is one word",
		"all":   "Ansible reserves that name",
		"-oBad": "does not start with a dash",
	} {
		t.Run(name, func(t *testing.T) {
			testenv.Has(t, result(fleet(), mapping.Rules{StaticHosts: vars{name: sketch.Vars(`{"ansible_port": 2}`)}}), want)
		})
	}
}

func TestRulesUnderAPlugin(t *testing.T) {
	for _, c := range []struct {
		name   string
		plugin *style.Plugin
		rules  mapping.Rules
		want   string
	}{
		{"a plugin's variable", &style.Plugin{}, mapping.Rules{Compose: texts{"t": "launch_time | default('')"}}, "the state does not contain launch_time"},
		{"a key of its record", &style.Plugin{Records: []string{"tags"}}, mapping.Rules{Compose: texts{"r": "tags.Role", "t": "tags.Size"}}, "compose.t: the state does not contain tags.Size"},
		{"one that may be absent", &style.Plugin{Optional: []string{"plat*"}}, mapping.Rules{Groups: texts{"w": "platform == 'windows'"}}, "db-1 web-1 web-2 @db"},
	} {
		t.Run(c.name, func(t *testing.T) { testenv.Has(t, result(fleet(), c.rules, &style.Style{Plugin: c.plugin}), c.want) })
	}
}
