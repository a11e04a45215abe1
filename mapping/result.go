package mapping

import "github.com/tf-inventory/tf-inventory/inventory"

// Result is an inventory and what its user should know about it.
type Result struct {
	Inventory *inventory.Inventory
	Warnings  []string
	// Unaddressed are the hosts that fall back on their names, although their types should have an address.
	Unaddressed []string

	Profiles     map[string]Profile       // by host; only a build with a trace has them
	GroupOrigins map[string][]GroupOrigin // by group; one that only the user named has none
}
