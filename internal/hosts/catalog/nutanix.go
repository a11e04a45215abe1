package catalog

func nutanix() Provider {
	off := Match{"power_state": {"off"}}
	return Provider{
		Title: "Nutanix",
		Machines: map[string]*Machine{
			"nutanix_virtual_machine": {
				Name: Paths{"name"}, Zone: Paths{"cluster_name"}, Tags: Paths{"categories"},
				Addresses: Addresses{Public: Paths{"nic_list_status.*.floating_ip"}},
				Static:    Paths{"nic_list.0.ip_endpoint_list.0.ip"},
				Reported:  Paths{"nic_list_status.*.ip_endpoint_list.*.ip"}, Spare: Paths{"nic_list.*.ip_endpoint_list.*.ip"},
				Stopped: off, Windows: Match{"guest_os_id": {"win*"}},
				Secret: Paths{"guest_customization_sysprep", "guest_customization_sysprep_custom_key_values"},
			},
			"nutanix_virtual_machine_v2": {
				Name: Paths{"name"},
				// Later releases keep network_info under nic_network_info, so both depths are read.
				Static: Paths{"nics.0.network_info.0.ipv4_config.0.ip_address.0.value", "nics.0.nic_network_info.0.*.0.ipv4_config.0.ip_address.0.value"},
				Reported: Paths{
					"nics.*.network_info.0.ipv4_info.0.learned_ip_addresses.*.value",
					"nics.*.nic_network_info.0.*.0.ipv4_info.0.learned_ip_addresses.*.value",
				},
				Stopped: off, Secret: Paths{"guest_customization"},
			},
		},
	}
}
