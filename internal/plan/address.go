package plan

import (
	"encoding/json"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tf-inventory/tf-inventory/tfstate"
)

// movedTo returns a managed resource under another address, or as it is if that is empty.
func movedTo(r tfstate.Resource, address string) *tfstate.Resource {
	if address == "" {
		return &r
	}
	steps, diagnostics := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		return &r
	}
	r.Key = tfstate.Value{}
	if index, hasIndex := steps[len(steps)-1].(hcl.TraverseIndex); hasIndex {
		r.Key = keyOf(index.Key)
		steps = steps[:len(steps)-1]
	}
	if len(steps) < 2 {
		return &r
	}
	textOf := func(step hcl.Traverser) string {
		return strings.TrimPrefix(string(step.SourceRange().SliceBytes([]byte(address))), ".")
	}
	typeStep := steps[len(steps)-2]
	r.Type, r.Name = textOf(typeStep), textOf(steps[len(steps)-1])
	r.Module = address[:typeStep.SourceRange().Start.Byte]
	if r.Data {
		r.Module = strings.TrimSuffix(strings.TrimSuffix(r.Module, "data"), ".")
	}
	return &r
}

func keyOf(key cty.Value) tfstate.Value {
	switch key.Type() {
	case cty.String:
		return tfstate.ValueOf(key.AsString())
	case cty.Number:
		return tfstate.ValueOf(json.Number(key.AsBigFloat().Text('f', 0)))
	}
	return tfstate.Value{}
}
