package naming

import (
	"cmp"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
)

// makeNameUnresolvable keeps a machine that is reached by a name such as localhost or 101 from reaching another one.
func makeNameUnresolvable(d *draft.Draft, h *draft.Host) {
	isReachedByName := h.AddressKind == address.Name || !h.HasAddress()
	if !h.IsMachine() || !isReachedByName || h.Writes("ansible_host") {
		return
	}
	name := cmp.Or(h.Derived.Text("ansible_host"), h.Name)
	_, hasOtherConnection := h.Var("ansible_connection")
	if !hasOtherConnection && address.ReachesElsewhere(name) {
		d.Derive(h, "ansible_host", name+".invalid", "its name, which as an address would be another machine")
	}
}
