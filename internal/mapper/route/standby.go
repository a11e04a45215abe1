package route

import (
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// Standby holds the bastions of the inventory as it is without its filter.
// One that the filter leaves out is still the way in.
type Standby struct{ bastions bastions }

// FindStandby takes a settled draft that was made without the filter.
func FindStandby(unfiltered *draft.Draft, o *options.Options) Standby {
	r := newRouter(unfiltered, unfiltered.Inventory(), o)
	r.aliasKeys(o)
	return Standby{r.bastions(o.Bastion)}
}

// fillIn adds to found the bastions that the filter left out.
func (s Standby) fillIn(found bastions) {
	for source, b := range s.bastions {
		if found[source] == nil {
			b.isOutside = true
			found[source] = b
		}
	}
}

// listOutside tells other SSH clients of a bastion that is no host.
func listOutside(inv *inventory.Inventory, b *bastion) {
	if b.isOutside && !b.isListed {
		b.isListed = true
		inv.Bastions = append(inv.Bastions, &inventory.Host{Name: b.name, Vars: b.vars})
	}
}
