package manual

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

type object = map[string]any

// Apply returns the state that an example would leave, with no provider and no cloud.
// What a cloud would fill in is written in the example, as in: #=> public_ip = "203.0.113.10".
// A block may refer only to those above it.
func Apply(example string) (string, error) {
	file, diagnostics := hclsyntax.ParseConfig([]byte(strings.ReplaceAll(example, "#=> ", "")), "example", hcl.InitialPos)
	if diagnostics.HasErrors() {
		return "", diagnostics
	}
	a := &applier{outputs: object{}, scope: &hcl.EvalContext{
		Variables: map[string]cty.Value{},
		Functions: map[string]function.Function{"jsonencode": stdlib.JSONEncodeFunc},
	}}
	for _, block := range file.Body.(*hclsyntax.Body).Blocks {
		switch block.Type {
		case "resource", "data":
			a.addResource(block)
		case "output":
			a.addOutput(block)
		default:
			return "", fmt.Errorf("an example cannot have a %s block", block.Type)
		}
	}
	if a.diagnostics.HasErrors() {
		return "", a.diagnostics
	}
	state, err := json.Marshal(object{"version": 4, "serial": 1, "resources": a.resources, "outputs": a.outputs})
	return string(state), err
}

type applier struct {
	scope       *hcl.EvalContext
	resources   []object
	outputs     object
	diagnostics hcl.Diagnostics
}

func (a *applier) evaluate(attribute *hclsyntax.Attribute) cty.Value {
	value, diagnostics := attribute.Expr.Value(a.scope)
	a.diagnostics = a.diagnostics.Extend(diagnostics)
	return value
}

// valueOf returns a body as a state holds it, where nested blocks are lists.
func (a *applier) valueOf(body *hclsyntax.Body) cty.Value {
	fields := map[string]cty.Value{}
	for name, attribute := range body.Attributes {
		if name != "count" {
			fields[name] = a.evaluate(attribute)
		}
	}
	nested := map[string][]cty.Value{}
	for _, block := range body.Blocks {
		nested[block.Type] = append(nested[block.Type], a.valueOf(block.Body))
		fields[block.Type] = cty.TupleVal(nested[block.Type])
	}
	return cty.ObjectVal(fields)
}

func (a *applier) addOutput(block *hclsyntax.Block) {
	output := object{"type": "dynamic"}
	for name, attribute := range block.Body.Attributes {
		output[name] = ctyjson.SimpleJSONValue{Value: a.evaluate(attribute)}
	}
	a.outputs[block.Labels[0]] = output
}

func (a *applier) addResource(block *hclsyntax.Block) {
	resourceType, name := block.Labels[0], block.Labels[1]
	value, instances := a.instancesOf(block.Body)
	mode := "data"
	if block.Type == "resource" {
		mode = "managed"
		a.remember(resourceType, name, value)
	}
	a.resources = append(a.resources, object{"mode": mode, "type": resourceType, "name": name, "instances": instances})
}

// instancesOf returns what a reference to the resource gives, and its instances for the state.
func (a *applier) instancesOf(body *hclsyntax.Body) (cty.Value, []object) {
	count, isCounted := body.Attributes["count"]
	if !isCounted {
		value := a.valueOf(body)
		return value, []object{{"attributes": ctyjson.SimpleJSONValue{Value: value}}}
	}
	var values []cty.Value
	var instances []object
	n, _ := a.evaluate(count).AsBigFloat().Int64()
	for i := range n {
		a.scope.Variables["count"] = cty.ObjectVal(map[string]cty.Value{"index": cty.NumberIntVal(i)})
		values = append(values, a.valueOf(body))
		instances = append(instances, object{"index_key": i, "attributes": ctyjson.SimpleJSONValue{Value: values[i]}})
	}
	return cty.TupleVal(values), instances
}

func (a *applier) remember(resourceType, name string, value cty.Value) {
	ofType := map[string]cty.Value{name: value}
	if earlier, exists := a.scope.Variables[resourceType]; exists {
		maps.Copy(ofType, earlier.AsValueMap())
	}
	a.scope.Variables[resourceType] = cty.ObjectVal(ofType)
}
