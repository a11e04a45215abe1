// Package plan gives the states before and after a saved plan. Package tfstate reads its JSON.
package plan

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A Plan is what an apply would do to one state.
type Plan struct {
	Name string // for messages

	Saved     *tfstate.State // as Terraform last saved it
	Refreshed *tfstate.State // with what has changed outside Terraform; only Parse gives it
	Planned   *tfstate.State // with a placeholder for each unknown value

	Changes     []Change // of the managed resources, unless nothing happens to them
	HasDrift    bool
	HasUnknowns bool
	Unknown     []string // the outputs that it cannot foresee

	document *tfstate.Plan // only while New works, as it is large
}

// A Change is what happens to a managed resource. One that is replaced is created, and destroyed or forgotten.
type Change struct {
	Address      string
	SavedAddress string // the same, unless it moves

	IsCreated, IsDestroyed, IsForgotten bool

	// Before is refreshed, and has all its attributes if the resource is destroyed or forgotten. After has placeholders.
	Before, After *tfstate.Resource
}

// Parse reads the output of terraform show -json, with all attributes.
func Parse(name string, text []byte) (*Plan, error) {
	state, err := tfstate.Read(bytes.NewReader(text), &tfstate.Keep{Plans: true})
	if err != nil || len(state.Plans) != 1 {
		return nil, fmt.Errorf("%s: it is not a plan that this release reads", name)
	}
	p, err := New(name, state.Plans[0])
	if err != nil {
		return nil, err
	}
	drifted := Plan{document: state.Plans[0]}
	p.Refreshed = drifted.undone(resourcesOf(drifted.document.Prior))
	return p, nil
}

// New works out a plan's states.
func New(name string, document *tfstate.Plan) (*Plan, error) {
	if document.Errored {
		return nil, hint.Errorf("%s: terraform plan failed, so this plan has only some of its changes", name).Hint("correct the error, and plan again")
	}
	p := &Plan{Name: name, HasDrift: len(document.Drift) > 0, document: document}
	saved := resourcesOf(document.Prior)
	for _, c := range document.Drift {
		if c.HasBefore {
			saved[c.Before.Address()] = &c.Before
		}
	}
	p.Saved = p.undone(saved)
	p.Planned = p.applied()
	p.document = nil
	return p, nil
}

// resources are those of a state while it is put together, by address.
type resources map[string]*tfstate.Resource

func resourcesOf(state *tfstate.State) resources {
	all := make(resources, len(state.Resources))
	all.add(state)
	return all
}

func (all resources) add(state *tfstate.State) {
	for i := range state.Resources {
		all[state.Resources[i].Address()] = &state.Resources[i]
	}
}

func (p *Plan) state(all resources, outputs []tfstate.Output) *tfstate.State {
	state := &tfstate.State{Format: tfstate.FormatShow, Outputs: outputs, Dropped: p.document.Prior.Dropped}
	state.Resources = make([]tfstate.Resource, 0, len(all))
	// In the prior state's order, which leaves little to sort.
	for i := range p.document.Prior.Resources {
		address := p.document.Prior.Resources[i].Address()
		if r := all[address]; r != nil {
			state.Resources = append(state.Resources, *r)
			delete(all, address)
		}
	}
	for _, r := range all {
		state.Resources = append(state.Resources, *r)
	}
	state.Sort()
	return state
}

// undone takes back the imports and the moves.
func (p *Plan) undone(all resources) *tfstate.State {
	var moved []*tfstate.Resource
	// A refresh-only plan lists its moves as drift.
	for _, c := range slices.Concat(p.document.Changes, p.document.Drift) {
		if !c.Importing && c.PreviousAddress == "" {
			continue
		}
		address := c.After.Address()
		if r := all[address]; r != nil && !c.Importing {
			moved = append(moved, movedTo(*r, c.PreviousAddress))
		}
		delete(all, address)
	}
	for _, r := range moved {
		all[r.Address()] = r
	}
	return p.state(all, p.document.SavedOutputs)
}

// applied also notes the changes, and what is unknown.
func (p *Plan) applied() *tfstate.State {
	all := resourcesOf(p.document.Prior)
	for _, c := range p.document.Changes {
		if c.PreviousAddress != "" {
			delete(all, savedAddress(c))
		}
	}
	all.add(p.document.Planned)
	f := filler{plan: crc32.ChecksumIEEE([]byte(p.Name))}
	for _, c := range p.document.Changes {
		has := func(action tfjson.Action) bool { return slices.Contains(c.Actions, string(action)) }
		address := c.After.Address()
		all[address] = f.fillResource(c)
		if !c.After.Data && (!has(tfjson.ActionNoop) || c.Importing || c.PreviousAddress != "") {
			p.Changes = append(p.Changes, Change{
				Address: address, SavedAddress: savedAddress(c), Before: &c.Before, After: all[address],
				IsCreated: has(tfjson.ActionCreate) || c.Importing, IsDestroyed: has(tfjson.ActionDelete), IsForgotten: has(tfjson.ActionForget),
			})
		}
		if (has(tfjson.ActionDelete) || has(tfjson.ActionForget)) && !has(tfjson.ActionCreate) {
			delete(all, address)
		}
	}
	outputs := p.plannedOutputs(&f, all)
	p.HasUnknowns = f.unknowns > 0
	return p.state(all, outputs)
}

func savedAddress(c *tfstate.Change) string {
	return movedTo(c.After, c.PreviousAddress).Address()
}

func (p *Plan) plannedOutputs(f *filler, planned resources) []tfstate.Output {
	byName := map[string]tfstate.Output{}
	for _, out := range slices.Concat(p.document.Prior.Outputs, p.document.Planned.Outputs) {
		byName[out.Name] = out
	}
	for name, change := range p.document.OutputChanges.All() {
		if change.Get("actions").Get("0").Text() == string(tfjson.ActionDelete) && !change.Get("actions").Get("1").Exists() {
			delete(byName, name)
			continue
		}
		known := f.unknowns
		isSensitive := change.Get("after_sensitive").Text() == "true" || byName[name].Sensitive
		value := f.fillOutput(change.Get("after"), change.Get("after_unknown"), change.Get("before"), planned)
		byName[name] = tfstate.Output{Name: name, Value: cmp.Or(value, tfstate.ValueOf(nil)), Sensitive: isSensitive}
		if f.unknowns > known && !isSensitive {
			p.Unknown = append(p.Unknown, name)
		}
	}
	slices.Sort(p.Unknown)
	var outputs []tfstate.Output
	for _, out := range byName {
		outputs = append(outputs, out)
	}
	return outputs
}
