package diff

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tf-inventory/tf-inventory/tfstate"
)

// An unknown value goes through the mapping as a DNS name that cannot exist. Each
// is numbered, so that no two join. The pattern also finds them in group names.
const (
	unknownFormat = "known-after-apply-%d.invalid"
	unknownText   = "(known after apply)"
)

var unknownPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`known.after.apply.\d+.invalid`) })

func showUnknown(text string) string {
	return unknownPattern().ReplaceAllLiteralString(text, unknownText)
}

// Planned returns the state that a plan would leave, and the outputs that it cannot foresee.
func Planned(text []byte, keep func(resourceType, attribute string) bool) (*tfstate.State, []string, error) {
	var plan tfjson.Plan
	plan.UseJSONNumber(true)
	if json.Unmarshal(text, &plan) != nil {
		return nil, nil, errors.New("it is not a plan that this release reads")
	}
	p := planner{resources: map[string]planned{}}
	if plan.PriorState != nil && plan.PriorState.Values != nil {
		p.addModule(plan.PriorState.Values.RootModule)
	}
	values := &tfjson.StateValues{RootModule: &tfjson.StateModule{}, Outputs: map[string]*tfjson.StateOutput{}}
	changes := slices.DeleteFunc(plan.ResourceChanges, func(c *tfjson.ResourceChange) bool { return c == nil || c.Change == nil || c.DeposedKey != "" })
	for _, c := range changes {
		delete(p.resources, c.PreviousAddress)
		delete(p.resources, c.Address)
	}
	if plan.PlannedValues != nil {
		p.addModule(plan.PlannedValues.RootModule)
		maps.Copy(values.Outputs, plan.PlannedValues.Outputs)
	}
	for _, c := range changes {
		p.apply(c)
	}
	var unknown []string
	for _, name := range slices.Sorted(maps.Keys(plan.OutputChanges)) {
		if change, out := plan.OutputChanges[name], values.Outputs[name]; change != nil && out != nil && !change.Actions.Delete() {
			before := p.unknowns
			out.Value = p.fill(change.After, change.AfterUnknown, change.Before)
			if p.unknowns > before && !out.Sensitive {
				unknown = append(unknown, name)
			}
		}
	}
	for _, address := range slices.Sorted(maps.Keys(p.resources)) {
		r := p.resources[address]
		values.RootModule.ChildModules = append(values.RootModule.ChildModules, &tfjson.StateModule{Address: r.module, Resources: []*tfjson.StateResource{r.StateResource}})
	}
	shown, err := json.Marshal(tfjson.State{FormatVersion: "1.0", Values: values})
	if err != nil {
		return nil, nil, err
	}
	state, err := tfstate.Read(bytes.NewReader(shown), keep)
	return state, unknown, err
}

type planned struct {
	*tfjson.StateResource
	module string
}

type planner struct {
	resources map[string]planned // by address
	unknowns  int
}

func (p *planner) addModule(m *tfjson.StateModule) {
	if m == nil {
		return
	}
	for _, r := range m.Resources {
		if r != nil && r.DeposedKey == "" {
			p.resources[r.Address] = planned{r, m.Address}
		}
	}
	for _, child := range m.ChildModules {
		p.addModule(child)
	}
}

func (p *planner) apply(c *tfjson.ResourceChange) {
	if c.Change.Actions.Delete() || c.Change.Actions.Forget() {
		delete(p.resources, c.Address)
		return
	}
	attributes, _ := p.fill(c.Change.After, c.Change.AfterUnknown, c.Change.Before).(map[string]any)
	sensitive, _ := json.Marshal(c.Change.AfterSensitive) // it came from JSON
	p.resources[c.Address] = planned{&tfjson.StateResource{
		Address: c.Address, Mode: c.Mode, Type: c.Type, Name: c.Name, Index: c.Index, AttributeValues: attributes, SensitiveValues: sensitive,
	}, c.ModuleAddress}
}

// fill puts placeholders wherever the mirror of a value says true.
func (p *planner) fill(value, unknown, before any) any {
	switch mirror := unknown.(type) {
	case bool:
		if mirror {
			return p.shapedLike(before)
		}
	case map[string]any:
		old, _ := before.(map[string]any)
		if object, ok := value.(map[string]any); ok {
			for _, key := range slices.Sorted(maps.Keys(mirror)) {
				if filled := p.fill(object[key], mirror[key], old[key]); filled != nil {
					object[key] = filled
				}
			}
		}
	case []any:
		list, _ := value.([]any)
		old, _ := before.([]any)
		old = append(old, make([]any, len(list))...)
		for i := range min(len(list), len(mirror)) {
			list[i] = p.fill(list[i], mirror[i], old[i])
		}
	}
	return value
}

// shapedLike keeps the shape that an unknown value had, so that paths into it
// still lead somewhere. Numbers stay too: a port cannot be a placeholder.
func (p *planner) shapedLike(before any) any {
	switch old := before.(type) {
	case map[string]any:
		object := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(old)) {
			object[key] = p.shapedLike(old[key])
		}
		return object
	case []any:
		list := make([]any, len(old))
		for i := range old {
			list[i] = p.shapedLike(old[i])
		}
		return list
	case json.Number, float64:
		return old
	}
	p.unknowns++
	return fmt.Sprintf(unknownFormat, p.unknowns)
}

// MarkUnknownAddresses is for a plan's report: a machine that does not exist
// yet has no address to show, and its name must not pass for one.
func (r *Report) MarkUnknownAddresses() {
	for i := range r.Hosts {
		if h := &r.Hosts[i]; (h.Change == Added || h.Change == Replaced) && h.Address == h.Name {
			h.Address = unknownText
			for j := range h.Variables {
				if h.Variables[j].Name == "ansible_host" {
					h.Variables[j].New = json.RawMessage(`"` + unknownText + `"`)
				}
			}
		}
	}
}
