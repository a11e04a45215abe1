package catalog

import "github.com/tf-inventory/tf-inventory/tfstate"

func cloudDirector() Provider {
	vm := &Machine{
		Name: Paths{"name"}, Zone: Paths{"vdc"}, Tags: Paths{"metadata", "metadata_entry"},
		Addresses:    Addresses{IP: Paths{"network.*.ip"}},
		Stopped:      Match{"status_text": {"powered_off", "suspended"}},
		LooksStopped: isWishedOff, Reads: Paths{"power_on", "status_text"},
		Windows: Match{"os_type": {"win*"}},
		Boot:    places(own(append(guestInfo(`guest_properties.guestinfo\.`), "guest_properties.user-data")...)),
		Secret:  Paths{"guest_properties", "extra_config", "set_extra_config", "customization.*.initscript"},
	}
	return Provider{Title: "VMware Cloud Director", Machines: map[string]*Machine{"vcd_vapp_vm": vm, "vcd_vm": vm}}
}

// isWishedOff goes by power_on, which is never refreshed, where the provider is too old to record the status.
func isWishedOff(r *tfstate.Resource, _ *Facts) bool {
	return r.Get("status_text").Text() == "" && r.Get("power_on").Text() == "false"
}
