package catalog

func alibaba() Provider {
	elastic := through("alicloud_eip_association", "instance_id", "allocation_id", "alicloud_eip_address", "ip_address")
	elastic.Then[0].Types = append(elastic.Then[0].Types, "alicloud_eip")
	stopped := Match{"status": {"stopped", "stopping"}}
	return Provider{
		Title: "Alibaba Cloud",
		Machines: map[string]*Machine{
			"alicloud_instance": {
				Reinstall: Paths{"image_id"},
				Name:      Paths{"instance_name", "host_name"}, Zone: Paths{"availability_zone"}, Tags: Paths{"tags"},
				Addresses: Addresses{Public: Paths{"public_ip"}, Private: Paths{"private_ip", "primary_ip_address"}, IP: Paths{"ipv6_addresses"}},
				Stopped:   stopped, Windows: Match{"os_type": {"windows"}},
				Joins: []Join{elastic},
			},
			"alicloud_ens_instance": {
				Name: Paths{"instance_name", "host_name"}, Zone: Paths{"ens_region_id"}, Tags: Paths{"tags"},
				Addresses: Addresses{Private: Paths{"private_ip_address"}}, Stopped: stopped,
			},
			"alicloud_simple_application_server_instance": {Name: Paths{"instance_name"}, Reinstall: Paths{"image_id"}, Stopped: stopped},
		},
		Pools: map[string]*Pool{
			"alicloud_ess_scaling_group":       sized("desired_capacity", "min_size"),
			"alicloud_ecs_instance_set":        sized("amount"),
			"alicloud_auto_provisioning_group": sized("total_target_capacity"),
		},
		NodePools: []string{"alicloud_cs_kubernetes_node_pool", "alicloud_cs_managed_kubernetes"},
	}
}
