package naming

import (
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/mapper/claim"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/sketch"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// drafted has a host for each RESOURCE=NAME.
func drafted(hosts string) *draft.Draft {
	d := draft.New(true)
	source := sketch.Source("A", nil)
	for host := range strings.FieldsSeq(hosts) {
		resource, name, _ := strings.Cut(host, "=")
		sketch.Add(d, sketch.Machine(source, resource, name))
	}
	return d
}

func names(d *draft.Draft) string {
	var list []string
	for _, h := range d.Candidates {
		list = append(list, h.Name)
	}
	return strings.Join(list, " ")
}

func TestTellApart(t *testing.T) {
	for hosts, want := range map[string]string{
		"t.a=x t.b=y":                       "x y",
		"t.a:0=x t.a:1=x t.a:2=x":           "x-0 x-1 x-2",
		"t.a=x t.b:1=x":                     "x-a x-b",
		"eu/t.a=x us/t.a=x":                 "x-eu x-us",
		"eu/t.a:0=x eu/t.a:1=x us/t.a:0=x":  "x-0-eu x-1-eu x-0-us",
		"t.a:0=x t.b:1=x t.c=x-1":           "x-a x-b x-1",
		"t.a=x eu/t.a=x":                    "x x-eu",
		"t.a=x t.a=x t.a=x t.b=x-2":         "x x-3 x-4 x-2",
		`t.a:"a/b"=x t.a:"c"=x t.b=y t.c=y`: "x-a_b x-c y-b y-c",
	} {
		d := drafted(hosts)
		TellApart(d)
		testenv.Equal(t, names(d), want)
	}
}

func TestLaterSuffixes(t *testing.T) {
	for want, change := range map[string]func(first, second *draft.Host){
		"x-dev x-prod": func(first, second *draft.Host) {
			first.Origin.Source = &claim.Source{Stack: stack.Stack{Workspace: "dev", Label: "A"}}
			second.Origin.Source = &claim.Source{Stack: stack.Stack{Workspace: "prod", Label: "B"}}
		},
		"x-A x-B": func(_, second *draft.Host) { second.Origin.Source = &claim.Source{Stack: stack.Stack{Label: "B"}} },
		"x-1 x-2": func(first, second *draft.Host) {
			first.Written, second.Written = sketch.Vars(`{"ansible_port": 1}`), sketch.Vars(`{"ansible_port": 2}`)
		},
		"x x-dev": func(first, second *draft.Host) {
			first.Written, second.Written = sketch.Vars(`{"ansible_port": 1}`), sketch.Vars(`{"ansible_port": 2}`)
			second.Origin.Source = &claim.Source{Stack: stack.Stack{Workspace: "dev", Label: "A"}}
		},
		"x-2 x": func(_, second *draft.Host) { second.Naming = draft.NamePinned },
	} {
		d := drafted("t.a=x t.a=x")
		change(d.Candidates[0], d.Candidates[1])
		TellApart(d)
		testenv.Equal(t, names(d), want)
	}
}

func TestASuffixIsExplained(t *testing.T) {
	d := drafted("t.a:0=x t.a:1=x")
	d.Candidates[1].Exclusion.Verdict = mapping.Stopped
	TellApart(d)
	h := d.Candidates[0]
	testenv.Equal(t, []string{h.Name, h.BareName, sketch.Notes(h)}, "[x-0 x name: others share its name, so it has its instance key as a suffix]")
}

func TestSeparateFromGroups(t *testing.T) {
	join := func(d *draft.Draft, hosts ...int) *draft.Group {
		g := d.DerivedGroup(draft.Safe, "x")
		for _, i := range hosts {
			d.Join(d.Candidates[i], g, draft.Unranked, "")
		}
		return g
	}
	for _, c := range []struct {
		name   string
		naming draft.Naming
		setUp  func(*draft.Draft)
		want   string
	}{
		{"alone in a derived group", draft.NameDerived, func(d *draft.Draft) { join(d, 0) }, "x y"},
		{"with another", draft.NameDerived, func(d *draft.Draft) { join(d, 0, 1) }, "x-r y @x[x-r y]"},
		{"of a count", draft.NameDerived, func(d *draft.Draft) { join(d, 0).Counted = true }, "x-r y @x[x-r]"},
		{"of a login", draft.NameDerived, func(d *draft.Draft) { join(d, 0).Login = "u" }, "x-r y @x[x-r]"},
		{"a written name", draft.NameWritten, func(d *draft.Draft) { join(d, 1) }, "x-r(host=x) y @x[y]"},
		{"a pinned name", draft.NamePinned, func(d *draft.Draft) { join(d, 0, 1) }, "x y"},
		{"a chosen name", draft.NameChosen, func(d *draft.Draft) { join(d, 0, 1) }, "x y"},
		{"a written group", draft.NameDerived, func(d *draft.Draft) { d.WrittenGroup("x"); d.WrittenGroup("x-r") }, "x-r-2 y @x[] @x-r[]"},
		{"both written", draft.NameWritten, func(d *draft.Draft) { d.WrittenGroup("x") }, "x y @x[] warning"},
		{"written and chosen", draft.NameChosen, func(d *draft.Draft) { d.WrittenGroup("x") }, "x y @x[]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := drafted("t.r=x t.s=y")
			h := d.Candidates[0]
			h.Naming = c.naming
			c.setUp(d)
			SeparateFromGroups(d)
			d.Sort()
			Check(d)
			testenv.Equal(t, sketch.Draft(d)+strings.Repeat(" warning", len(d.Warnings)), c.want)
		})
	}
}

