package catalog

func exoscale() Provider {
	stopped := Match{"state": {"stopped", "stopping"}}
	return Provider{
		Title: "Exoscale",
		Machines: map[string]*Machine{
			"exoscale_compute_instance": {
				Name: Paths{"name"}, Zone: Paths{"zone"}, Tags: Paths{"labels"},
				Addresses: Addresses{Public: Paths{"public_ip_address"}, Private: Paths{"network_interface.*.ip_address"}, IP: Paths{"ipv6_address"}},
				Stopped:   stopped,
				// One elastic IP may balance several instances, and then reaches none for sure.
				Joins: []Join{{
					Types: []string{"exoscale_elastic_ip"}, Ours: Paths{"elastic_ip_ids"}, Theirs: byID, Unique: true, Secondary: true,
					Addresses: Addresses{Public: Paths{"ip_address"}},
				}},
			},
			"exoscale_compute": {
				Name: Paths{"display_name", "name", "hostname"}, Zone: Paths{"zone"}, Login: Paths{"username"}, Tags: Paths{"tags"},
				Addresses: Addresses{Public: Paths{"ip_address"}, IP: Paths{"ip6_address"}},
				Stopped:   stopped, Windows: Match{"template": {"windows*"}},
			},
		},
		Pools: map[string]*Pool{
			"exoscale_instance_pool": {
				Size: Paths{"size"}, FixedSize: Paths{"size"}, Rolls: []Roll{{At: "instances.*"}}, HandsOn: map[string]string{"zone": "zone", "labels": "labels"},
				Member: &Machine{
					Name: Paths{"name"}, Zone: Paths{"zone"}, Tags: Paths{"labels"},
					Addresses: Addresses{Public: Paths{"public_ip_address"}, IP: Paths{"ipv6_address"}},
				},
			},
		},
		NodePools: []string{"exoscale_sks_nodepool"},
	}
}
