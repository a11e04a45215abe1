package catalog

func ibm() Provider {
	vpc := &Machine{
		Name: Paths{"name"}, Zone: Paths{"zone"}, Tags: Paths{"tags"},
		Addresses: Addresses{Private: Paths{
			"primary_network_interface.0.primary_ip.0.address", "primary_network_interface.0.primary_ipv4_address",
			"primary_network_attachment.0.primary_ip.0.address", "primary_network_attachment.0.virtual_network_interface.0.primary_ip.0.address",
		}},
		Stopped: Match{"status": {"stopped", "stopping"}},
		Joins: []Join{
			{
				Types: []string{"ibm_is_floating_ip"}, Theirs: Paths{"target"},
				Ours:      Paths{"primary_network_interface.0.id", "primary_network_attachment.0.virtual_network_interface.0.id"},
				Addresses: Addresses{Public: Paths{"address"}},
			},
			attached("instance", "address", "ibm_is_instance_network_interface_floating_ip"),
		},
	}
	vpcMetal := *vpc
	vpcMetal.Reinstall = Paths{"image"}
	classic := func(public, private string) *Machine {
		return &Machine{
			Name: Paths{"hostname", "name"}, Zone: Paths{"datacenter"}, Tags: Paths{"tags"},
			Addresses: Addresses{Public: Paths{public}, Private: Paths{private}, IP: Paths{"ipv6_address"}},
			Windows:   Match{"os_reference_code": {"win*"}},
			Secret:    Paths{"user_metadata"},
		}
	}
	guest, metal := classic("ipv4_address", "ipv4_address_private"), classic("public_ipv4_address", "private_ipv4_address")
	return Provider{
		Title: "IBM Cloud and SoftLayer",
		Machines: map[string]*Machine{
			"ibm_is_instance": vpc, "ibm_is_bare_metal_server": &vpcMetal,
			"ibm_pi_instance": {
				Name: Paths{"pi_instance_name"}, Tags: Paths{"pi_user_tags"},
				Addresses: Addresses{Public: Paths{"pi_network.*.external_ip"}, Private: Paths{"pi_network.*.ip_address"}},
				Stopped:   Match{"status": {"shutoff"}},
			},
			"ibm_compute_vm_instance": guest, "softlayer_virtual_guest": guest,
			"ibm_compute_bare_metal": metal, "softlayer_bare_metal": metal,
		},
		Pools: map[string]*Pool{
			"ibm_is_instance_group": {
				Size: Paths{"instances", "instance_count"}, Member: vpc,
				Rolls: []Roll{{
					In: Join{Types: []string{"ibm_is_instances"}, Ours: Paths{"id", "name"}, Theirs: Paths{"instance_group", "instance_group_name"}},
					At: "instances.*",
				}},
			},
			"ibm_compute_autoscale_group": sized("minimum_member_count"),
		},
		NodePools: []string{"ibm_container_vpc_worker_pool", "ibm_container_worker_pool"},
	}
}
