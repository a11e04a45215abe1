package catalog

func naver() Provider {
	server := &Machine{
		Name: Paths{"name"}, Zone: Paths{"zone"},
		Addresses: Addresses{Public: Paths{"public_ip"}, Private: Paths{"private_ip", "network_interface.*.private_ip"}},
		Windows:   Match{"platform_type": {"wnd*"}},
		Joins:     []Join{attached("server_instance_no", "public_ip", "ncloud_public_ip")},
		Forwards: []Forward{{
			Rules: Join{Types: []string{"ncloud_port_forwarding_rule"}, Ours: byID, Theirs: Paths{"server_instance_no"}},
			Port:  "port_forwarding_internal_port", PublicPort: "port_forwarding_external_port", Public: own("port_forwarding_public_ip"),
		}},
	}
	return Provider{
		Title:    "Naver Cloud",
		Machines: map[string]*Machine{"ncloud_server": server},
		Pools: map[string]*Pool{
			"ncloud_auto_scaling_group": listingIDs("server_instance_no_list.*", "ncloud_server", server, "desired_capacity", "min_size"),
		},
		NodePools: []string{"ncloud_nks_node_pool"},
	}
}
