package catalog

func oci() Provider {
	public := Addresses{Public: Paths{"ip_address"}}
	reserved := []Join{{Types: []string{"oci_core_public_ip"}, Ours: Paths{"id", "private_ips.*.id"}, Theirs: Paths{"private_ip_id"}, Addresses: public}}
	instance := &Machine{
		Reinstall: Paths{"source_details.0.source_id"},
		Name:      Paths{"display_name"}, Zone: Paths{"availability_domain", "region"}, Tags: Paths{"freeform_tags"},
		Addresses: Addresses{
			Public: Paths{"public_ip"}, Private: Paths{"private_ip", "create_vnic_details.0.private_ip"},
			IP: Paths{"create_vnic_details.0.ipv6address_ipv6subnet_cidr_pair_details.*.ipv6address"},
		},
		Stopped: Match{"state": {"stopped", "stopping"}}, Terminated: Match{"state": {"terminated", "terminating"}},
		Secret: Paths{"metadata", "extended_metadata", "ipxe_script"},
		Joins: []Join{{
			Types: []string{"oci_core_private_ips", "oci_core_private_ip"}, Ours: Paths{"private_ip"},
			Theirs: Paths{"private_ips.0.ip_address", "ip_address"}, Unique: true, Then: reserved,
		}},
	}
	return Provider{
		Title:    "Oracle Cloud",
		Machines: map[string]*Machine{"oci_core_instance": instance},
		Pools: map[string]*Pool{
			"oci_core_instance_pool": {
				Size: Paths{"actual_size", "size"}, Member: instance,
				Rolls: []Roll{{
					In: Join{Types: []string{"oci_core_instance_pool_instances"}, Ours: byID, Theirs: Paths{"instance_pool_id"}},
					At: "instances.*",
				}},
				Details: Join{Types: []string{"oci_core_instance"}, Ours: byID, Theirs: byID},
			},
			"oci_core_cluster_network": sized("instance_pools.*.size"),
		},
		NodePools: []string{"oci_containerengine_node_pool"},
	}
}
