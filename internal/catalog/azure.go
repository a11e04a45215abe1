package catalog

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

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
			Name: Paths{"name"}, InstanceUID: Paths{"virtual_machine_id"}, Zone: Paths{"location"}, Login: Paths{"admin_username"}, Tags: Paths{"tags"},
			Addresses: Addresses{
				Public: Paths{"public_ip_address", "public_ip_addresses"}, Private: Paths{"private_ip_address", "private_ip_addresses"},
			},
			Windows: windows, Secret: secret, Joins: nics(), Forwards: azureNATRules(), Adjust: preferPublicName,
		}
	}
	return Provider{
		Title: "Azure",
		Machines: map[string]*Machine{
			"azurerm_linux_virtual_machine":            modern(nil),
			"azurerm_windows_virtual_machine":          modern(Match{"name": {"*"}}, "additional_unattend_content"),
			"azapi_resource":                           azapi(nics("body.properties.networkProfile.networkInterfaces.*.id")),
			"azurerm_dev_test_linux_virtual_machine":   devTest(nil),
			"azurerm_dev_test_windows_virtual_machine": devTest(Match{"name": {"*"}}),
			"azurerm_virtual_machine": {
				Name: Paths{"name"}, Zone: Paths{"location"}, Login: Paths{"os_profile.0.admin_username"}, Tags: Paths{"tags"},
				Windows: Match{"os_profile_windows_config.0.provision_vm_agent": {"*"}, "storage_os_disk.0.os_type": {"windows"}},
				Secret:  Paths{"os_profile_windows_config.*.additional_unattend_config"}, Joins: nics("primary_network_interface_id"),
				Forwards: azureNATRules(), Adjust: preferPublicName,
			},
		},
		Pools: map[string]*Pool{
			"azurerm_linux_virtual_machine_scale_set":        scaleSet(nil),
			"azurerm_windows_virtual_machine_scale_set":      scaleSet(Match{"name": {"*"}}),
			"azurerm_virtual_machine_scale_set":              scaleSet(Match{"os_profile_windows_config.0.provision_vm_agent": {"*"}}),
			"azurerm_orchestrated_virtual_machine_scale_set": scaleSet(Match{"os_profile.0.windows_configuration.0.admin_username": {"*"}}),
		},
		NodePools: []string{"azurerm_kubernetes_cluster", "azurerm_kubernetes_cluster_node_pool"},
	}
}

// azureNATRules leads to the inbound NAT rules of a load balancer, and from each to the address of its frontend.
func azureNATRules() []Forward {
	frontend := Join{Types: []string{"azurerm_lb"}, Each: "frontend_ip_configuration.*", Ours: Paths{"frontend_ip_configuration_id"}, Theirs: byID}
	return []Forward{{
		Rules: Join{
			Types: []string{"azurerm_network_interface_nat_rule_association"}, Ours: Paths{"network_interface_ids"}, Theirs: Paths{"network_interface_id"},
			Then: []Join{{Types: []string{"azurerm_lb_nat_rule"}, Ours: Paths{"nat_rule_id"}, Theirs: byID}},
		},
		Protocol: "protocol", Port: "backend_port", PublicPort: "frontend_port",
		Public: joined(Paths{"public_ip_address_id"}, "azurerm_public_ip", byID, "ip_address", "fqdn").after(frontend),
	}}
}

// preferPublicName is for a dynamic public IP, of which the state has only the DNS name until it is refreshed.
func preferPublicName(_ *Index, _ *Machine, _ *tfstate.Resource, f *Facts) error {
	name := slices.IndexFunc(f.Addresses, func(a address.Address) bool { return a.Kind == address.DNS })
	if name >= 0 && address.First(f.Addresses, address.Public) == "" {
		first := f.Addresses[name]
		f.Addresses = slices.Insert(slices.Delete(f.Addresses, name, name+1), 0, first)
		f.Static = true
	}
	return nil
}

func devTest(windows Match) *Machine {
	return &Machine{
		Name: Paths{"name"}, InstanceUID: Paths{"unique_identifier"}, Zone: Paths{"location"}, Login: Paths{"username"}, Tags: Paths{"tags"},
		Addresses: Addresses{DNS: Paths{"fqdn"}}, Windows: windows,
	}
}

// azapi describes the provider whose one type stands for all of Azure's. Its interfaces and addresses may be azurerm's.
func azapi(azurermNICs []Join) *Machine {
	inEither := func(path string) Paths { return Paths{"output.properties." + path, "body.properties." + path} }
	publicIDs := slices.Concat(inEither("ipConfigurations.*.properties.publicIPAddress.id"), Paths{"ip_configuration.*.public_ip_address_id"})
	public := Join{
		Types: []string{"azapi_resource", "azurerm_public_ip"}, Ours: publicIDs, Theirs: byID,
		Addresses: Addresses{Public: append(inEither("ipAddress"), "ip_address"), DNS: append(inEither("dnsSettings.fqdn"), "fqdn")},
	}
	nics := azurermNICs[0]
	nics.Types = append(nics.Types, "azapi_resource")
	nics.Private = slices.Concat(inEither("ipConfigurations.*.properties.privateIPAddress"), nics.Private)
	nics.Then = []Join{public}
	return &Machine{
		Only: Match{"type": {"Microsoft.Compute/virtualMachines@*"}},
		Name: Paths{"name"}, InstanceUID: Paths{"output.properties.vmId"}, Zone: Paths{"location"}, Tags: Paths{"tags"},
		Login: Paths{"body.properties.osProfile.adminUsername"},
		Windows: Match{
			"body.properties.storageProfile.osDisk.osType":            {"windows"},
			"body.properties.storageProfile.imageReference.publisher": {"MicrosoftWindows*"},
		},
		Secret: Paths{"sensitive_body"},
		Joins:  []Join{nics}, Adjust: preferPublicName,
	}
}

func scaleSet(windows Match) *Pool {
	return &Pool{
		Size:  Paths{"instances", "sku.0.capacity"},
		Rolls: []Roll{{In: Join{Types: []string{"azurerm_virtual_machine_scale_set"}, Ours: byID, Theirs: byID}, At: "instances.*"}},
		HandsOn: map[string]string{
			"scale_set_id": "id", "location": "location", "tags": "tags", "size": "sku",
			"admin_username": "admin_username", "os_profile": "os_profile", "source_image_reference": "source_image_reference",
			"os_profile_windows_config": "os_profile_windows_config",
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
