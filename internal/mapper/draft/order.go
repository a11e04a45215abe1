package draft

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Sort lists the hosts, once it is settled which they are and what they are called. They are in natural
// order, but those of one count stay together, by index: a new index must never become a group's first host.
func (d *Draft) Sort() {
	runs := byCount(d.Included())
	lists.SortNaturally(runs, func(run []*Host) string { return run[0].Name })
	d.hosts = slices.Concat(runs...)
	d.memberList = nil
}

// Hosts returns what Sort listed.
func (d *Draft) Hosts() []*Host { return d.hosts }

// A count is a resource's address without its indexes, and those of its modules.
type count struct {
	source                          *Source
	module, resourceType, name, key string
}

// byCount returns the hosts of each count by index, and every other host alone.
func byCount(hosts []*Host) [][]*Host {
	var runs [][]*Host
	places := map[count]int{}
	withoutIndexes := map[string]string{} // of each module, as many hosts share one
	for i, h := range hosts {
		c, isCounted := countOf(h.Origin, withoutIndexes)
		place, isKnown := places[c]
		switch {
		case isCounted && isKnown:
			runs[place] = append(runs[place], h)
			continue
		case isCounted:
			places[c] = len(runs)
		}
		runs = append(runs, hosts[i:i+1:i+1])
	}
	for _, place := range places {
		// A state lists a resource's instances by index already, and its modules as text.
		slices.SortStableFunc(runs[place], func(a, b *Host) int { return compareModules(a.Origin.Resource, b.Origin.Resource) })
	}
	return runs
}

func compareModules(a, b *tfstate.Resource) int {
	if a.Module == b.Module {
		return 0
	}
	return lists.CompareNaturally(a.Module, b.Module)
}

func countOf(origin *Origin, withoutIndexes map[string]string) (count, bool) {
	r := origin.Resource
	if r == nil || origin.IsEntry() || origin.IsMember() || r.Data {
		return count{}, false
	}
	module, isKnown := withoutIndexes[r.Module]
	if !isKnown {
		module = WithoutIndexes(r.Module)
		withoutIndexes[r.Module] = module
	}
	c := count{source: origin.Source, module: module, resourceType: r.Type, name: r.Name}
	if r.Key.Kind() == tfstate.String {
		c.key = r.Key.JSON()
	}
	return c, r.Key.Kind() == tfstate.Number || c.module != r.Module
}
