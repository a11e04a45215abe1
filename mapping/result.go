package mapping

import "github.com/tf-inventory/tf-inventory/inventory"

// Result is an inventory and what its user should know about it.
type Result struct {
	Inventory *inventory.Inventory
	Warnings  []string
	// Unaddressed are the hosts that fall back on their names, although their types should have an address.
	Unaddressed []string
	Profiles    map[string]Profile // by host; only a build with a trace has them
}

// A Profile is what the states say of a host, whatever the rules make of it.
type Profile struct {
	// These three together tell it from every other host, under any rules.
	Source  string
	Subject string // a Terraform address, or output.NAME
	Entry   string // what that output calls it

	IsMachine bool      // it is a resource that is a machine, or a member of a pool
	Name      string    // a machine's own, or ""
	NameFrom  string    // the path of the attribute that has it
	Addresses []Address // best first within each kind
	Forwarded Address   // the router's that leads to its SSH port; zero if there is none
}

// An Address is one of those that a host has.
type Address struct {
	Text string
	Kind string // public, private, ipv6, dns or forwarded
	From string // the attribute or resource that gave it
	Port int64  // of a forwarded one; zero under a static NAT
}
