package catalog

func oci() Provider {
	public := Addresses{Public: Paths{"ip_address"}}
	reserved := []Join{{Types: []string{"oci_core_public_ip"}, Ours: Paths{"id", "private_ips.*.id"}, Theirs: Paths{"private_ip_id"}, Addresses: public}}
	return Provider{
		Title: "Oracle Cloud",
		Machines: map[string]*Machine{"oci_core_instance": {
			Name: Paths{"display_name"}, Zone: Paths{"availability_domain", "region"}, Tags: Paths{"freeform_tags"},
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
		}},
		Pools: []string{"oci_core_instance_pool", "oci_containerengine_node_pool"},
	}
}
