package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/inventory"
)

func parsed(t *testing.T, text string) *inventory.Inventory {
	inv, err := static.Parse([]byte(text))
	testenv.Check(t, err)
	return inv
}

func TestVariables(t *testing.T) {
	before := parsed(t, "[g]\na own=1 shared=1 m=\"{'x': 1, 'y': 1}\" db_password=SECRET1\nb\n[g:vars]\nshared=1\ngone={'k': 1}")
	after := parsed(t, "[g]\na own=1 shared=1 m=\"{'x': 2, 'y': 1}\" db_password=SECRET2\nb\n[g:vars]\nshared=2\ngone=1")
	testenv.Equal(t, Compare(before, after).Text(false), `~ a: changed
    db_password: "(secret)" -> "(secret)"
    gone: (unset) -> 1
    gone.k: 1 -> (unset)
    m.x: 1 -> 2
~ b: changed
    gone: (unset) -> 1
    gone.k: 1 -> (unset)
    shared: 1 -> 2
2 changed.
`)
}

func TestAMarkOnEitherSideHidesBoth(t *testing.T) {
	const text = "[g]\na ansible_host=SECRET%d open=%[1]d\n[g:vars]\nout={'lic': ['SECRET%[1]d'], 'open': %[1]d}"
	saved, marked := parsed(t, fmt.Sprintf(text, 1)), parsed(t, fmt.Sprintf(text, 2))
	marked.Hosts[0].Sensitive = [][]string{{"ansible_host"}}
	marked.Groups[0].Sensitive = [][]string{{"out", "lic", "0"}}
	for _, report := range []*Report{Compare(saved, marked), Compare(marked, saved), Compare(&inventory.Inventory{}, marked), Compare(marked, &inventory.Inventory{})} {
		asJSON := report.JSON()
		if strings.Contains(report.Text(false)+asJSON, "SECRET") {
			t.Error(asJSON)
		}
	}
	testenv.Has(t, Compare(saved, marked).Text(false), "out.open: 1 -> 2")
}

func TestALongSharedChangeIsPrintedOnce(t *testing.T) {
	side := func(letter string) *inventory.Inventory {
		return parsed(t, "a\nb\n[all:vars]\nv="+strings.Repeat(letter, 3000))
	}
	testenv.Has(t, Compare(side("x"), side("y")).Text(false), "y\"\n~ b: changed\n    and 1 change as on the hosts above\n")
}

func TestEnvironmentsPairByRole(t *testing.T) {
	dev := Roles{"a-dev": {"web in app", "web"}, "b-dev": {"web in shop", "web"}}
	prod := Roles{"a-prod": {"web in app", "web"}, "b-prod": {"web in store", "web"}, "c-prod": {"db in app", "db"}}
	report := compare(parsed(t, "a-dev\nb-dev"), parsed(t, "a-prod\nb-prod\nc-prod"), [2]Roles{dev, prod}, secretsOf(nil))
	testenv.Equal(t, report.Text(false), "~ a-prod: renamed from a-dev\n~ b-prod: renamed from b-dev\n+ c-prod: added\n1 added, 2 renamed.\n")
}

func TestLimit(t *testing.T) {
	for names, want := range map[string]string{"": "!all\n", "a": "a\n", "web:db": "web:db,\n", "::1": "::1\n", "a web:db": "a,web:db\n", "a*": `--limit cannot name the host "a*"`} {
		report := &Report{}
		for name := range strings.FieldsSeq(names) {
			report.Hosts = append(report.Hosts, Host{Name: name, Change: Added})
		}
		limit, err := report.Limit(nil)
		testenv.Has(t, fmt.Sprint(limit, err), want)
	}
}

func TestAValueThatChangesThroughoutIsAbridgedAtLength(t *testing.T) {
	side := func(value int64) *inventory.Inventory {
		inv := &inventory.Inventory{}
		var nodes inventory.Map
		for i := range 2000 {
			inv.Hosts = append(inv.Hosts, &inventory.Host{Name: fmt.Sprint("h", i)})
			nodes = append(nodes, inventory.Field{Key: fmt.Sprint("h", i), Value: value})
		}
		inv.Groups = []*inventory.Group{{Name: inventory.All, Vars: inventory.Map{{Key: "nodes", Value: nodes}, {Key: "small", Value: value}}}}
		return inv
	}
	hosts := Compare(side(1), side(2)).Hosts
	testenv.Equal(t, len(hosts[0].Variables), "2001")
	testenv.Equal(t, fmt.Sprintf("%s", hosts[1999].Variables), `[{nodes "(abridged)" "(abridged)"} {small 1 2}]`)
}

func TestTheIdentityOfAMachine(t *testing.T) {
	side := func(tf string) *inventory.Inventory {
		return parsed(t, "all: {hosts: {a: {tf: {type: server, "+tf+"}}}}")
	}
	for _, c := range []struct {
		before, after string
		isReplaced    bool
	}{
		{"id: a", "id: b", true},
		{"id: a, boot_disk: x", "id: a, boot_disk: z", true},
		{"id: a, boot_disk: x", "id: b, boot_disk: x", false}, // resized
		{"id: a, instance_uid: x", "id: a, instance_uid: z", true},
		{"id: a", "id: a, boot_disk: x", false}, // saved by a release that recorded no disk
	} {
		text := Compare(side(c.before), side(c.after)).Text(false)
		if strings.Contains(text, "a: replaced") != c.isReplaced {
			t.Errorf("from %s to %s: %s", c.before, c.after, text)
		}
	}
}

func TestALargeListIsAbridgedOnlyIfItChanged(t *testing.T) {
	side := func(value int64) *inventory.Inventory {
		inv := &inventory.Inventory{}
		vars := inventory.Map{
			{Key: "changed", Value: slices.Repeat([]any{value}, 3000)},
			{Key: "same", Value: slices.Repeat([]any{"x"}, large)},
		}
		for i := range 2000 {
			inv.Hosts = append(inv.Hosts, &inventory.Host{Name: fmt.Sprint("h", i), Vars: vars})
		}
		return inv
	}
	hosts := Compare(side(1), side(2)).Hosts
	testenv.Has(t, string(hosts[0].Variables[0].New), "[2,2,")
	testenv.Equal(t, fmt.Sprintf("%s", hosts[1999].Variables), `[{changed "(abridged)" "(abridged)"}]`)
}

func TestAnEmptiedGroupHasNoFirstHost(t *testing.T) {
	report := Compare(parsed(t, "[g]\na"), parsed(t, "a\n[g]"))
	testenv.Equal(t, report.FirstHosts, "[]")
}

func TestANewFirstHostIsADifference(t *testing.T) {
	report := Compare(parsed(t, "[g]\na x=1\nb"), parsed(t, "[g]\nb\na x=2"))
	testenv.Equal(t, kindsOf(report), "[a:changed]")
	testenv.Equal(t, report.FirstHosts, "[{g a b}]")
	testenv.Equal(t, report.Empty(), "false")
}
