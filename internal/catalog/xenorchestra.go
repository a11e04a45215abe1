package catalog

func xenOrchestra() Provider {
	return Provider{
		Title: "Xen Orchestra",
		Machines: map[string]*Machine{"xenorchestra_vm": {
			Name: Paths{"name_label"}, Tags: Paths{"tags"},
			Reported: Paths{"network.*.ipv4_addresses", "ipv4_addresses", "network.*.ipv6_addresses", "ipv6_addresses"},
			Stopped:  Match{"power_state": {"halted", "paused", "suspended"}},
			Boot:     places(own("cloud_network_config", "cloud_config")),
			Secret:   Paths{"cloud_network_config", "xenstore"},
		}},
	}
}
