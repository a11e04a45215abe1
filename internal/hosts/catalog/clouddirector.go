package catalog

func cloudDirector() Provider {
	vm := &Machine{
		Name: Paths{"name"}, Zone: Paths{"vdc"}, Tags: Paths{"metadata", "metadata_entry"},
		Addresses: Addresses{IP: Paths{"network.*.ip"}},
		Stopped:   Match{"status_text": {"powered_off", "suspended"}, "power_on": {"false"}},
		Windows:   Match{"os_type": {"win*"}},
		Secret:    Paths{"guest_properties", "extra_config", "set_extra_config", "customization.*.initscript"},
	}
	return Provider{Title: "VMware Cloud Director", Machines: map[string]*Machine{"vcd_vapp_vm": vm, "vcd_vm": vm}}
}
