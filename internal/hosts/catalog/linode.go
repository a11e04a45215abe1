package catalog

func linode() Provider {
	return Provider{
		Title: "Linode",
		Machines: map[string]*Machine{"linode_instance": {
			Name: Paths{"label"}, Zone: Paths{"region"}, Tags: Paths{"tags"},
			Addresses: Addresses{Private: Paths{"private_ip_address"}, IP: Paths{"ip_address", "ipv4", "ipv6"}},
			Stopped:   Match{"status": {"offline", "stopped", "shutting_down"}},
			Secret:    Paths{"stackscript_data", "disk.*.stackscript_data"},
			Joins: []Join{
				{Types: []string{"linode_instance_ip"}, Ours: byID, Theirs: Paths{"linode_id"}, Addresses: Addresses{IP: Paths{"address"}}},
			},
		}},
		Pools: []string{"linode_lke_cluster", "linode_lke_node_pool"},
	}
}
