package catalog

func hetzner() Provider {
	return Provider{
		Title: "Hetzner Cloud",
		Machines: map[string]*Machine{"hcloud_server": {
			Name: Paths{"name"}, Zone: Paths{"location", "datacenter"}, Tags: Paths{"labels"},
			Addresses: Addresses{Public: Paths{"ipv4_address"}, Private: Paths{"network.*.ip"}, IP: Paths{"ipv6_address"}},
			Stopped:   Match{"status": {"off", "stopping"}},
			Joins: []Join{
				through("hcloud_floating_ip_assignment", "server_id", "floating_ip_id", "hcloud_floating_ip", "ip_address").secondary(),
				attached("server_id", "ip_address", "hcloud_floating_ip").secondary(),
				{Types: []string{"hcloud_server_network"}, Ours: byID, Theirs: Paths{"server_id"}, Addresses: Addresses{Private: Paths{"ip"}}},
			},
		}},
	}
}
