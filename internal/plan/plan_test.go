package plan

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

func read(t *testing.T, name string) []byte {
	text, err := os.ReadFile("testdata/" + name)
	testenv.Check(t, err)
	return text
}

func stateOf(t *testing.T, text []byte) *tfstate.State {
	state, err := tfstate.Read(bytes.NewReader(text), nil)
	testenv.Check(t, err)
	return state
}

// outline spells a state's addresses and outputs. An id counts only if other knows it too.
func outline(state, other *tfstate.State) string {
	var parts []string
	for _, r := range state.Resources {
		id := r.Get("id").Text()
		if counterpart := Managed(other)[r.Address()]; counterpart != nil && HasUnknown(id+counterpart.Get("id").Text()) {
			id = "?"
		}
		parts = append(parts, r.Address()+"="+id)
	}
	for _, out := range state.Outputs {
		if out.Name != "added" {
			parts = append(parts, out.Name+"="+out.Value.Text())
		}
	}
	return strings.Join(parts, " ")
}

func TestRealPlansGiveTheStatesBeforeAndAfter(t *testing.T) {
	for _, program := range []string{"terraform", "tofu"} {
		t.Run(program, func(t *testing.T) {
			p, err := Parse("p", read(t, program+".plan.json"))
			testenv.Check(t, err)
			before, after := stateOf(t, read(t, program+".before.tfstate")), stateOf(t, read(t, program+".after.tfstate"))
			testenv.Equal(t, outline(p.Saved, before), outline(before, p.Saved))
			testenv.Equal(t, outline(p.Planned, after), outline(after, p.Planned))
			testenv.Equal(t, p.Unknown, "[added]")

			var destroyed, forgotten []string
			for _, c := range p.Changes {
				if c.IsDestroyed {
					destroyed = append(destroyed, c.SavedAddress)
				}
				if c.IsForgotten {
					forgotten = append(forgotten, c.SavedAddress)
				}
			}
			testenv.Equal(t, destroyed, "[terraform_data.node[1] terraform_data.replaced]")
			testenv.Equal(t, forgotten, "[terraform_data.forgotten]")

			other := stateOf(t, []byte(fleet.Machines(fleet.Machine("x", "i-1", ""))))
			for _, own := range []*tfstate.State{before, after} {
				place, err := p.Stack([]stack.Stack{{State: other}, {State: own}}, "")
				testenv.Check(t, err)
				testenv.Equal(t, place, "1")
			}
		})
	}
}

func TestDriftIsUndone(t *testing.T) {
	p, err := Parse("p", []byte(fleet.Plan(
		fleet.Change{Actions: "drift", Name: "a", Moved: `b["x"]`, Before: fleet.Machine("a", "i-1", "10.0.0.1"), After: fleet.Machine("a", "i-1", "10.0.0.2")},
		fleet.Change{Actions: "drift", Name: "gone", Before: fleet.Machine("gone", "i-2", "10.0.0.3")},
	)))
	testenv.Check(t, err)
	testenv.Equal(t, outline(p.Saved, p.Saved), `aws_instance.b["x"]=i-1 aws_instance.gone=i-2`)
	testenv.Equal(t, outline(p.Refreshed, p.Saved), `aws_instance.b["x"]=i-1`)
	testenv.Equal(t, p.Saved.Resources[0].Get("private_ip").Text()+" "+p.Refreshed.Resources[0].Get("private_ip").Text(), "10.0.0.1 10.0.0.2")
}

func TestAMoveOutOfAModuleIsUndone(t *testing.T) {
	moved := movedTo(tfstate.Resource{}, `module.a["x.y"].module.b.aws_instance.web[3]`)
	testenv.Equal(t, moved.Module, `module.a["x.y"].module.b`)
	testenv.Equal(t, moved.Type, "aws_instance")
	testenv.Equal(t, moved.Name, "web")
	testenv.Equal(t, moved.Key.Text(), "3")
}

func TestBadPlans(t *testing.T) {
	_, err := Parse("p", []byte(`{"format_version": "1.2", "errored": true}`))
	testenv.Has(t, err, "p: terraform plan failed")
	_, err = Parse("p", []byte(`{"format_version": "1.2", "resource_changes": "SECRET"}`))
	testenv.Equal(t, err, "p: it is not a plan that this release reads")
}

