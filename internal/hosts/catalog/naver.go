package catalog

func naver() Provider {
	return Provider{
		Title: "Naver Cloud",
		Machines: map[string]*Machine{"ncloud_server": {
			Name: Paths{"name"}, Zone: Paths{"zone"},
			Addresses: Addresses{Public: Paths{"public_ip"}, Private: Paths{"private_ip", "network_interface.*.private_ip"}},
			Windows:   Match{"platform_type": {"wnd*"}},
			Joins:     []Join{attached("server_instance_no", "public_ip", "ncloud_public_ip")},
		}},
		Pools: []string{"ncloud_auto_scaling_group", "ncloud_nks_node_pool"},
	}
}
