package catalog

func stackit() Provider {
	nic := Paths{"network_interface_id"}
	interfaces := func(ours Paths) []Join {
		return []Join{
			{Types: []string{"stackit_public_ip", "stackit_public_ip_associate"}, Ours: ours, Theirs: nic, Addresses: Addresses{Public: Paths{"ip"}}},
			{Types: []string{"stackit_network_interface"}, Ours: ours, Theirs: nic, Addresses: Addresses{Private: Paths{"ipv4"}}},
		}
	}
	attachments := Join{
		Types: []string{"stackit_server_network_interface_attach"}, Ours: Paths{"server_id"}, Theirs: Paths{"server_id"}, Then: interfaces(nic),
	}
	return Provider{
		Title: "STACKIT",
		Machines: map[string]*Machine{"stackit_server": {
			Name: Paths{"name"}, ID: Paths{"server_id"}, Zone: Paths{"availability_zone"}, Tags: Paths{"labels"},
			Stopped: Match{"desired_status": {"inactive", "deallocated"}},
			Joins:   append(interfaces(Paths{"network_interfaces"}), attachments),
		}},
	}
}
