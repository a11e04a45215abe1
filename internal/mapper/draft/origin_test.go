package draft_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

func originOf(t *testing.T, resource string) draft.Origin {
	return draft.Origin{Source: &draft.Source{}, Resource: &fleet.Read(t, resource).Resources[0], Type: &catalog.Machine{}}
}

func TestAnOriginNamesItsResourceOrOutput(t *testing.T) {
	describe := func(o draft.Origin) string {
		return fmt.Sprintf("%s: block %q, key %q, %d modules, size %q", o.Subject(), o.Block(), o.Key(), len(o.Modules()), o.Attribute("size").Text())
	}
	machine := originOf(t, `module.eu.aws_instance.web["a"] {"size": 2}`)
	testenv.Equal(t, describe(machine), `module.eu.aws_instance.web["a"]: block "web", key "a", 1 modules, size "2"`)
	testenv.Equal(t, machine.DottedAddress(), "module.eu.aws_instance.web.a")
	entry := draft.Origin{Kind: mapping.FromOutput, Output: "nodes"}
	testenv.Equal(t, describe(entry), `output.nodes: block "nodes", key "", 0 modules, size ""`)
	testenv.Equal(t, draft.OutputSubject(""), "output")
}

func TestTheIndexIsTheInnermostKey(t *testing.T) {
	for resource, want := range map[string]any{
		`x_vm.a`:                           nil,
		`module.m.x_vm.a`:                  nil,
		`module.m[1].x_vm.a["k"]`:          "k",
		`module.m[1].module.n.x_vm.a`:      int64(1),
		`module.m[1].module.n["2"].x_vm.a`: "2",
	} {
		origin := originOf(t, resource)
		if index, hasIndex := origin.Index(); index != want || hasIndex != (want != nil) {
			t.Errorf("%s has the index %#v, want %#v", resource, index, want)
		}
	}
}

func TestASecretIsPickedOnlyByName(t *testing.T) {
	machine := originOf(t, `x_vm.a {"z": 1, "user_data": "u", "disk": {"key": "k", "size": 2}} sensitive=disk.key`)
	outputs := draft.Outputs(fleet.Read(t, "output.open 1", "output.shut 2 sensitive").Outputs)
	describe := func(p draft.Picked) string {
		return fmt.Sprintf("%s, sensitive: %v", jsonvar.Plain(p.Values), p.Sensitive)
	}
	for _, c := range []struct{ names, attributes, outputs string }{
		{"ALL", `{"disk":{"size":2},"z":1}, sensitive: []`, `{"open":1}, sensitive: []`},
		{"all z", `{"disk":{"size":2},"z":1}, sensitive: []`, `{"open":1}, sensitive: []`},
		{"user_data shut", `{"user_data":"u"}, sensitive: [[user_data]]`, `{"shut":2}, sensitive: [[shut]]`},
		{"disk.key open", `{"disk":{"key":"k","size":2}}, sensitive: [[disk key]]`, `{"open":1}, sensitive: []`},
	} {
		t.Run(c.names, func(t *testing.T) {
			wanted := draft.Select(strings.Fields(c.names))
			testenv.Equal(t, wanted.IsEmpty(), "false")
			testenv.Equal(t, describe(machine.PickAttributes(wanted)), c.attributes)
			testenv.Equal(t, describe(outputs.Pick(wanted, secret.Known{})), c.outputs)
		})
	}
	testenv.Equal(t, draft.Select(nil).IsEmpty(), "true")
	testenv.Equal(t, draft.Selection{All: true}.IsEmpty(), "false")
}

func TestWhichStatesBelongTogether(t *testing.T) {
	source := func(workspace, dir string, wildcards ...draft.Wildcard) *draft.Source {
		return &draft.Source{Stack: stack.Stack{Workspace: workspace, Folder: dir}, Environment: wildcards}
	}
	dev, prod := draft.Wildcard{Name: "env", Value: "dev"}, draft.Wildcard{Name: "env", Value: "prod"}
	eu := draft.Wildcard{Name: "region", Value: "eu"}
	mine := source("blue", "envs", dev, eu)
	for name, c := range map[string]struct {
		other                     *draft.Source
		isSameEnvironment, isNear bool
	}{
		"nothing is known of it":           {source("", ""), true, false},
		"in the same directory":            {source("blue", "envs"), true, true},
		"another workspace":                {source("green", "other", dev), false, true},
		"another environment in my region": {source("blue", "", prod, eu), false, true},
		"my value under another wildcard":  {source("blue", "other", draft.Wildcard{Name: "team", Value: "dev"}), true, false},
	} {
		if mine.AgreesWith(c.other) != c.isSameEnvironment || c.other.AgreesWith(mine) != c.isSameEnvironment {
			t.Errorf("%s: the same environment should be %t", name, c.isSameEnvironment)
		}
		if mine.IsNear(c.other) != c.isNear || c.other.IsNear(mine) != c.isNear {
			t.Errorf("%s: near should be %t", name, c.isNear)
		}
	}
	if source("", "").IsNear(source("", "")) {
		t.Error("two states without a directory are near")
	}
}

func TestMarksMoveWithTheirValues(t *testing.T) {
	marks := draft.MarkAll(inventory.Map{{Key: "a"}, {Key: "b"}})
	testenv.Equal(t, draft.Below(marks, "tf", "x"), "[[tf x a] [tf x b]]")
}
