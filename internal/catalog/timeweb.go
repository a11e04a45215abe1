package catalog

func timeweb() Provider {
	return Provider{
		Title: "Timeweb Cloud",
		Machines: map[string]*Machine{"twc_server": {
			Reinstall: Paths{"os_id", "image_id", "software_id"},
			Name:      Paths{"name"}, Zone: Paths{"availability_zone", "location"},
			Addresses: Addresses{Public: Paths{"main_ipv4"}, IP: Paths{"networks.*.ips.*.ip", "local_network.0.ip"}},
			Stopped:   Match{"status": {"off"}},
		}},
	}
}
