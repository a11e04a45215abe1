package catalog

func ionos() Provider {
	server := &Machine{
		Name: Paths{"name"}, Zone: Paths{"availability_zone"}, Tags: Paths{"label"},
		Addresses: Addresses{IP: Paths{"primary_ip", "nic.*.ips", "nic.*.ipv6_ips"}},
		Stopped:   Match{"vm_state": {"shutoff", "suspended"}},
		Windows:   Match{"volume.0.licence_type": {"windows*"}},
		Joins: []Join{{
			Types: []string{"ionoscloud_nic", "profitbricks_nic"}, Ours: byID, Theirs: Paths{"server_id"}, Addresses: Addresses{IP: Paths{"ips"}},
		}},
	}
	return Provider{
		Title: "IONOS and ProfitBricks",
		Machines: map[string]*Machine{
			"ionoscloud_server": server, "ionoscloud_cube_server": server, "ionoscloud_vcpu_server": server, "profitbricks_server": server,
			"ionoscloud_gpu_server": server,
		},
		Pools: map[string]*Pool{
			"ionoscloud_autoscaling_group": sized("target_replica_count", "min_replica_count"),
		},
		NodePools: []string{"ionoscloud_k8s_node_pool"},
	}
}
