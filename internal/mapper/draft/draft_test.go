package draft_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/sketch"
	"github.com/tf-inventory/tf-inventory/mapping"
)

func add(d *draft.Draft, name string, groups ...string) *draft.Host {
	return sketch.Add(d, sketch.Machine(nil, "x_vm.r", name), groups...)
}

func names(hosts []*draft.Host) (list []string) {
	for _, h := range hosts {
		list = append(list, h.Name)
	}
	return list
}

func TestWrittenVariablesBeatDerivedOnes(t *testing.T) {
	d := draft.New(true)
	h := add(d, "h")
	d.Derive(h, "a", 1, "the state")
	d.Derive(h, "b", 1, "the state")
	testenv.Equal(t, sketch.Map(h.Vars()), "(a=1 b=1)")
	d.Write(h, "a", 2, "a record")
	d.WriteMissing(h, sketch.Vars(`{"a": 3, "c": 3}`), "options")
	testenv.Equal(t, sketch.Map(h.Vars()), "(b=1 a=2 c=3)")
	written, _ := h.Var("a")
	derived, _ := h.Var("b")
	testenv.Equal(t, []any{written, derived, h.HasAddress(), h.IsMachine()}, "[2 1 false true]")
	testenv.Equal(t, sketch.Notes(h), "variable a: the state; variable b: the state; variable a: a record; variable c: options")
}

func TestWithoutTracingNothingIsNoted(t *testing.T) {
	d := draft.New(false)
	h := add(d, "h", "g")
	d.RemarkMerged(h, h.Origin.Source, "output.o")
	testenv.Equal(t, []any{d.Tracing(), len(h.Notes), len(d.Remarks)}, "[false 0 0]")
}

func TestARemarkIsNotRepeated(t *testing.T) {
	d := draft.New(true)
	one, other := mapping.Decision{Subject: "one"}, mapping.Decision{Subject: "other"}
	d.Remark(one, one, other, other, one)
	d.Warn("%d", 1)
	testenv.Equal(t, []any{len(d.Remarks), d.Warnings}, "[3 [1]]")
}

func TestRenamingKeepsAWrittenNameAsTheAddress(t *testing.T) {
	for h, want := range map[*draft.Host]string{
		{Name: "old", Naming: draft.NameWritten}: "(host=old)",
		{Name: "new", Naming: draft.NameWritten}: "",
		{Name: "old"}:                            "",
		{Name: "old", Naming: draft.NamePinned, Written: sketch.Vars(`{"ansible_host": "x"}`)}: "",
	} {
		h.Rename("new")
		testenv.Equal(t, h.Name+sketch.Map(h.Derived), "new"+want)
	}
}

func TestGroupNames(t *testing.T) {
	d := draft.New(false)
	safe := d.DerivedGroup(draft.Safe, "tag_", "a-b")
	testenv.Equal(t, []any{safe.Name, safe.Derived, safe == d.DerivedGroup(draft.Safe, "tag_a-b")}, "[tag_a_b true true]")
	testenv.Equal(t, d.DerivedGroup(draft.Verbatim, "tag_a-b{{").Name, "tag_a-b__")
	testenv.Equal(t, []any{d.WrittenGroup("tag_a_b") == safe, safe.Derived, d.WrittenGroup("__ansible_x").Name}, "[true false _ansible_x]")
	for _, reserved := range []string{"", "all", "ungrouped", "_meta"} {
		testenv.Equal(t, d.DerivedGroup(draft.Safe, reserved) == nil, "true")
	}
}

func TestTheOrderOfAGroup(t *testing.T) {
	d := draft.New(false)
	n10, n2, y, z := add(d, "n10", "g"), add(d, "n2", "g"), add(d, "y", "g"), add(d, "z")
	add(d, "off", "g", "empty").Exclusion.Verdict = mapping.Stopped
	g := d.Group("g")
	first := d.NextRanks(2)
	testenv.Equal(t, []draft.Rank{first, d.NextRanks(1)}, "[1 3]")
	d.Join(y, g, first+1, "")
	d.Join(z, g, first, "")
	d.Join(z, g, first+2, "")
	d.Join(n2, nil, 0, "")
	d.Join(n2, d.WrittenGroup("all"), 0, "")
	d.WrittenGroup("spare")
	testenv.Equal(t, sketch.Draft(d), "n2 n10 y z @g[z y n2 n10] @spare[] -off:stopped")
	testenv.Equal(t, n2.AppendGroupNames([]string{"before"}), "[before g]")

	d.Leave(n10, g)
	d.Leave(n10, g)
	testenv.Equal(t, sketch.Inventory(d.Inventory()), "n2 n10 y z @g[z y n2] @spare[]")
	g.Dropped = true
	testenv.Equal(t, sketch.Draft(d), "n2 n10 y z @spare[] -off:stopped")
	testenv.Equal(t, len(d.Roster().Own(g)), "0")
}

