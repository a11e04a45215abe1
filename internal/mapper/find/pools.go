package find

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// findMembers adds the machines of pools to those that are resources, or else says that they are missing.
func (f *finder) findMembers() error {
	if !f.found.Uses.Machines {
		return nil
	}
	var members *memberFinder // most states have no pool
	resources := f.found.Source.State.Resources
	for i := range resources {
		r := &resources[i]
		pool := f.Catalog.Pool(r.Type)
		if pool == nil || r.Data || !f.Mode.ListsPool(r.Type) {
			continue
		}
		if slices.Contains(f.found.Source.EmptiedPools, r.Address()) {
			continue
		}
		if members == nil {
			members = f.newMemberFinder()
		}
		if err := members.addPool(pool, r); err != nil {
			return fmt.Errorf("%s: %w", r.Address(), err)
		}
	}
	return nil
}

type memberFinder struct {
	*finder
	index *catalog.Index
	byID  map[string]int // where each machine stands in the set
}

func (f *finder) newMemberFinder() *memberFinder {
	byID := map[string]int{}
	if f.takesMembers() || f.Pools == "" {
		for i := range f.found.Machines {
			byID[f.found.Machines[i].Facts.InstanceUID] = i
			byID[f.found.Machines[i].Facts.ID] = i
		}
		delete(byID, "")
	}
	return &memberFinder{f, catalog.NewIndex(f.found.Source.State), byID}
}

func (f *finder) takesMembers() bool { return f.Pools == "state" || f.Pools == "live" }

func (f *memberFinder) addPool(pool *catalog.Pool, r *tfstate.Resource) error {
	members, wasAsked := f.members(pool, r)
	needsNoSetting := f.Pools == "" && f.isExpected(pool, r) && pool.ListsAll(r, members)
	if f.Pools == "" && f.isExpected(pool, r) && !needsNoSetting {
		f.found.Refusals = append(f.found.Refusals, f.undecided(pool, r, len(members) > 0))
	}
	if !f.takesMembers() && !needsNoSetting {
		f.reportMissing(pool, r, waysToMembers(pool, len(members) > 0))
		return nil
	}
	machines, err := f.describe(pool, members)
	if err != nil {
		return err
	}
	for _, m := range machines {
		f.add(m)
	}
	isRunning := func(m Machine) bool { return !m.Facts.Stopped && !m.Facts.Terminated }
	switch {
	case slices.ContainsFunc(machines, isRunning):
		return nil
	case wasAsked:
		f.reportMissing(pool, r, "the cloud reports that none is running")
	case len(machines) > 0:
		f.reportMissing(pool, r, "the state records none as running")
	default:
		f.reportMissing(pool, r, "nothing in the state lists them, so "+waysToMembers(pool, false))
	}
	return nil
}

func (f *memberFinder) members(pool *catalog.Pool, r *tfstate.Resource) (members []catalog.Member, wasAsked bool) {
	running, wasAsked := f.found.Source.Members[r.Address()]
	if wasAsked && f.Pools == "live" {
		return f.index.Running(pool, r, running), true
	}
	return f.index.Members(pool, r), false
}

// describe names each member by its id, unless it has a name that no other member has.
func (f *memberFinder) describe(pool *catalog.Pool, members []catalog.Member) ([]Machine, error) {
	machines := make([]Machine, len(members))
	firstOfName := map[string]string{}
	isShared := map[string]bool{"": true}
	for i, member := range members {
		m := &machines[i]
		if err := f.index.Describe(pool.Member, member.Resource, &m.Facts); err != nil {
			return nil, err
		}
		id := cmp.Or(m.Facts.ID, m.Facts.InstanceUID, m.Facts.Name)
		m.Origin = draft.Origin{
			Source: f.found.Source, Kind: mapping.FromPool, Resource: member.Resource, Type: pool.Member, Entry: id, Pools: member.Blocks,
		}
		name := m.Facts.Name
		firstOfName[name] = cmp.Or(firstOfName[name], id)
		isShared[name] = isShared[name] || firstOfName[name] != id || name == member.SharedName
	}
	for i := range machines {
		m := &machines[i]
		if isShared[m.Facts.Name] {
			m.Origin.SharedName = m.Facts.Name
			m.Facts.Name = m.Origin.Entry
			m.Facts.NameFrom = "its id, as it has no name of its own"
		}
	}
	return slices.DeleteFunc(machines, func(m Machine) bool { return m.Origin.Entry == "" }), nil
}

// add keeps one machine of those that have one id.
func (f *memberFinder) add(m Machine) {
	at, isKnown := f.byID[m.Origin.Entry]
	if isKnown {
		known := &f.found.Machines[at].Origin
		known.Pools = slices.Concat(known.Pools, m.Origin.Pools)
		return
	}
	f.hideCopies(m.Facts.Tags)
	m.Exclusion = f.judge(&m)
	f.byID[m.Origin.Entry] = len(f.found.Machines)
	f.found.Machines = append(f.found.Machines, m)
}

func waysToMembers(pool *catalog.Pool, areListed bool) string {
	switch {
	case areListed && pool.Mark != "":
		return `set "pools: state" for those that the state lists, or "pools: live" to query the cloud`
	case areListed:
		return `set "pools: state" for those that the state lists`
	case pool.Mark != "":
		return `set "pools: live" to query the cloud`
	case pool.Lister() != "":
		return "add the data source " + pool.Lister() + ` and set "pools: state"`
	}
	return "an output can list them"
}

// isExpected reports whether a pool has members that the user may expect as hosts.
func (f *memberFinder) isExpected(pool *catalog.Pool, r *tfstate.Resource) bool {
	return !pool.IsEmpty(r) && !f.OnlyDescribed() && !f.Catalog.IsOfManagedKubernetes(r, f.found.Source.State)
}

func (f *memberFinder) undecided(pool *catalog.Pool, r *tfstate.Resource, areListed bool) error {
	var choices []hint.Choice
	if pool.Mark != "" {
		choices = append(choices, hint.Set("to query AWS", "pools: live"))
	}
	switch {
	case areListed:
		choices = append(choices, hint.Set("to take those that the state lists", "pools: state"))
	case pool.Lister() != "":
		choices = append(choices, hint.Set("once a data source "+pool.Lister()+" lists them", "pools: state"))
	}
	choices = append(choices, hint.Set("to leave them out", "pools: ignore"), hint.Set("to leave them out with a warning", "pools: warn"))
	return hint.Errorf("%s: the machines of %s are not resources of the state, so they would be missing", f.found.Source.Location, r.Address()).Offer(choices...)
}

func (f *memberFinder) reportMissing(pool *catalog.Pool, r *tfstate.Resource, why string) {
	verdict := f.found.Source.Decide(r.Address(), mapping.Pool, "its size is zero")
	if !pool.IsEmpty(r) {
		verdict.Reason = "its machines are not hosts: " + why
	}
	f.found.MachinesSkipped = append(f.found.MachinesSkipped, verdict)
	if f.Pools != "" && f.Pools != "ignore" && f.isExpected(pool, r) {
		warning := fmt.Sprintf(`%s: the machines of %s are not hosts: %s ("pools: ignore" suppresses this warning)`, verdict.Source, verdict.Subject, why)
		f.found.Warnings = append(f.found.Warnings, warning)
	}
}
