package catalog

func huawei() Provider {
	byPort := func(ports string) Join {
		return Join{
			Types: []string{"huaweicloud_vpc_eip_associate"}, Ours: Paths{ports}, Theirs: Paths{"port_id"},
			Addresses: Addresses{Public: Paths{"public_ip"}},
		}
	}
	instance := &Machine{
		Reinstall: Paths{"image_id", "image_name"},
		Name:      Paths{"name"}, Zone: Paths{"availability_zone", "region"}, Tags: Paths{"tags"},
		Addresses: Addresses{
			Public: Paths{"public_ip"}, Private: Paths{"access_ip_v4", "network.*.fixed_ip_v4"},
			IP: Paths{"access_ip_v6", "network.*.fixed_ip_v6"},
		},
		Stopped: Match{"status": {"shutoff"}}, Windows: Match{"image_name": {"windows*"}},
		Joins: []Join{attached("instance_id", "public_ip", "huaweicloud_compute_eip_associate"), byPort("network.*.port")},
	}
	return Provider{
		Title: "Huawei Cloud",
		Machines: map[string]*Machine{
			"huaweicloud_compute_instance": instance,
			"huaweicloud_iec_server":       {Name: Paths{"name"}, Addresses: Addresses{Public: Paths{"public_ip"}, Private: Paths{"nics.*.address"}}, Stopped: Match{"status": {"shutoff"}}},
			"huaweicloud_bms_instance": {
				Reinstall: Paths{"image_id"},
				Name:      Paths{"name"}, Zone: Paths{"availability_zone", "region"}, Tags: Paths{"tags"},
				Addresses: Addresses{Public: Paths{"public_ip"}, Private: Paths{"nics.*.ip_address"}},
				Stopped:   Match{"status": {"shutoff"}}, Windows: Match{"image_name": {"windows*"}},
				Joins: []Join{byPort("nics.*.port_id")},
			},
		},
		Pools: map[string]*Pool{
			"huaweicloud_as_group": listingIDs("instances.*", "huaweicloud_compute_instance", instance, "desire_instance_number", "current_instance_number"),
		},
		NodePools: []string{"huaweicloud_cce_node_pool"},
	}
}
