package catalog

import "github.com/tf-inventory/tf-inventory/tfstate"

// Starting a machine is a resource of its own, which the machine's status does not follow.
var (
	oVirtStarts    = Join{Types: []string{"ovirt_vm_start"}, Ours: byID, Theirs: Paths{"vm_id"}}
	oVirtAddresses = Join{Types: []string{"ovirt_wait_for_ip"}, Ours: byID, Theirs: Paths{"vm_id"}}
)

func oVirt() Provider {
	return Provider{
		Title: "oVirt",
		Machines: map[string]*Machine{"ovirt_vm": {
			Name:    Paths{"name"},
			Static:  Paths{"initialization_nic.0.ipv4.0.address"},
			Spare:   Paths{"initialization_nic.0.ipv6.0.address"},
			Boot:    places(own("initialization_custom_script")),
			Stopped: Match{"status": {"down", "suspended", "paused"}}, Windows: Match{"os_type": {"windows*"}},
			Secret: Paths{"initialization_custom_script"},
			Adjust: oVirtGuest,
			Uses:   map[string]Paths{"ovirt_vm_start": {"vm_id", "status"}, "ovirt_wait_for_ip": {"vm_id", "interfaces"}},
		}},
	}
}

func oVirtGuest(x *Index, _ *Machine, r *tfstate.Resource, f *Facts) error {
	for _, start := range x.matches(&oVirtStarts, r) {
		f.Stopped = start.Get("status").Text() == "down"
	}
	for _, report := range x.matches(&oVirtAddresses, r) {
		var adapters []adapter
		for _, nic := range report.Get("interfaces").All() {
			addresses := appendTexts(appendTexts(nil, nic.Get("ipv4_addresses")), nic.Get("ipv6_addresses"))
			adapters = append(adapters, adapter{name: nic.Get("name").Text(), addresses: addresses})
		}
		f.addAdapters(adapters, nil, report.Type)
	}
	return nil
}
