package adopt

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// withNextMachines returns the trial with one more machine in each resource that has count or for_each, and those machines' identities.
func withNextMachines(t *trial, set *machineSet) (*trial, map[*block]identity, error) {
	bigger := &trial{config: t.config, parse: t.parse, stacks: slices.Clone(t.stacks), ansibleSettings: t.ansibleSettings}
	added := map[string][]tfstate.Resource{}
	identities := map[*block]identity{}
	addresses := newAddressPool(set)
	for _, b := range set.blocks {
		if last := b.machines[len(b.machines)-1]; b.grows && last.resource != nil {
			next := successor(last, addresses)
			added[last.Source] = append(added[last.Source], next)
			identities[b] = identity{source: last.Source, subject: next.Address()}
		}
	}
	for i, s := range bigger.stacks {
		state := *s.State
		state.Resources = slices.Concat(state.Resources, added[s.Location])
		bigger.stacks[i].State = &state
	}
	return bigger, identities, bigger.build()
}

// addNextMachines gives each block its next machine, as the config so far describes it.
func (set *machineSet) addNextMachines(t *trial) {
	bigger, identities, err := withNextMachines(t, set)
	if err != nil { // the preview reports it
		return
	}
	machines := map[identity]*machine{}
	for _, m := range describeMachines(bigger) {
		machines[identityOf(m.Profile)] = m
	}
	for _, b := range set.blocks {
		b.next = machines[identities[b]]
	}
}

func (set *machineSet) nextMachines() []*machine {
	var machines []*machine
	for _, b := range set.blocks {
		if b.next != nil {
			machines = append(machines, b.next)
		}
	}
	return machines
}

// preview says what the next machine of each resource would get.
func preview(t *trial, old *oldInventory, set *machineSet) []string {
	bigger, identities, err := withNextMachines(t, set)
	if err != nil {
		return []string{wouldFail(err)}
	}
	var lines []string
	for _, b := range set.blocks {
		if id, hasNext := identities[b]; hasNext {
			lines = append(lines, id.subject+" "+previewOf(bigger, old, b, bigger.hosts[id]))
		}
	}
	for _, m := range set.paired {
		if h := bigger.host(m); h == nil || h.Name != m.hostname {
			lines = append(lines, m.hostname+" would lose its name")
		}
	}
	for _, refusal := range bigger.built.Refusals {
		lines = append(lines, wouldFail(refusal))
	}
	return lines
}

func wouldFail(err error) string { return "the inventory would then fail: " + hint.Cause(err) }

func previewOf(bigger *trial, old *oldInventory, b *block, h *inventory.Host) string {
	if h == nil {
		return "would be left out"
	}
	name := "would be " + h.Name
	if last := b.machines[len(b.machines)-1]; last.isAddress(last.hostname) {
		name = "would be named by its address"
	}
	var groups []string
	for _, g := range bigger.view.Groups(h.Name) {
		if old.groupNamed[g.Name] != nil {
			groups = append(groups, g.Name)
		}
	}
	if len(groups) == 0 {
		return name + ", and join no group of " + old.name
	}
	return name + ", in " + words.List(groups, 10)
}