func TestLightMembersDoNotCount(t *testing.T) {
	d := draft.New(false)
	h, other := add(d, "h", "g"), add(d, "other")
	g := d.Group("g")
	steps := []func(){
		func() { d.JoinLightly(h, g, ""); d.JoinLightly(h, nil, "") },
		func() { d.JoinLightly(other, g, "") },
		func() { d.Join(other, g, 0, "") },
		func() { d.Leave(other, g) },
		func() { d.JoinLightly(other, g, ""); d.Leave(other, g) },
	}
	var got []string
	for _, step := range steps {
		step()
		got = append(got, fmt.Sprint(g.HoldsOnly(h), "/", g.HoldsOnly(other)))
	}
	testenv.Equal(t, got, "[true/false true/false false/false true/false true/false]")
}

func TestRoster(t *testing.T) {
	d := draft.New(false)
	add(d, "a", "leaf")
	b := add(d, "b", "top")
	add(d, "c", "side")
	top, leaf := d.Group("top"), d.Group("leaf")
	top.AddChild(leaf)
	top.AddChild(d.Group("side"))
	top.AddChild(leaf)
	d.Group("side").AddChild(leaf)
	all := d.WrittenGroup("all")
	d.Sort()
	roster := d.Roster()
	testenv.Equal(t, []any{names(roster.Members(top)), names(roster.Members(all)), names(roster.Hosts())}, "[[b a c] [a b c] [a b c]]")
	changed := roster.With(map[*draft.Group][]draft.Member{leaf: {{Host: b}}})
	testenv.Equal(t, []any{names(changed.Members(leaf)), names(roster.Members(leaf))}, "[[b] [a]]")
	testenv.Equal(t, sketch.Draft(d), "a b c @leaf[a] @side[c leaf] @top[b leaf side]")
}

func TestGroupVariables(t *testing.T) {
	d := draft.New(false)
	all := d.WrittenGroup("all")
	testenv.Equal(t, sketch.Draft(d), "")
	all.AddChild(d.WrittenGroup("g"))
	testenv.Equal(t, sketch.Draft(d), "@all[g] @g[]")

	d = draft.New(false)
	all = d.WrittenGroup("all")
	all.Set("a", 1, "first")
	all.Set("b", 1, "first")
	all.Set("b", 2, "second")
	testenv.Equal(t, []any{sketch.Draft(d), all.From("a"), all.From("b"), all.Sets("c")}, "[@all[](a=1 b=2) first second false]")
	outline := d.Outline()
	value, _ := outline.Inherited(outline.Lineage(), "b")
	testenv.Equal(t, value, "2")
}

func TestDerivedVariablesYieldToGroups(t *testing.T) {
	d := draft.New(false)
	inside, outside := add(d, "inside", "child"), add(d, "outside", "other")
	for _, h := range d.Candidates {
		h.Derived, h.Written, h.LacksAddress = sketch.Vars(`{"ansible_host": 1, "tf": 1}`), sketch.Vars(`{"own": 1}`), true
	}
	parent := d.WrittenGroup("parent")
	parent.AddChild(d.Group("child"))
	parent.Set("ansible_host", 2, "")
	parent.Set("own", 2, "")
	d.Group("other").Set("unrelated", 2, "")
	d.Sort()
	testenv.Equal(t, d.Settle(), "<nil>")
	testenv.Equal(t, []any{sketch.Map(inside.Vars()), sketch.Map(outside.Vars())}, "[(tf=1 own=1) (host=1 tf=1 own=1)]")
	testenv.Equal(t, []bool{inside.LacksAddress, outside.LacksAddress}, "[false true]")
}

func TestLoginGroups(t *testing.T) {
	d := draft.New(false)
	add(d, "a", "login_x").Facts.Login = "x"
	add(d, "b", "login_x", "own").Facts.Login = "x"
	add(d, "tagged", "login_x")
	add(d, "y", "login_y", "own").Facts.Login = "y"
	d.Group("login_x").Login, d.Group("login_y").Login = "x", "y"
	d.Group("own").Set("ansible_user", "u", "")
	d.Sort()
	testenv.Equal(t, d.Settle(), "<nil>")
	testenv.Equal(t, sketch.Draft(d), "a b tagged y @login_x[a](user=x group_priority=0) @login_y[y] @own[b y](user=u)")
}

func TestSettleRefusesABrokenGraph(t *testing.T) {
	for links, want := range map[string]string{
		"a>b a>c b>d c>d d>e": "<nil>",
		"a>b b>c c>b":         "cycle: b > c > b\n",
		"a>a":                 "cycle: a > a\n",
		"a>all":               "cycle: all > a > all\n",
		"a>_meta":             "cannot be called _meta",
	} {
		d := draft.New(false)
		for link := range strings.FieldsSeq(links) {
			parent, child, _ := strings.Cut(link, ">")
			d.WrittenGroup(parent).AddChild(d.WrittenGroup(child))
		}
		testenv.Has(t, d.Settle(), want)
	}
}

func TestLentOutputs(t *testing.T) {
	d := draft.New(false)
	app, db := sketch.Source("app", sketch.State(`{"a": 1}`)), sketch.Source("db", sketch.State(`{"b": 2}`))
	d.Lend(app, db.Outputs)
	d.Lend(db, nil)
	testenv.Equal(t, []int{len(d.Outputs(app)), len(d.Outputs(db)), len(app.Outputs)}, "[2 1 1]")
}
