package list

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/inventory"
)

func rendered(format string, inv *inventory.Inventory) string {
	text, err := Job{Format: format}.render(inv, inventory.Surroundings{})
	if err != nil {
		return err.Error()
	}
	return string(text)
}

func drawValue(random *rand.Rand, depth int) any {
	texts := []string{"a", "", "no", "null", "22", "1.5", "a b", "it's \"x\"", "#", "- a", "k: v", "é\n\x1b", "10.0.0.1", strings.Repeat("long", 300)}
	text := func() string { return texts[random.IntN(len(texts))] }
	list, m := []any{}, inventory.Map{}
	for range random.IntN(depth + 1) {
		list = append(list, drawValue(random, depth-1))
		m.Set(text(), drawValue(random, depth-1))
	}
	return []any{nil, true, int64(22), 1e30, inventory.Template("{{ x }}"), text(), text(), list, list, m, m}[random.IntN(11)]
}

func TestStaticFormatsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		inv := &inventory.Inventory{
			Hosts:  []*inventory.Host{{Name: "a", Vars: inventory.Map{{Key: "v", Value: drawValue(random, 3)}}}, {Name: "no"}},
			Groups: []*inventory.Group{{Name: "e"}, {Name: "g", Hosts: []string{"no", "a"}, Children: []string{"e"}, Vars: inventory.Map{{Key: "v", Value: drawValue(random, 3)}}}},
		}
		for _, format := range []string{"yaml", "ini"} {
			text := rendered(format, inv)
			read, err := static.Parse([]byte(text))
			testenv.Check(t, err)
			var want, got strings.Builder
			testenv.Check(t, errors.Join(inv.WriteJSON(&want), read.WriteJSON(&got)))
			if got.String() != want.String() {
				t.Fatalf("%s\nreads back as %s, not %s", text, &got, &want)
			}
		}
	}
}

func TestABastionThatIsNoHost(t *testing.T) {
	inv := &inventory.Inventory{
		Hosts:    []*inventory.Host{{Name: "app", Via: "gate"}},
		Bastions: []*inventory.Host{{Name: "gate", Vars: inventory.Map{{Key: "ansible_host", Value: "192.0.2.1"}}}},
	}
	testenv.Equal(t, rendered("ssh-config", inv), "Host gate\n  HostName 192.0.2.1\n\nHost app\n  HostName app\n  ProxyJump gate\n")
	testenv.Equal(t, rendered("table", inv), "HOST  ADDRESS  VIA\napp   app      gate\n")
	testenv.Has(t, rendered("mermaid", inv), "h1 -.->|jump| h0")
}

func TestAGraphThatDoublesAtEachLevel(t *testing.T) {
	ladder := func(levels int) *inventory.Inventory {
		inv := &inventory.Inventory{}
		var below []string
		for level := range levels {
			names := []string{fmt.Sprint("a", level), fmt.Sprint("b", level)}
			inv.Groups = append(inv.Groups, &inventory.Group{Name: names[0], Children: below}, &inventory.Group{Name: names[1], Children: below})
			below = names
		}
		return inv
	}
	testenv.Equal(t, strings.Count(rendered("graph", ladder(4)), "@a0"), "8")
	testenv.Has(t, rendered("graph", ladder(2000)), "the limit of 256 MiB")
}

func TestATableFitsATerminal(t *testing.T) {
	inv := &inventory.Inventory{Hosts: []*inventory.Host{{Name: "a"}}}
	for name, isDerived := range map[string]bool{"tag_Env_prod": true, "type_aws_instance": true, "app": true, "web": false} {
		inv.Groups = append(inv.Groups, &inventory.Group{Name: name, Hosts: []string{"a"}, Derived: isDerived})
	}
	for width, want := range map[int]string{
		0:  "app, tag_Env_prod, type_aws_instance, web", // a pipe
		80: "web, app, tag_Env_prod, type_aws_instance",
		41: "web, app, tag_Env_prod, +1",
		40: "web, app, +2",
		10: "web, +3",
	} {
		text, err := Job{Format: "table", Width: width}.render(inv, inventory.Surroundings{})
		testenv.Check(t, err)
		testenv.Equal(t, string(text), "HOST  ADDRESS  GROUPS\na     a        "+want+"\n")
	}
}
