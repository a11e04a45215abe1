package adopt

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// grown returns the trial with one more machine in each resource that has count or for_each, and those machines' identities.
func grown(t *trial, e *estate) (*trial, map[*family]identity, error) {
	bigger := &trial{config: t.config, parse: t.parse, stacks: slices.Clone(t.stacks), around: t.around}
	added := map[string][]tfstate.Resource{}
	identities := map[*family]identity{}
	addresses := newAddressPool(e)
	for _, f := range e.families {
		if last := f.machines[len(f.machines)-1]; f.grows && last.resource != nil {
			next := successor(last, addresses)
			added[last.Source] = append(added[last.Source], next)
			identities[f] = identity{source: last.Source, subject: next.Address()}
		}
	}
	for i, s := range bigger.stacks {
		state := *s.State
		state.Resources = slices.Concat(state.Resources, added[s.Location])
		bigger.stacks[i].State = &state
	}
	return bigger, identities, bigger.build()
}

// foresee gives each family its next machine, as the config so far describes it.
func (e *estate) foresee(t *trial) {
	bigger, identities, err := grown(t, e)
	if err != nil { // the outlook reports it
		return
	}
	machines := map[identity]*machine{}
	for _, m := range describeMachines(bigger) {
		machines[identityOf(m.Profile)] = m
	}
	for _, f := range e.families {
		f.next = machines[identities[f]]
	}
}

func (e *estate) nextMachines() []*machine {
	var machines []*machine
	for _, f := range e.families {
		if f.next != nil {
			machines = append(machines, f.next)
		}
	}
	return machines
}

// outlook says what the next machine of each resource would get.
func outlook(t *trial, old *oldInventory, e *estate) []string {
	bigger, identities, err := grown(t, e)
	if err != nil {
		return []string{wouldFail(err)}
	}
	var lines []string
	for _, f := range e.families {
		if id, hasNext := identities[f]; hasNext {
			lines = append(lines, id.subject+" "+prospects(bigger, old, f, bigger.hosts[id]))
		}
	}
	for _, m := range e.paired {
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

func prospects(bigger *trial, old *oldInventory, f *family, h *inventory.Host) string {
	if h == nil {
		return "would be left out"
	}
	name := "would be " + h.Name
	if last := f.machines[len(f.machines)-1]; last.isAddress(last.hostname) {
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
