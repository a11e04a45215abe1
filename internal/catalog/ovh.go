package catalog

func ovh() Provider {
	return Provider{
		Title: "OVHcloud",
		Machines: map[string]*Machine{
			"ovh_vps": {
				Reinstall: Paths{"image_id"},
				Name:      Paths{"display_name", "name"}, ID: Paths{"service_name", "id"}, Zone: Paths{"zone"},
				Stopped: Match{"state": {"stopped", "stopping"}},
				// Only the data source has addresses. The service's name is one in DNS.
				Addresses: Addresses{DNS: Paths{"service_name"}},
				Joins: []Join{{
					Types: []string{"ovh_vps"}, Ours: Paths{"service_name"}, Theirs: Paths{"service_name"}, Addresses: Addresses{IP: Paths{"ips"}},
				}},
			},
			"ovh_dedicated_server": {
				Reinstall: Paths{"os"},
				Name:      Paths{"display_name", "name"}, ID: Paths{"service_name", "id"}, Zone: Paths{"availability_zone"},
				Addresses: Addresses{Public: Paths{"ip"}},
				Stopped:   Match{"power_state": {"poweroff"}}, Secret: Paths{"customizations"},
			},
			"ovh_cloud_project_instance": {
				Name: Paths{"name"}, Zone: Paths{"availability_zone", "region"},
				Addresses: Addresses{IP: Paths{"addresses.*.ip"}},
				Stopped:   Match{"status": {"shutoff", "shelved*"}},
			},
			"ovh_cloud_instance": {
				Reinstall: Paths{"image_id"},
				Name:      Paths{"name"}, Zone: Paths{"availability_zone", "region"},
				Addresses: Addresses{IP: Paths{"current_state.networks.*.addresses.*.ip"}},
				Stopped:   Match{"power_state": {"shutoff", "shelved"}},
			},
		},
		NodePools: []string{"ovh_cloud_project_kube_nodepool"},
	}
}
