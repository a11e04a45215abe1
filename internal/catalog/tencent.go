package catalog

func tencent() Provider {
	return Provider{
		Title: "Tencent Cloud",
		Machines: map[string]*Machine{
			"tencentcloud_instance": {
				Reinstall: Paths{"image_id", "disable_security_service", "disable_monitor_service", "disable_automation_service", "keep_image_login"},
				Name:      Paths{"instance_name", "hostname"}, Zone: Paths{"availability_zone"}, Tags: Paths{"tags"},
				Addresses: Addresses{Public: Paths{"public_ip"}, Private: Paths{"private_ip"}, IP: Paths{"public_ipv6_addresses", "ipv6_addresses"}},
				Stopped:   Match{"instance_status": {"stopped", "stopping", "shutdown"}}, Windows: Match{"os_name": {"windows*"}},
				Joins: []Join{through("tencentcloud_eip_association", "instance_id", "eip_id", "tencentcloud_eip", "public_ip").replacing("public_ip")},
			},
			"tencentcloud_lighthouse_instance": {
				Reinstall: Paths{"blueprint_id"},
				Name:      Paths{"instance_name"}, Zone: Paths{"zone"},
				Addresses: Addresses{Public: Paths{"public_addresses"}, Private: Paths{"private_addresses"}},
				Secret:    Paths{"containers"},
			},
		},
		Pools: map[string]*Pool{
			"tencentcloud_instance_set":     sized("instance_count"),
			"tencentcloud_as_scaling_group": sized("instance_count", "desired_capacity", "min_size"),
		},
		NodePools: []string{"tencentcloud_kubernetes_node_pool", "tencentcloud_kubernetes_native_node_pool"},
	}
}
