package route

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// addFilteredBastions looks among the hosts that "filter" left out, if a state has hosts and no bastion.
func (r *router) addFilteredBastions(found bastions, withoutFilter func() *draft.Draft) {
	lacksBastion := func(h host) bool { return h.Origin.Kind != mapping.FromConfig && found[h.Origin.Source] == nil }
	if !slices.ContainsFunc(r.hosts, lacksBastion) {
		return
	}
	unfiltered := withoutFilter()
	if unfiltered == nil {
		return
	}
	other := newRouter(unfiltered, unfiltered.Inventory(), r.options)
	other.aliasKeys()
	for source, b := range other.bastions(r.options.Bastion) {
		isState := slices.Contains(r.draft.Sources, source) // a static host is never filtered, and is found already
		if isState && found[source] == nil {
			b.isOutside = true
			found[source] = b
		}
	}
}

// listOutside tells other SSH clients of a bastion that is not a host.
func listOutside(inv *inventory.Inventory, b *bastion) {
	if b.isOutside && !b.isListed {
		b.isListed = true
		inv.Bastions = append(inv.Bastions, &inventory.Host{Name: b.name, Vars: b.vars})
	}
}