func TestWhichStackAPlanIsOf(t *testing.T) {
	named := func(location string, machines ...fleet.Object) stack.Stack {
		return stack.Stack{Location: location, Workspace: "dev", State: stateOf(t, []byte(fleet.Machines(machines...)))}
	}
	own, duplicate, stranger := fleet.Machine("a", "i-1", ""), fleet.Machine("a", "i-9", ""), fleet.Machine("z", "i-7", "")
	kept := fleet.Change{Actions: "no-op", Name: "a", Before: own, After: own}
	first := fleet.Change{Actions: "create", Name: "a", After: fleet.Machine("a", "?", "?")}
	for name, c := range map[string]struct {
		change  fleet.Change
		stacks  []stack.Stack
		planFor string
		want    string
	}{
		"by address and id":        {kept, []stack.Stack{named("A", duplicate), named("B", own)}, "", "1 <nil>"},
		"several":                  {kept, []stack.Stack{named("A", own), named("B", own)}, "", "could belong to any of these states: A, B"},
		"named":                    {kept, []stack.Stack{named("A", own), named("B", own)}, "B@dev", "1 <nil>"},
		"named wrongly":            {kept, []stack.Stack{named("A", own)}, "C", "--plan-for: C is not one of the sources: A"},
		"another environment":      {kept, []stack.Stack{named("A", duplicate)}, "", "shares no resource with A"},
		"a first plan":             {first, []stack.Stack{named("A")}, "", "0 <nil>"},
		"a first plan, applied":    {first, []stack.Stack{named("A", duplicate)}, "", "0 <nil>"},
		"a first plan of another":  {first, []stack.Stack{named("A", stranger)}, "", "shares no resource"},
		"a first plan among other": {first, []stack.Stack{named("A"), named("B", stranger)}, "", "--plan-for"},
	} {
		t.Run(name, func(t *testing.T) {
			p, err := Parse("p", []byte(fleet.Plan(c.change)))
			testenv.Check(t, err)
			testenv.Has(t, fmt.Sprint(p.Stack(c.stacks, c.planFor)), c.want)
		})
	}

	older, related := named("old", duplicate), named("B", stranger)
	stacks := []stack.Stack{related, named("A", duplicate)}
	byResources, err := StackOfCopy(older, stacks, "")
	testenv.Check(t, err)
	testenv.Equal(t, byResources, "1")

	older.State.Lineage, related.State.Lineage = "l", "l"
	byLineage, err := StackOfCopy(older, stacks, "")
	testenv.Check(t, err)
	testenv.Equal(t, byLineage, "0")
}

// terraform-json defines the format, so the streamed reader must find what it finds.
func TestTheReaderAgreesWithTerraformJSON(t *testing.T) {
	var generated strings.Builder
	testenv.Check(t, fleet.AWS(150, fleet.Shape{}).WritePlan(&generated))
	texts := []string{generated.String()}
	paths, _ := filepath.Glob("testdata/*.json")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		testenv.Check(t, err)
		texts = append(texts, string(text))
	}
	testenv.Equal(t, len(texts) > 1, "true")
	values := func(r tfstate.Resource) any {
		object := map[string]any{}
		for _, a := range r.Attributes {
			var value any
			testenv.Check(t, json.Unmarshal([]byte(a.Value.JSON()), &value))
			object[a.Name] = value
		}
		return object
	}
	orEmpty := func(value any) any {
		if value == nil {
			return map[string]any{}
		}
		return value
	}
	for _, text := range texts {
		var theirs tfjson.Plan
		testenv.Check(t, json.Unmarshal([]byte(text), &theirs))
		state, err := tfstate.Read(strings.NewReader(text), &tfstate.Keep{Plans: true})
		testenv.Check(t, err)
		var got, want []string
		for _, c := range slices.Concat(state.Plans[0].Changes, state.Plans[0].Drift) {
			got = append(got, fmt.Sprint(c.After.Type, c.After.Name, c.After.Key.Text(), c.After.Module, c.PreviousAddress, c.Actions, c.Importing, values(c.Before), values(c.After)))
		}
		for _, c := range slices.Concat(theirs.ResourceChanges, theirs.ResourceDrift) {
			if c.DeposedKey == "" {
				want = append(want, fmt.Sprint(c.Type, c.Name, fmt.Sprint(cmp.Or(c.Index, any(""))), c.ModuleAddress, c.PreviousAddress, c.Change.Actions,
					c.Change.Importing != nil, orEmpty(c.Change.Before), orEmpty(c.Change.After)))
			}
		}
		testenv.Equal(t, got, fmt.Sprint(want))
	}
}
