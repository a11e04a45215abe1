package plan

import (
	"fmt"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// An identity is a managed resource's address and id.
type identity struct{ address, id string }

func identities(states ...*tfstate.State) map[identity]bool {
	found := map[identity]bool{}
	for _, state := range states {
		for i := range state.Resources {
			r := &state.Resources[i]
			if id := r.Get("id").Text(); !r.Data && id != "" && !HasUnknown(id) {
				found[identity{r.Address(), id}] = true
			}
		}
	}
	return found
}

// Managed returns a state's managed resources by address.
func Managed(state *tfstate.State) map[string]*tfstate.Resource {
	byAddress := map[string]*tfstate.Resource{}
	for i := range state.Resources {
		if r := &state.Resources[i]; !r.Data {
			byAddress[r.Address()] = r
		}
	}
	return byAddress
}

// Stack returns the place of the stack that the plan was made from, whether or not it has been applied.
// planFor, unless it is empty, names that stack.
func (p *Plan) Stack(stacks []stack.Stack, planFor string) (int, error) {
	found := sharing(stacks, identities(p.Saved, p.Planned))
	if len(found) == 0 && len(stacks) == 1 && p.mayBeOf(stacks[0]) {
		found = []int{0}
	}
	return choose(p.Name, stacks, found, planFor)
}

// mayBeOf reports whether a stack that shares nothing with the plan can be its own: before the first apply, or after one that left nothing as it was.
func (p *Plan) mayBeOf(s stack.Stack) bool {
	present := Managed(s.State)
	if len(present) == 0 {
		return true
	}
	isPresent := func(c Change) bool { return present[c.Address] != nil }
	return len(identities(p.Planned)) == 0 && len(s.PassedOver) == 0 && slices.ContainsFunc(p.Changes, isPresent)
}

// StackOfCopy is Stack for an older copy of a state.
func StackOfCopy(older stack.Stack, stacks []stack.Stack, planFor string) (int, error) {
	var found []int
	for i, s := range stacks {
		if len(stacks) == 1 || (s.State.Lineage != "" && s.State.Lineage == older.State.Lineage) {
			found = append(found, i)
		}
	}
	if len(found) != 1 { // states that were copied from one have its lineage
		found = sharing(stacks, identities(older.State))
	}
	return choose(older.Location, stacks, found, planFor)
}

func sharing(stacks []stack.Stack, wanted map[identity]bool) []int {
	var found []int
	for i, s := range stacks {
		for own := range identities(s.State) {
			if wanted[own] {
				found = append(found, i)
				break
			}
		}
	}
	return found
}

func choose(name string, stacks []stack.Stack, found []int, planFor string) (int, error) {
	var all, candidates []string
	if planFor != "" {
		found = nil
	}
	for i := range stacks {
		all = append(all, stacks[i].Location)
		if stacks[i].IsCalled(planFor) {
			found = append(found, i)
		}
	}
	for _, i := range found {
		candidates = append(candidates, all[i])
	}
	remedy := "name its source with --plan-for SOURCE, or SOURCE@WORKSPACE"
	if len(found) == 0 && slices.ContainsFunc(stacks, func(s stack.Stack) bool { return s.Narrowed }) {
		remedy = "select or the workspace leaves some states out. Choose the one that it is of with --select or --workspace"
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return 0, hint.Errorf("%s could belong to any of these states: %s", name, words.List(candidates, 5)).Hint("%s", remedy)
	case planFor != "":
		return 0, fmt.Errorf("--plan-for: %s is not one of the sources: %s", planFor, words.List(all, 5))
	}
	return 0, hint.Errorf("%s shares no resource with %s", name, words.List(all, 5)).Hint("%s", remedy)
}
