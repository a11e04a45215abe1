package inventory_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/inventory"
)

func vars(pairs ...any) (m inventory.Map) {
	for i := 0; i < len(pairs); i += 2 {
		m.Set(pairs[i].(string), pairs[i+1])
	}
	return m
}

func encode(t testing.TB, inv *inventory.Inventory) string {
	var b bytes.Buffer
	if err := inv.WriteJSON(&b); err != nil || !json.Valid(b.Bytes()) {
		t.Fatalf("%v: %s", err, &b)
	}
	return b.String()
}

const saved = `{"_meta":{"hostvars":{"a":{"_ansible_vault":[2.0,"\u001b\u009b"],"live":"{{ x }}","text":{"__ansible_unsafe":"{% x %}"}},"b":{}}},` +
	`"all":{"hosts":["a","b"],"vars":{"v":1}},"empty":{"hosts":[]},"g":{"hosts":["b","a"],"children":["empty"]}}` + "\n"

func TestJSON(t *testing.T) {
	inv := &inventory.Inventory{
		Hosts: []*inventory.Host{
			{Name: "a", Vars: vars("__ansible_vault", []any{2.0, "\x1b\u009b"}, "live", inventory.Template("{{ x }}"), "text", "{% x %}")}, {Name: "b"},
		},
		Groups: []*inventory.Group{{Name: "all", Vars: vars("v", int64(1))}, {Name: "empty"}, {Name: "g", Hosts: []string{"b", "a"}, Children: []string{"empty"}}},
	}
	if got := encode(t, inv); got != saved {
		t.Errorf("got  %swant %s", got, saved)
	}
	if again, err := inventory.ParseJSON([]byte(saved)); err != nil || encode(t, again) != saved {
		t.Errorf("it does not read back: %v", err)
	}
}

// full fails its nth write, and accepts any other.
type full struct{ n, writes int }

var errFull = errors.New("full")

func (f *full) Write(p []byte) (int, error) {
	if f.writes++; f.writes == f.n {
		return 0, errFull
	}
	return len(p), nil
}

func TestLargeInventoriesAreWrittenInOrder(t *testing.T) {
	inv := &inventory.Inventory{}
	var hostvars, names, groups []string
	for i := range 2501 { // the last batch has one host
		name := fmt.Sprintf("h%04d", i)
		inv.Hosts = append(inv.Hosts, &inventory.Host{Name: name})
		inv.Groups = append(inv.Groups, &inventory.Group{Name: "g" + name, Hosts: []string{name}})
		hostvars, names, groups = append(hostvars, `"`+name+`":{}`), append(names, `"`+name+`"`), append(groups, `"g`+name+`":{"hosts":["`+name+`"]}`)
	}
	want := fmt.Sprintf(`{"_meta":{"hostvars":{%s}},"all":{"hosts":[%s]},%s}`+"\n", strings.Join(hostvars, ","), strings.Join(names, ","), strings.Join(groups, ","))

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for cores := 1; cores <= 5; cores++ {
		runtime.GOMAXPROCS(cores)
		if encode(t, inv) != want {
			t.Errorf("on %d cores, the JSON differs", cores)
		}
		roomy := &full{}
		if err := inv.WriteJSON(roomy); err != nil {
			t.Fatal(err)
		}
		for n := 1; n <= roomy.writes; n++ {
			w := &full{n: n}
			if err := inv.WriteJSON(w); !errors.Is(err, errFull) || w.writes != n {
				t.Errorf("on %d cores, with write %d failing: %v after %d writes", cores, n, err, w.writes)
			}
		}
	}
}

func TestPrecedence(t *testing.T) {
	h := &inventory.Host{Name: "h", Vars: vars("own", "host", "file", "host")}
	view := inventory.NewView(&inventory.Inventory{Hosts: []*inventory.Host{h}, Groups: []*inventory.Group{
		{Name: "all", Vars: vars("depth", "all", "default", "all")},
		{Name: "child", Hosts: []string{"h"}, Vars: vars("depth", "child", "beaten", "child")},
		{Name: "parent", Children: []string{"child"}, Vars: vars("depth", "parent", "priority", "parent")},
		{Name: "z", Hosts: []string{"h"}, Vars: vars("priority", "z", "ansible_group_priority", int64(0))},
	}}, inventory.Surroundings{
		Defaults: vars("default", "cfg"),
		Groups:   map[string]inventory.Map{"all": vars("beaten", "group_vars", "own", "group_vars")},
		Hosts:    map[string]inventory.Map{"h": vars("file", "host_vars")},
	})
	if got, want := fmt.Sprint(view.Vars(h)), "[{default all} {depth child} {priority parent} {beaten group_vars} {own host} {file host_vars}]"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func FuzzParseJSON(f *testing.F) {
	f.Add([]byte(saved))
	f.Add([]byte(`{"a": ["h"], "b": {"children": ["b", "all"], "vars": {"n": 1e999}}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		if inv, err := inventory.ParseJSON(text); err == nil {
			encode(t, inv)
			view := inventory.NewView(inv, inventory.Surroundings{})
			for _, h := range inv.Hosts {
				view.Vars(h)
			}
			for _, g := range inv.Groups {
				view.Members(g.Name)
			}
		}
	})
}

func TestPickAndInheritedAgreeWithVars(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(owner string) (vars inventory.Map) {
		for range random.IntN(30) {
			vars.Set(fmt.Sprint("v", random.IntN(25)), owner)
		}
		return vars
	}
	for range 200 {
		h := &inventory.Host{Name: "h", Vars: draw("h")}
		inv := &inventory.Inventory{Hosts: []*inventory.Host{h}}
		for _, name := range []string{inventory.All, "a", "b", "c"} {
			inv.Groups = append(inv.Groups, &inventory.Group{Name: name, Vars: append(draw(name), inventory.Field{Key: "ansible_group_priority", Value: int64(random.IntN(3))})})
		}
		inv.Groups[1].Hosts, inv.Groups[2].Hosts, inv.Groups[3].Children = []string{"h"}, []string{"h"}, []string{"a"}
		view := inventory.NewView(inv, inventory.Surroundings{Defaults: draw("defaults"), Groups: map[string]inventory.Map{"c": draw("file")}})
		for _, f := range view.Vars(h) {
			inherited, _ := view.Inherited(view.Lineage("b", "a", "unknown"), f.Key)
			if view.Pick(h, f.Key)[0] != f || f.Value != "h" && inherited != f.Value {
				t.Fatalf("%v is picked as %v, and inherited as %v", f, view.Pick(h, f.Key), inherited)
			}
		}
	}
}
