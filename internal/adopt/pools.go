package adopt

import (
	"iter"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// dropPoolMembers leaves out the hosts without a machine that seem to belong to a pool.
// The cloud replaces those at any time, so a fixed address would come to reach another machine.
func dropPoolMembers(old *oldInventory, stacks []stack.Stack) {
	pools, listed := poolsOf(stacks)
	if len(pools) == 0 {
		return
	}
	isOfPool := map[string]bool{}
	for _, g := range old.groups {
		hasMember := slices.ContainsFunc(machinesOf(old.named(g.Hosts)), func(m *machine) bool { return m.Kind == mapping.FromPool })
		isOfPool[g.Name] = hasMember || slices.ContainsFunc(pools, func(pool string) bool { return resembles(pool, g.Name) })
	}
	old.dropped = lists.Filter(old.staticHosts(), func(h *oldHost) bool {
		inPoolsGroup := slices.ContainsFunc(old.groupsOf(h), func(group string) bool { return isOfPool[group] })
		return h.sameAs == nil && (inPoolsGroup || listed[h.was.Address])
	})
	old.hosts = lists.Without(old.hosts, old.dropped)
	for _, h := range old.dropped {
		delete(old.hostNamed, h.Name)
	}
}

// poolsOf returns the names of the states' pools, and the texts of the data sources that list their members.
func poolsOf(stacks []stack.Stack) (names []string, listed map[string]bool) {
	known := catalog.New()
	listed = map[string]bool{}
	isLister := map[string]bool{}
	for r := range resourcesOf(stacks) {
		if pool := known.Pool(r.Type); pool != nil && !r.Data {
			names = append(names, r.Name)
			for _, lister := range pool.Listers(r.Type) {
				isLister[lister] = true
			}
		}
	}
	for r := range resourcesOf(stacks) {
		if isLister[r.Type] {
			for text := range r.Texts() {
				listed[text] = true
			}
		}
	}
	return names, listed
}

func resourcesOf(stacks []stack.Stack) iter.Seq[*tfstate.Resource] {
	return func(yield func(*tfstate.Resource) bool) {
		for _, s := range stacks {
			for i := range s.State.Resources {
				if !yield(&s.State.Resources[i]) {
					return
				}
			}
		}
	}
}
