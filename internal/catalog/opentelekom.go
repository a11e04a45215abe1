package catalog

func openTelekom() Provider {
	server := nova("opentelekomcloud", "_v2")
	elastic := func(ports string) Join {
		return Join{
			Types: []string{"opentelekomcloud_vpc_eip_v1", "opentelekomcloud_networking_floatingip_associate_v2"},
			Ours:  Paths{ports}, Theirs: Paths{"publicip.0.port_id", "port_id"},
			Addresses: Addresses{Public: Paths{"publicip.0.ip_address", "floating_ip"}},
		}
	}
	server.Joins = append(server.Joins, elastic("network.*.port"))
	return Provider{
		Title: "Open Telekom Cloud",
		Machines: map[string]*Machine{
			"opentelekomcloud_compute_instance_v2":   server,
			"opentelekomcloud_compute_bms_server_v2": server,
			"opentelekomcloud_ecs_instance_v1": {
				Name: Paths{"name"}, Zone: Paths{"availability_zone"}, Tags: Paths{"tags"},
				Addresses: Addresses{Private: Paths{"nics.*.ip_address"}},
				Joins: []Join{
					attached("instance_id", "floating_ip", "opentelekomcloud_compute_floatingip_associate_v2"), elastic("nics.*.port_id"),
				},
			},
		},
		Pools: map[string]*Pool{
			"opentelekomcloud_as_group_v1": listingIDs("instances.*", "opentelekomcloud_compute_instance_v2", server, "desire_instance_number", "current_instance_number"),
		},
		NodePools: []string{"opentelekomcloud_cce_node_pool_v3"},
	}
}
