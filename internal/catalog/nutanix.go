package catalog

func nutanix() Provider {
	clone := new(nutanixV2(""))
	clone.Joins = []Join{{ // a clone does not refresh its interfaces
		Types: []string{"nutanix_virtual_machine_v2"}, Ours: Paths{"ext_id"}, Theirs: Paths{"ext_id"},
		Addresses: Addresses{IP: clone.Reported}, Secondary: true,
	}}
	current := nutanixV2("")
	return Provider{
		Title: "Nutanix",
		Machines: map[string]*Machine{
			"nutanix_virtual_machine": {
				Name: Paths{"name"}, Zone: Paths{"cluster_name"}, Tags: Paths{"categories"},
				Addresses: Addresses{Public: Paths{"nic_list_status.*.floating_ip"}},
				Static:    Paths{"nic_list.0.ip_endpoint_list.0.ip"},
				Reported:  Paths{"nic_list_status.*.ip_endpoint_list.*.ip"}, Spare: Paths{"nic_list.*.ip_endpoint_list.*.ip"},
				Boot:    places(own("guest_customization_cloud_init_user_data")),
				Stopped: Match{"power_state": {"off"}}, Windows: Match{"guest_os_id": {"win*"}},
				Secret: Paths{"guest_customization_sysprep", "guest_customization_sysprep_custom_key_values"},
			},
			"nutanix_virtual_machine_v2": &current,
			"nutanix_vm_clone_v2":        clone,
			"nutanix_ova_vm_deploy_v2":   new(nutanixV2("override_vm_config.0.")),
		},
		Pools:     map[string]*Pool{"nutanix_deploy_templates_v2": sized("number_of_vms")},
		NodePools: []string{"nutanix_karbon_cluster_worker_nodepool"},
	}
}

// nutanixV2 describes a type whose machine stands below a prefix.
// Later releases keep network_info under nic_network_info, so both depths are read.
func nutanixV2(at string) Machine {
	const configured, learned = "ipv4_config.0.ip_address.0.value", "ipv4_info.0.learned_ip_addresses.*.value"
	return Machine{
		Name:     Paths{at + "name"},
		Static:   Paths{at + "nics.0.network_info.0." + configured, at + "nics.0.nic_network_info.0.*.0." + configured},
		Reported: Paths{at + "nics.*.network_info.0." + learned, at + "nics.*.nic_network_info.0.*.0." + learned},
		Boot:     places(own(at + "guest_customization.0.config.0.cloud_init.0.cloud_init_script.0.user_data.0.value")),
		Stopped:  Match{at + "power_state": {"off"}},
		Secret:   Paths{at + "guest_customization"},
	}
}
