package catalog

func esxi() Provider {
	return Provider{
		Title: "VMware ESXi",
		Machines: map[string]*Machine{"esxi_guest": {
			Name: Paths{"guest_name"}, InstanceUID: Paths{"network_interfaces.0.mac_address"},
			Reported: Paths{"ip_address"},
			Stopped:  Match{"power": {"off", "suspended"}}, Windows: Match{"guestos": {"win*"}},
			Boot:   places(own(guestInfo("guestinfo.")...)),
			Secret: Paths{"guestinfo", "ovf_properties"},
		}},
	}
}
