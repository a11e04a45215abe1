package catalog

func scaleway() Provider {
	stopped := Match{"state": {"stopped*", "standby"}}
	return Provider{
		Title: "Scaleway",
		Machines: map[string]*Machine{
			"scaleway_instance_server": {
				Name: Paths{"name"}, Zone: Paths{"zone"}, Tags: Paths{"tags"},
				Addresses: Addresses{
					Public: Paths{"public_ip", "public_ips.*.address"}, Private: Paths{"private_ip", "private_ips.*.address"}, IP: Paths{"ipv6_address"},
				},
				Stopped: stopped,
				Joins: []Join{
					{
						Types: []string{"scaleway_instance_ip"}, Ours: Paths{"ip_id", "ip_ids"}, Theirs: byID,
						Addresses: Addresses{Public: Paths{"address"}}, OnlyIPv4: true,
					},
					{
						Types: []string{"scaleway_instance_private_nic"}, Ours: byID, Theirs: Paths{"server_id"},
						Addresses: Addresses{Private: Paths{"private_ips.*.address"}},
					},
				},
			},
			"scaleway_server": {
				Name: Paths{"name"}, Tags: Paths{"tags"},
				Addresses: Addresses{Public: Paths{"public_ip"}, Private: Paths{"private_ip"}, IP: Paths{"public_ipv6"}},
				Stopped:   stopped,
				Joins:     []Join{attached("server", "ip", "scaleway_ip")},
			},
			"scaleway_baremetal_server": {
				Reinstall: Paths{"os"},
				Name:      Paths{"name", "hostname"}, Zone: Paths{"zone"}, Login: Paths{"user"}, Tags: Paths{"tags"},
				Addresses: Addresses{Public: Paths{"ips.*.address"}, Private: Paths{"private_ips.*.address"}},
				Windows:   Match{"os_name": {"windows*"}},
				Joins:     []Join{attached("server_id", "ip_address", "scaleway_flexible_ip").secondary()},
			},
			"scaleway_apple_silicon_server": {
				Name: Paths{"name"}, Zone: Paths{"zone"},
				Addresses: Addresses{Public: Paths{"ip"}, Private: Paths{"private_ips.*.address"}},
			},
		},
		Pools: map[string]*Pool{
			"scaleway_autoscaling_instance_group": sized("capacity.0.min_replicas"),
		},
		NodePools: []string{"scaleway_k8s_pool"},
	}
}
