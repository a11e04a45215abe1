package catalog

func openStack() Provider {
	instance := nova("openstack", "_v2")
	instance.Reinstall = Paths{"image_id", "image_name", "personality"}
	instance.Joins = append(instance.Joins, attached("instance_id", "address", "openstack_compute_floatingip_v2"))
	rules := Join{Types: []string{"openstack_networking_portforwarding_v2"}, Ours: Paths{"network.*.port"}, Theirs: Paths{"internal_port_id"}}
	onPort := rules
	onPort.Ours = byID
	for _, way := range []Join{rules, {Types: []string{"openstack_networking_port_v2"}, Ours: byID, Theirs: Paths{"device_id"}, Then: []Join{onPort}}} {
		instance.Forwards = append(instance.Forwards, Forward{
			Rules: way, Protocol: "protocol", Port: "internal_port", PublicPort: "external_port",
			Public: joined(Paths{"floatingip_id"}, "openstack_networking_floatingip_v2", byID, "address"),
		})
	}
	return Provider{
		Title:     "OpenStack",
		Machines:  map[string]*Machine{"openstack_compute_instance_v2": instance},
		NodePools: []string{"openstack_containerinfra_cluster_v1", "openstack_containerinfra_nodegroup_v1"},
	}
}

// nova describes an OpenStack server, under type names that start with provider and end in version.
func nova(provider, version string) *Machine {
	floating := []string{provider + "_networking_floatingip_associate" + version, provider + "_networking_floatingip" + version}
	// A floating IP is public whatever its range.
	held := Addresses{Public: Paths{"floating_ip", "address"}}
	return &Machine{
		Name: Paths{"name"}, Zone: Paths{"availability_zone", "region"}, Login: Paths{"metadata.ssh_user"}, Tags: Paths{"tags", "metadata"},
		Addresses: Addresses{
			Public: Paths{"floating_ip", "network.*.floating_ip"},
			IP:     Paths{"access_ip_v4", "network.*.fixed_ip_v4", "access_ip_v6", "network.*.fixed_ip_v6"},
		},
		Stopped: Match{"power_state": {"shutoff", "shelved_offloaded", "paused", "suspended"}},
		Windows: Match{"image_name": {"windows*"}},
		Secret:  Paths{"personality"},
		Joins: []Join{
			attached("instance_id", "floating_ip", provider+"_compute_floatingip_associate"+version).boundTo("fixed_ip"),
			{Types: floating, Ours: Paths{"network.*.port"}, Theirs: Paths{"port_id"}, Addresses: held, BoundTo: "fixed_ip"},
			{
				Types: []string{provider + "_networking_port" + version}, Ours: byID, Theirs: Paths{"device_id"},
				Then: []Join{{Types: floating, Ours: byID, Theirs: Paths{"port_id"}, Addresses: held}},
			},
			{
				Types: []string{provider + "_networking_port" + version}, Ours: Paths{"network.*.port"}, Theirs: byID,
				Addresses: Addresses{IP: Paths{"all_fixed_ips"}}, OtherInterface: true, // the server lacks them if its creation was interrupted
			},
			// Two networks may use one range, so this is the last resort, and only if it is unambiguous.
			{Types: floating, Ours: Paths{"network.*.fixed_ip_v4"}, Theirs: Paths{"fixed_ip"}, Addresses: held, Unique: true},
		},
	}
}
