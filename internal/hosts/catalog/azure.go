package catalog

func azure() Provider {
	nics := func(ids ...string) []Join {
		return []Join{{
			Types: []string{"azurerm_network_interface"}, Ours: append(ids, "network_interface_ids"), Theirs: byID,
			Addresses: Addresses{Private: Paths{"private_ip_address", "ip_configuration.*.private_ip_address"}},
			// A dynamic address is empty until a refresh, so its data source is joined too.
			Then: []Join{{
				Types: []string{"azurerm_public_ip"}, Ours: Paths{"ip_configuration.*.public_ip_address_id"}, Theirs: byID,
				Addresses: Addresses{Public: Paths{"ip_address"}, DNS: Paths{"fqdn"}},
			}},
		}}
	}
	modern := func(windows Match, secret ...string) *Machine {
		return &Machine{
			Name: Paths{"name"}, Birth: Paths{"virtual_machine_id"}, Zone: Paths{"location"}, Login: Paths{"admin_username"}, Tags: Paths{"tags"},
			Addresses: Addresses{
				Public: Paths{"public_ip_address", "public_ip_addresses"}, Private: Paths{"private_ip_address", "private_ip_addresses"},
			},
			Windows: windows, Secret: secret, Joins: nics(),
		}
	}
	return Provider{
		Title: "Azure",
		Machines: map[string]*Machine{
			"azurerm_linux_virtual_machine":   modern(nil),
			"azurerm_windows_virtual_machine": modern(Match{"name": {"*"}}, "additional_unattend_content"),
			"azurerm_virtual_machine": {
				Name: Paths{"name"}, Zone: Paths{"location"}, Login: Paths{"os_profile.0.admin_username"}, Tags: Paths{"tags"},
				Windows: Match{"os_profile_windows_config.0.provision_vm_agent": {"*"}, "storage_os_disk.0.os_type": {"windows"}},
				Secret:  Paths{"os_profile_windows_config.*.additional_unattend_config"}, Joins: nics("primary_network_interface_id"),
			},
		},
		Pools: map[string]*Pool{
			"azurerm_linux_virtual_machine_scale_set":        scaleSet(nil),
			"azurerm_windows_virtual_machine_scale_set":      scaleSet(Match{"name": {"*"}}),
			"azurerm_virtual_machine_scale_set":              scaleSet(nil),
			"azurerm_orchestrated_virtual_machine_scale_set": scaleSet(nil),
		},
		NodePools: []string{"azurerm_kubernetes_cluster", "azurerm_kubernetes_cluster_node_pool"},
	}
}

func scaleSet(windows Match) *Pool {
	return &Pool{
		Size:  Paths{"instances", "sku.0.capacity"},
		Rolls: []Roll{{In: Join{Types: []string{"azurerm_virtual_machine_scale_set"}, Ours: byID, Theirs: byID}, At: "instances.*"}},
		HandsOn: map[string]string{
			"scale_set_id": "id", "location": "location", "tags": "tags", "size": "sku",
			"admin_username": "admin_username", "os_profile": "os_profile", "source_image_reference": "source_image_reference",
		},
		Member: &Machine{
			Name: Paths{"name"}, ID: Paths{"virtual_machine_id", "name"}, Zone: Paths{"location"}, Tags: Paths{"tags"},
			Login: Paths{"admin_username", "os_profile.0.admin_username", "os_profile.0.*.0.admin_username"},
			Addresses: Addresses{
				Public: Paths{"public_ip_address", "public_ip_addresses"}, Private: Paths{"private_ip_address", "private_ip_addresses"},
			},
			Stopped: Match{"power_state": {"stopp*", "deallocat*"}}, Windows: windows,
		},
	}
}
