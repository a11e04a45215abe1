package plan

import (
	"bytes"
	"encoding/json"
	"maps"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A snapshot is a state while it is put together.
type snapshot struct {
	resources map[string]resource // by address
	outputs   map[string]*tfjson.StateOutput
}

type resource struct {
	tfjson.StateResource
	module string
}

func (s *snapshot) add(values *tfjson.StateValues) {
	if values != nil {
		maps.Copy(s.outputs, values.Outputs)
		s.addModule(values.RootModule)
	}
}

func (s *snapshot) addModule(m *tfjson.StateModule) {
	if m == nil {
		return
	}
	for _, r := range m.Resources {
		if r != nil && r.DeposedKey == "" {
			s.resources[r.Address] = resource{*r, m.Address}
		}
	}
	for _, child := range m.ChildModules {
		s.addModule(child)
	}
}

// set gives the resource of a change these attributes.
func (s *snapshot) set(c *tfjson.ResourceChange, attributes, sensitive any) {
	r := tfjson.StateResource{Address: c.Address, Mode: c.Mode, Type: c.Type, Name: c.Name, Index: c.Index}
	r.AttributeValues, _ = attributes.(map[string]any)
	r.SensitiveValues, _ = json.Marshal(sensitive) // it came from JSON
	s.resources[c.Address] = resource{r, c.ModuleAddress}
}

// at returns the resource under another address.
func (r resource) at(address string) resource {
	steps, diagnostics := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		return r
	}
	r.Address, r.Index = address, nil
	if index, hasIndex := steps[len(steps)-1].(hcl.TraverseIndex); hasIndex {
		r.Index = keyOf(index.Key)
		steps = steps[:len(steps)-1]
	}
	if len(steps) < 2 {
		return r
	}
	textOf := func(step hcl.Traverser) string {
		return strings.TrimPrefix(string(step.SourceRange().SliceBytes([]byte(address))), ".")
	}
	typeStep := steps[len(steps)-2]
	r.Type, r.Name = textOf(typeStep), textOf(steps[len(steps)-1])
	r.module = address[:typeStep.SourceRange().Start.Byte]
	return r
}

func keyOf(key cty.Value) any {
	if key.Type() == cty.String {
		return key.AsString()
	}
	if key.Type() == cty.Number {
		return json.Number(key.AsBigFloat().Text('f', 0))
	}
	return nil
}

// state reads the snapshot as if terraform show -json had printed it.
func (s *snapshot) state() (*tfstate.State, error) {
	root := &tfjson.StateModule{}
	for _, r := range s.resources {
		root.ChildModules = append(root.ChildModules, &tfjson.StateModule{Address: r.module, Resources: []*tfjson.StateResource{&r.StateResource}})
	}
	maps.DeleteFunc(s.outputs, func(_ string, out *tfjson.StateOutput) bool { return out == nil })
	shown, err := json.Marshal(tfjson.State{FormatVersion: "1.0", Values: &tfjson.StateValues{RootModule: root, Outputs: s.outputs}})
	if err != nil {
		return nil, err
	}
	return tfstate.Read(bytes.NewReader(shown), nil)
}
