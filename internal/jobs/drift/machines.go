package drift

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/plan"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// addChangedMachines adds the machines of one stack whose hosts a refresh would change.
// An apply does not start a stopped machine, or take back an address, so the plan has no change for them.
func (r *Report) addChangedMachines(c *config.Config, stacks []stack.Stack, place int, p *plan.Plan) {
	s := stacks[place]
	current := p.Refreshed
	saved, errSaved := addressesIn(c, stacks, place, p.Saved)
	refreshed, errRefreshed := addressesIn(c, stacks, place, current)
	if err := cmp.Or(errSaved, errRefreshed); err != nil {
		r.Fail("comparing the hosts of "+s.Dir, err)
		return
	}
	existing := plan.Managed(current)
	for _, machine := range slices.SortedFunc(maps.Keys(saved), lists.CompareNaturally) {
		was, is := saved[machine], refreshed[machine]
		changed := Resource{Source: s.Dir, Workspace: s.Workspace, Address: machine, Outside: true}
		switch {
		case !was.isHost:
			continue
		case existing[machine] == nil || is.verdict == mapping.Terminated:
			changed.Action = "gone"
		case is.verdict == mapping.Stopped:
			changed.Action = "stopped"
		case is.isHost && is.address != was.address:
			changed.Action = "readdressed"
		default:
			continue
		}
		isListed := func(other Resource) bool {
			return other.Source == s.Dir && other.Workspace == s.Workspace && other.Address == machine && other.Action != "update"
		}
		if !slices.ContainsFunc(r.Resources, isListed) {
			r.add(changed)
		}
	}
}

// A standing is what a machine is in the inventory.
type standing struct {
	isHost  bool
	verdict mapping.Verdict
	address string
}

// addressesIn returns the machines of a state, which takes the place of one stack's, by their Terraform addresses.
func addressesIn(c *config.Config, stacks []stack.Stack, place int, state *tfstate.State) (map[string]standing, error) {
	stacks = slices.Clone(stacks)
	stacks[place].State = state
	machines := map[string]standing{}
	built, err := build.Map(build.AllowingEmpty(c), stacks, func(d mapping.Decision) {
		if d.Source == stacks[place].Location && (d.Verdict == mapping.Stopped || d.Verdict == mapping.Terminated) {
			machines[d.Subject] = standing{verdict: d.Verdict}
		}
	})
	if err != nil {
		return nil, err
	}
	for _, h := range built.Inventory.Hosts {
		profile := built.Profiles[h.Name]
		if profile.Kind == mapping.FromResource && profile.Source == stacks[place].Location {
			machines[profile.Subject] = standing{isHost: true, address: connection.Of(h.Name, h.Vars).Address}
		}
	}
	return machines, nil
}
