package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/plan"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// Doomed returns the hosts that the plans wipe, each as removed or replaced. A host that only leaves the state is not among them.
// before is the inventory that the plans were made from, and report compares it with what they leave.
func (now *States) Doomed(plans []*plan.Plan, before *build.Outcome, report *Report) (map[string]string, error) {
	doomed, err := lostMembers(before, now.emptied(plans))
	if err != nil {
		return nil, err
	}
	foreseen := map[string]string{}
	for _, h := range report.Hosts {
		foreseen[cmp.Or(h.OldName, h.Name)] = h.Change
		if h.isReplaced {
			foreseen[cmp.Or(h.OldName, h.Name)] = Replaced
		}
	}
	byLocation := map[string]*wipes{}
	for _, p := range plans {
		byLocation[now.StackOf(p).Location] = wipesOf(p)
	}
	for name, profile := range before.Profiles {
		w := byLocation[profile.Source]
		if w == nil {
			continue
		}
		var fate string
		if profile.IsMachine {
			fate = w.ofMachine(profile, foreseen[name])
		} else {
			fate = w.ofAddress(AddressOf(before.Inventory, name), foreseen[name])
		}
		if fate != "" {
			doomed[name] = fate
		}
	}
	return doomed, nil
}

// AddressOf returns "" if there is no such host.
func AddressOf(inv *inventory.Inventory, name string) string {
	h := inv.Host(name)
	if h == nil {
		return ""
	}
	return connection.Of(h.Name, h.Vars).Address
}

// wipes are what one plan does away with.
type wipes struct {
	machines  map[string]string // the fates of resources, by their saved addresses
	addresses map[string]string // the fates of the addresses that go with them
	forgotten map[string]bool   // both kinds of address, of what leaves the state and goes on running
}

func wipesOf(p *plan.Plan) *wipes {
	known := catalog.New()
	w := &wipes{machines: map[string]string{}, addresses: map[string]string{}, forgotten: map[string]bool{}}
	isWiped := map[string]bool{} // by planned address
	for _, c := range p.Changes {
		var fate string
		switch {
		case c.IsForgotten:
			w.forgotten[c.SavedAddress] = true
			for text := range c.Before.Texts() {
				w.forgotten[text] = true
			}
			continue
		case c.IsDestroyed && !c.IsCreated:
			fate = Removed
		case c.IsDestroyed || (!c.IsCreated && known.Reinstalls(c.Before, c.After)):
			fate = Replaced
		default:
			continue
		}
		w.machines[c.SavedAddress], isWiped[c.Address] = fate, true
		for address := range known.HeldAddresses(c.Before) {
			w.addresses[address] = max(w.addresses[address], fate) // "replaced", if any of its holders is
		}
	}
	for i := range p.Planned.Resources {
		r := &p.Planned.Resources[i]
		for address := range known.HeldAddresses(r) {
			if w.addresses[address] != "" && !isWiped[r.Address()] && !isCreated(p, r.Address()) {
				delete(w.addresses, address)
			}
		}
	}
	return w
}

func isCreated(p *plan.Plan, address string) bool {
	return slices.ContainsFunc(p.Changes, func(c plan.Change) bool { return c.IsCreated && c.Address == address })
}

func (w *wipes) ofMachine(machine mapping.Profile, foreseen string) string {
	if foreseen == Replaced && !w.forgotten[machine.Subject] { // as by a new boot disk
		return Replaced
	}
	return w.machines[machine.Subject]
}

// ofAddress is for a host from an output or a declaration. It has no machine to follow, and -target leaves outputs as they were.
func (w *wipes) ofAddress(address, foreseen string) string {
	if (foreseen == Removed || foreseen == Replaced) && !w.forgotten[address] {
		return foreseen
	}
	return w.addresses[address]
}

// emptied returns the pools that the plans destroy or shrink to nothing, by the locations of their stacks.
func (now *States) emptied(plans []*plan.Plan) map[string][]string {
	known := catalog.New()
	pools := map[string][]string{}
	for _, p := range plans {
		for _, c := range p.Changes {
			if pool := known.Pool(c.Before.Type); pool != nil && (c.IsDestroyed || (!c.IsForgotten && pool.IsEmpty(c.After))) {
				location := now.StackOf(p).Location
				pools[location] = append(pools[location], c.SavedAddress, c.Address)
			}
		}
	}
	return pools
}

// lostMembers returns the hosts that an inventory has only because of some pools.
func lostMembers(before *build.Outcome, emptied map[string][]string) (map[string]string, error) {
	lost := map[string]string{}
	if len(emptied) == 0 {
		return lost, nil
	}
	stacks := slices.Clone(before.Stacks)
	for i := range stacks {
		stacks[i].EmptiedPools = emptied[stacks[i].Location]
	}
	without, err := build.MapWithProfiles(before.Config, stacks, nil)
	if err != nil {
		return nil, err
	}
	identity := func(p mapping.Profile) [3]string { return [3]string{p.Source, p.Subject, p.Entry} }
	stays := lists.Set(lists.Map(slices.Collect(maps.Values(without.Profiles)), identity))
	for name, profile := range before.Profiles {
		if !stays[identity(profile)] {
			lost[name] = Removed
		}
	}
	return lost, nil
}

// ShrinkingPools warns of the pools that lose some of their members.
func (now *States) ShrinkingPools(plans []*plan.Plan) []string {
	if strings.EqualFold(now.Config.Rules.Pools, "ignore") {
		return nil
	}
	known := catalog.New()
	var warnings []string
	for _, p := range plans {
		for _, c := range p.Changes {
			if pool := known.Pool(c.Before.Type); pool != nil && !c.IsDestroyed && pool.Shrinks(c.Before, c.After) && !pool.IsEmpty(c.After) {
				warnings = append(warnings, fmt.Sprintf("%s: %s shrinks, and the cloud chooses which of its machines go, so none of them is shown as removed", p.Name, c.Address))
			}
		}
	}
	return warnings
}
