package catalog

func equinix() Provider {
	device := &Machine{
		Reinstall: Paths{"operating_system"},
		Name:      Paths{"hostname"}, Zone: Paths{"metro", "deployed_facility"}, Tags: Paths{"tags"},
		Addresses: Addresses{
			Public: Paths{"access_public_ipv4"}, Private: Paths{"access_private_ipv4"}, IP: Paths{"access_public_ipv6", "network.*.address"},
		},
		Stopped: Match{"state": {"inactive", "powering_off"}}, Windows: Match{"operating_system": {"windows*"}},
	}
	return Provider{
		Title:    "Equinix Metal and Packet",
		Machines: map[string]*Machine{"equinix_metal_device": device, "metal_device": device, "packet_device": device},
	}
}
