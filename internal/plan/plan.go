// Package plan reads the JSON of a saved plan, and gives the states before and after it.
package plan

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/tidwall/gjson"

	"github.com/tf-inventory/tf-inventory/internal/text/hint"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A Plan is what an apply would do to one state.
type Plan struct {
	Name string // for messages

	Saved     *tfstate.State // as Terraform last saved it
	Refreshed *tfstate.State // that, with what has changed outside Terraform
	Planned   *tfstate.State // with a placeholder for each unknown value

	Changes     []Change
	HasDrift    bool
	HasUnknowns bool
	Unknown     []string // the outputs that it cannot foresee
}

// A Change is what happens to a managed resource. One that is replaced is created, and destroyed or forgotten.
type Change struct {
	Address      string
	SavedAddress string // the same, unless it moves

	IsCreated, IsDestroyed, IsForgotten bool
}

// Parse reads the output of terraform show -json. No error quotes it, as it holds secrets.
func Parse(name string, text []byte) (*Plan, error) {
	var document tfjson.Plan
	document.UseJSONNumber(true)
	if json.Unmarshal(text, &document) != nil {
		return nil, fmt.Errorf("%s: it is not a plan that this release reads", name)
	}
	if gjson.GetBytes(text, "errored").Bool() {
		return nil, hint.Errorf("%s: terraform plan failed, so this plan has only some of its changes", name).Hint("correct the error, and plan again")
	}
	isIrrelevant := func(c *tfjson.ResourceChange) bool {
		return c == nil || c.Change == nil || c.DeposedKey != "" || c.Mode == "ephemeral"
	}
	document.ResourceChanges = slices.DeleteFunc(document.ResourceChanges, isIrrelevant)
	document.ResourceDrift = slices.DeleteFunc(document.ResourceDrift, isIrrelevant)

	p := &Plan{Name: name, Changes: changesOf(&document), HasDrift: len(document.ResourceDrift) > 0}
	var errs [3]error
	p.Saved, errs[0] = saved(&document).state()
	p.Refreshed, errs[1] = refreshed(&document).state()
	p.Planned, errs[2] = p.planned(&document).state()
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return p, nil
}

func changesOf(document *tfjson.Plan) []Change {
	var changes []Change
	for _, c := range document.ResourceChanges {
		if c.Mode == tfjson.DataResourceMode {
			continue
		}
		changes = append(changes, Change{
			Address:      c.Address,
			SavedAddress: cmp.Or(c.PreviousAddress, c.Address),
			IsCreated:    slices.Contains(c.Change.Actions, tfjson.ActionCreate) || c.Change.Importing != nil,
			IsDestroyed:  slices.Contains(c.Change.Actions, tfjson.ActionDelete),
			IsForgotten:  slices.Contains(c.Change.Actions, tfjson.ActionForget),
		})
	}
	return changes
}

// prior returns prior_state, which Terraform has already refreshed, moved, imported into and given the new outputs.
func prior(document *tfjson.Plan) *snapshot {
	s := &snapshot{resources: map[string]resource{}, outputs: map[string]*tfjson.StateOutput{}}
	if document.PriorState != nil {
		s.add(document.PriorState.Values)
	}
	return s
}

// refreshed is the prior state without what the plan itself does.
func refreshed(document *tfjson.Plan) *snapshot {
	s := prior(document)
	s.undo(document)
	return s
}

func saved(document *tfjson.Plan) *snapshot {
	s := prior(document)
	for _, c := range document.ResourceDrift {
		if c.Change.Before != nil {
			s.set(c, c.Change.Before, c.Change.BeforeSensitive)
		}
	}
	s.undo(document)
	return s
}

// undo takes back the imports, the moves and the changes to outputs.
func (s *snapshot) undo(document *tfjson.Plan) {
	moved := map[string]resource{}
	// A refresh-only plan lists its moves as drift.
	for _, c := range slices.Concat(document.ResourceChanges, document.ResourceDrift) {
		r, exists := s.resources[c.Address]
		switch {
		case c.Change.Importing != nil:
			delete(s.resources, c.Address)
		case exists && c.PreviousAddress != "":
			delete(s.resources, c.Address)
			moved[c.PreviousAddress] = r.at(c.PreviousAddress)
		}
	}
	maps.Copy(s.resources, moved)
	for name, change := range document.OutputChanges {
		if change == nil {
			continue
		}
		delete(s.outputs, name)
		if change.Before != nil {
			s.outputs[name] = &tfjson.StateOutput{Value: change.Before, Sensitive: change.BeforeSensitive == true}
		}
	}
}

// planned also notes what is unknown.
func (p *Plan) planned(document *tfjson.Plan) *snapshot {
	s := prior(document)
	var f filler
	for _, c := range document.ResourceChanges {
		delete(s.resources, c.PreviousAddress)
	}
	s.add(document.PlannedValues)
	for _, c := range document.ResourceChanges {
		if c.Change.Actions.Delete() || c.Change.Actions.Forget() {
			delete(s.resources, c.Address)
			continue
		}
		s.set(c, f.fill(c.Change.After, c.Change.AfterUnknown, c.Change.Before), c.Change.AfterSensitive)
	}
	for _, name := range slices.Sorted(maps.Keys(document.OutputChanges)) {
		change := document.OutputChanges[name]
		if change == nil {
			continue
		}
		if change.Actions.Delete() {
			delete(s.outputs, name)
			continue
		}
		known := f.unknowns
		isSensitive := change.AfterSensitive == true || (s.outputs[name] != nil && s.outputs[name].Sensitive)
		s.outputs[name] = &tfjson.StateOutput{Value: f.fill(change.After, change.AfterUnknown, change.Before), Sensitive: isSensitive}
		if f.unknowns > known && !isSensitive {
			p.Unknown = append(p.Unknown, name)
		}
	}
	p.HasUnknowns = f.unknowns > 0
	return s
}
