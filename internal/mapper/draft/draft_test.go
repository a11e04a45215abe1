package draft_test

import (
	"errors"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/dev/example"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

func newDraft() *draft.Draft { return draft.New(inventory.Surroundings{}, true) }

// addHost adds a machine that is in some derived groups.
func addHost(d *draft.Draft, name string, groups ...string) *draft.Host {
	h := &draft.Host{Name: name, Origin: &draft.Origin{Source: &draft.Source{}}, Facts: &catalog.Facts{}}
	d.Candidates = append(d.Candidates, h)
	for _, group := range groups {
		d.Join(h, d.DerivedGroup(byTag, draft.Verbatim, group), draft.Unranked, "a tag")
	}
	return h
}

var byTag = mapping.GroupOrigin{Kind: mapping.ByTag}

func ini(d *draft.Draft) string {
	d.Sort()
	return "\n" + example.INI(d.Inventory())
}

func namesOf(hosts []*draft.Host) []string {
	return lists.Map(hosts, func(h *draft.Host) string { return h.Name })
}

func TestWrittenVariablesOverrideDerivedOnes(t *testing.T) {
	d := newDraft()
	h := addHost(d, "h")
	d.Derive(h, "a", "derived", "the state")
	d.Derive(h, "b", "derived", "the state")
	testenv.Equal(t, ini(d), "\nh a=derived b=derived\n")

	d.Write(h, "a", "written", "a record")
	d.WriteMissing(h, inventory.Map{{Key: "a", Value: "late"}, {Key: "c", Value: "late"}}, "options")
	testenv.Equal(t, ini(d), "\nh b=derived a=written c=late\n")
	for name, want := range map[string]string{"a": "written", "b": "derived", "ansible_host": "<nil>"} {
		value, _ := h.Var(name)
		testenv.Equal(t, value, want)
	}
	testenv.Equal(t, h.HasAddress(), "false")
	testenv.Equal(t, h.Notes, "[{variable a the state} {variable b the state} {variable a a record} {variable c options}]")
}

func TestWithoutTracingNothingIsNoted(t *testing.T) {
	d := draft.New(inventory.Surroundings{}, false)
	h := addHost(d, "h", "g")
	d.AddMergedVerdict(h, h.Origin.Source, "output.o")
	if d.Tracing() || h.Notes != nil || d.Verdicts != nil {
		t.Error(h.Notes, d.Verdicts)
	}
}

func TestAVerdictIsNotRepeatedInARow(t *testing.T) {
	d := newDraft()
	one, other := mapping.Decision{Subject: "one"}, mapping.Decision{Subject: "other"}
	d.AddVerdicts(one, one, other, other, one)
	testenv.Equal(t, lists.Map(d.Verdicts, func(r draft.Verdict) string { return r.Subject }), "[one other one]")
}

func TestOnlyTheFirstRefusalOfATopicCounts(t *testing.T) {
	d := newDraft()
	stopped := addHost(d, "stopped")
	stopped.Exclusion.Verdict = mapping.Stopped
	d.RefuseFor(stopped, "address", errors.New("of a host that is left out"))
	d.Refuse("address", errors.New("first"))
	d.Refuse("address", errors.New("second"))
	d.RefuseRule("filter", errors.New("of a rule"))
	testenv.Equal(t, errors.Join(d.Refusals()...), "first\nfilter: of a rule")
}

func TestADerivedGroupHasAValidNameAndKeepsItsOrigins(t *testing.T) {
	d := newDraft()
	g := d.DerivedGroup(byTag, draft.Safe, "tag_", "a-b")
	d.DerivedGroup(byTag, draft.Safe, "tag_", "a-b")
	d.DerivedGroup(mapping.GroupOrigin{Kind: mapping.ByResource}, draft.Safe, "tag_a-b")
	testenv.Equal(t, g.Name, "tag_a_b")
	testenv.Equal(t, lists.Map(g.Origins, func(o mapping.GroupOrigin) mapping.GroupKind { return o.Kind }), "[tags resource]")
	testenv.Equal(t, d.DerivedGroup(byTag, draft.Verbatim, "tag_a-b{{").Name, "tag_a-b__")
	for _, reserved := range []string{"", "all", "ungrouped", "_meta"} {
		if d.DerivedGroup(byTag, draft.Safe, reserved) != nil {
			t.Errorf("there is a derived group %q", reserved)
		}
	}
}

func TestAGroupThatTheUserNamesIsNoLongerDerived(t *testing.T) {
	d := newDraft()
	g := d.DerivedGroup(byTag, draft.Safe, "web")
	testenv.Equal(t, g.Derived, "true")
	d.WrittenGroup("web")
	testenv.Equal(t, g.Derived, "false")
	testenv.Equal(t, d.WrittenGroup("__ansible_x").Name, "_ansible_x")
}

func TestRankedHostsComeFirstInAGroup(t *testing.T) {
	d := newDraft()
	n10, n2 := addHost(d, "n10", "g"), addHost(d, "n2", "g")
	y, z := addHost(d, "y", "g"), addHost(d, "z")
	addHost(d, "off", "g", "empty").Exclusion.Verdict = mapping.Stopped
	g := d.Group("g")
	first, later := d.NextRanks(2), d.NextRanks(1)
	d.Join(y, g, first+1, "")
	d.Join(z, g, first, "")
	d.Join(z, g, later, "") // its first rank stays
	d.Join(n2, nil, first, "")
	d.Join(n2, d.WrittenGroup("all"), first, "")
	testenv.Equal(t, ini(d), "\nn2\nn10\ny\nz\n[g]\nz\ny\nn2\nn10\n")
	testenv.Equal(t, later-first, "2")
	testenv.Equal(t, n2.AppendGroupNames([]string{"before"}), "[before g]")

	d.Leave(n10, g)
	d.Leave(n10, g)
	testenv.Equal(t, namesOf(d.MemberList().Members(g)), "[z y n2]")

	g.Dropped = true
	testenv.Equal(t, ini(d), "\nn2\nn10\ny\nz\n")
	testenv.Equal(t, d.MemberList().Own(g), "[]")
}

func TestAHostThatJoinsWeaklyLeavesAnotherAlone(t *testing.T) {
	d := newDraft()
	h, other := addHost(d, "h", "g"), addHost(d, "other")
	g := d.Group("g")
	for _, step := range []struct {
		name    string
		do      func()
		isAlone bool
	}{
		{"h joins again, lightly", func() { d.JoinWeakly(h, g, "") }, true},
		{"h joins no group", func() { d.JoinWeakly(h, nil, "") }, true},
		{"another joins lightly", func() { d.JoinWeakly(other, g, "") }, true},
		{"and then firmly", func() { d.Join(other, g, draft.Unranked, "") }, false},
		{"it leaves", func() { d.Leave(other, g) }, true},
		{"it joins lightly again", func() { d.JoinWeakly(other, g, "") }, true},
		{"it leaves again", func() { d.Leave(other, g) }, true},
	} {
		step.do()
		if g.HoldsOnly(h) != step.isAlone || g.HoldsOnly(other) {
			t.Errorf("after %s: h is alone: %t, and the other: %t", step.name, g.HoldsOnly(h), g.HoldsOnly(other))
		}
	}
}

func TestTheMembersOfAGroupIncludeItsChildrens(t *testing.T) {
	d := newDraft()
	addHost(d, "a", "leaf")
	b := addHost(d, "b", "top")
	addHost(d, "c", "side")
	top, side, leaf := d.Group("top"), d.Group("side"), d.Group("leaf")
	top.AddChild(leaf)
	top.AddChild(side)
	top.AddChild(leaf)
	side.AddChild(leaf)
	all := d.WrittenGroup("all")
	testenv.Equal(t, ini(d), `
a
b
c
[leaf]
a
[side]
c
[side:children]
leaf
[top]
b
[top:children]
leaf
side
`)
	members := d.MemberList()
	testenv.Equal(t, namesOf(members.Members(top)), "[b a c]")
	testenv.Equal(t, namesOf(members.Members(all)), "[a b c]")
	testenv.Equal(t, namesOf(members.Hosts()), "[a b c]")

	changed := members.With(map[*draft.Group][]draft.Member{leaf: {{Host: b}}})
	testenv.Equal(t, namesOf(changed.Members(leaf)), "[b]")
	testenv.Equal(t, namesOf(members.Members(leaf)), "[a]")
}

func TestTheGroupAllIsListedOnlyIfItSaysSomething(t *testing.T) {
	d := newDraft()
	all := d.WrittenGroup("all")
	testenv.Equal(t, ini(d), "\n")
	all.AddChild(d.WrittenGroup("g"))
	testenv.Equal(t, ini(d), "\n[all:children]\ng\n[g]\n")
}

func TestTheLastValueOfAGroupsVariableCounts(t *testing.T) {
	d := newDraft()
	all := d.WrittenGroup("all")
	all.Set("a", "one", "first")
	all.Set("b", "one", "first")
	all.Set("b", "two", "second")
	testenv.Equal(t, ini(d), "\n[all:vars]\na=one\nb=two\n")
	testenv.Equal(t, all.From("a")+", "+all.From("b"), "first, second")
	testenv.Equal(t, all.Sets("c"), "false")
	outline := d.Outline()
	inherited, _ := outline.Inherited(outline.Lineage(), "b")
	testenv.Equal(t, inherited, "two")
}

func TestDerivedVariablesYieldToThoseOfGroups(t *testing.T) {
	d := newDraft()
	inside, outside := addHost(d, "inside", "child"), addHost(d, "outside", "other")
	for _, h := range d.Candidates {
		d.Derive(h, "ansible_host", "derived", "")
		d.Derive(h, "ansible_ssh_private_key_file", "derived", "")
		d.Derive(h, "zone", "derived", "")
		d.Write(h, "own", "written", "")
		h.LacksAddress = true
	}
	parent := d.WrittenGroup("parent")
	parent.AddChild(d.Group("child"))
	for _, name := range []string{"ansible_host", "ansible_private_key_file", "own"} {
		parent.Set(name, "inherited", "")
	}
	d.Group("other").Set("unrelated", "inherited", "")
	d.Sort()
	testenv.Check(t, d.Settle())
	testenv.Equal(t, inside.Vars(), "[{zone derived} {own written}]")
	testenv.Equal(t, outside.Vars(), "[{ansible_host derived} {ansible_ssh_private_key_file derived} {zone derived} {own written}]")
	if inside.LacksAddress || !outside.LacksAddress {
		t.Error("only the host whose group sets ansible_host has an address now")
	}
}

func TestALoginGroupSetsTheUserOfTheHostsThatHaveNoOther(t *testing.T) {
	d := newDraft()
	addHost(d, "a", "login_x").Facts.Login = "x"
	addHost(d, "b", "login_x", "own").Facts.Login = "x"
	addHost(d, "tagged", "login_x")
	addHost(d, "y", "login_y", "own").Facts.Login = "y"
	d.Group("login_x").Login = "x"
	d.Group("login_y").Login = "y"
	d.Group("own").Set("ansible_user", "u", "")
	d.Sort()
	testenv.Check(t, d.Settle())
	testenv.Equal(t, ini(d), `
a
b
tagged
y
[login_x]
a
[login_x:vars]
ansible_user=x
ansible_group_priority=0
[login_y]
y
[own]
b
y
[own:vars]
ansible_user=u
`)
}

func TestSettleRefusesWhatAnsibleCannotLoad(t *testing.T) {
	const cycle = "these groups contain each other in a cycle: "
	for name, c := range map[string]struct {
		children map[string][]string
		want     string
	}{
		"two ways to one group are fine": {map[string][]string{"a": {"b", "c"}, "b": {"d"}, "c": {"d"}, "d": {"e"}}, ""},
		"a cycle below a group":          {map[string][]string{"a": {"b"}, "b": {"c"}, "c": {"b"}}, cycle + "b > c > b"},
		"a group in itself":              {map[string][]string{"a": {"a"}}, cycle + "a > a"},
		"all as a child":                 {map[string][]string{"a": {"all"}}, cycle + "all > a > all"},
		"_meta":                          {map[string][]string{"a": {"_meta"}}, "a group cannot be called _meta"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDraft()
			for parent, children := range c.children {
				for _, child := range children {
					d.WrittenGroup(parent).AddChild(d.WrittenGroup(child))
				}
			}
			got := ""
			if err := d.Settle(); err != nil {
				got = hint.Cause(err)
			}
			testenv.Equal(t, got, c.want)
		})
	}
}

func TestAStateSeesTheOutputsThatItIsLent(t *testing.T) {
	app := &draft.Source{Outputs: draft.Outputs{{Name: "own"}}}
	db := &draft.Source{Outputs: draft.Outputs{{Name: "lent"}}}
	d := newDraft()
	d.Lend(app, db.Outputs)
	d.Lend(db, nil)
	names := func(outputs draft.Outputs) []string {
		return lists.Map(outputs, func(o tfstate.Output) string { return o.Name })
	}
	testenv.Equal(t, names(d.Outputs(app)), "[own lent]")
	testenv.Equal(t, names(d.Outputs(db)), "[lent]")
	testenv.Equal(t, names(app.Outputs), "[own]")
}