func TestReservedNames(t *testing.T) {
	d := drafted("t.a=all t.b:1=ungrouped t.c=localhost t.d=localhost t.e=plain t.f=g")
	d.Candidates[3].Naming = draft.NameWritten
	d.WrittenGroup("g")
	var foreseen []string
	for _, h := range d.Candidates {
		foreseen = append(foreseen, ApartFromGroup(d, h))
	}
	SeparateFromGroups(d)
	testenv.Equal(t, names(d), "all-a ungrouped-1 localhost-c localhost plain g-f")
	testenv.Equal(t, strings.Join(foreseen, " "), names(d))
}

func TestClashesThatOnlyTheUserCanSettle(t *testing.T) {
	d := drafted("t.a=all")
	d.Candidates[0].Naming = draft.NamePinned
	SeparateFromGroups(d)
	testenv.Has(t, d.Refusals(), "t.a: a host cannot be called all")

	d = drafted("t.a=x")
	d.Candidates[0].Naming = draft.NameWritten
	d.Candidates[0].Written = sketch.Vars(`{"ansible_host": "a"}`)
	d.WrittenGroup("x")
	d.Sort()
	Check(d)
	testenv.Has(t, d.Refusals(), "would lose that host's variables\n  hint: set \"rename: {x: x-host}\"")
}

func TestCheckChosen(t *testing.T) {
	for _, c := range []struct {
		hosts   string
		members []int
		want    string
	}{
		{"t.a=x t.b=y", []int{0}, "[]"},
		{"t.a=x t.b=y", []int{1, 0}, "rename: x is the name of both a host and a group, so Ansible would give that host's variables to y"},
		{"t.a=x t.b=a", []int{1}, "rename: x is the name of both a host and a group, so Ansible would give that host's variables to a"},
		{"t.a=x t.b=y", nil, "a group that does not contain it"},
		{"t.a=y t.b=y", nil, "in A would both be called y"},
		{"t.a=y t.b=x", nil, "[]"},
	} {
		d := drafted(c.hosts)
		d.Candidates[0].Naming = draft.NameChosen
		d.Candidates[0].Written = sketch.Vars(`{"v": 1}`)
		g := d.WrittenGroup("x")
		for _, i := range c.members {
			d.Join(d.Candidates[i], g, draft.Unranked, "")
		}
		d.Sort()
		Check(d)
		testenv.Has(t, d.Refusals(), c.want)
	}
}
