package catalog

func cloudscale() Provider {
	return Provider{
		Title: "cloudscale.ch",
		Machines: map[string]*Machine{"cloudscale_server": {
			Name: Paths{"name"}, Zone: Paths{"zone_slug"}, Tags: Paths{"tags"},
			Addresses: Addresses{Public: Paths{"public_ipv4_address"}, Private: Paths{"private_ipv4_address"}, IP: Paths{"public_ipv6_address"}},
			Stopped:   Match{"status": {"stopped"}},
		}},
	}
}
