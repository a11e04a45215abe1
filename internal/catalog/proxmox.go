package catalog

import (
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Proxmox reuses its ids, so a rebuild shows only in a UUID or a MAC address.
func proxmox() Provider {
	bpgBare := &Machine{
		Name: Paths{"name"}, Zone: Paths{"node_name"}, Tags: Paths{"tags"},
		InstanceUID: Paths{"network.*.mac_address"}, Stopped: Match{"started": {"false"}}, Template: Match{"template": {"true"}},
	}
	return Provider{
		Title: "Proxmox (Telmate and bpg)",
		Machines: map[string]*Machine{
			"proxmox_vm_qemu": {
				Name: Paths{"name"}, InstanceUID: Paths{"smbios.0.uuid", "network.0.macaddr"}, Zone: Paths{"current_node", "target_node"},
				Login: Paths{"ciuser"}, Tags: Paths{"tags"},
				Static:   Paths{"ipconfig0"},
				Reported: Paths{"default_ipv4_address", "ssh_host", "default_ipv6_address"},
				Spare:    Paths{"ipconfig1", "ipconfig2", "ipconfig3"},
				Stopped:  Match{"vm_state": {"stopped"}, "power_state": {"stopped"}},
				Boot: places(joined(
					Paths{"disks.0.*.0.*.0.cdrom.0.iso", "disk.*.iso", "disk.*.volume"}, "proxmox_cloud_init_disk", byID, "network_config", "user_data")),
				Windows: Match{"qemu_os": {"w*"}},
				Adjust:  telmateAccess, Reads: Paths{"cicustom", "ssh_port"},
			},
			// "start" only says whether to start it once, at creation.
			"proxmox_lxc": {
				Name: Paths{"hostname"}, InstanceUID: Paths{"network.0.hwaddr"}, Zone: Paths{"current_node", "target_node"}, Tags: Paths{"tags"},
				Static: Paths{"network.0.ip"}, Spare: Paths{"network.*.ip", "network.*.ip6"},
				Template: Match{"template": {"true"}},
			},
			"proxmox_lxc_guest": {
				Name: Paths{"name"}, InstanceUID: Paths{"network.0.mac", "networks.0.*.0.mac"}, Zone: Paths{"current_node", "target_node"}, Tags: Paths{"tags"},
				Static:  Paths{"network.0.ipv4_address"},
				Spare:   Paths{"network.*.ipv4_address", "networks.0.*.0.ipv4.0.address", "network.*.ipv6_address", "networks.0.*.0.ipv6.0.address"},
				Stopped: Match{"power_state": {"stopped"}},
			},
			"proxmox_virtual_environment_vm": {
				Name: Paths{"name"}, InstanceUID: Paths{"smbios.0.uuid", "network_device.0.mac_address"}, Zone: Paths{"node_name"},
				Login: Paths{"initialization.0.user_account.0.username"}, Tags: Paths{"tags"},
				Static:  Paths{"initialization.0.ip_config.0.ipv4.0.address"},
				Spare:   Paths{"initialization.0.ip_config.*.ipv4.0.address", "initialization.0.ip_config.*.ipv6.0.address"},
				Stopped: Match{"started": {"false"}}, Template: Match{"template": {"true"}},
				Windows: Match{"operating_system.0.type": {"w*"}},
				Boot:    places(snippet("network_data"), snippet("user_data"), snippet("vendor_data")),
				Adjust:  agentAddresses, Uses: map[string]Paths{"proxmox_virtual_environment_file": {"node_name", "datastore_id"}},
				Reads: Paths{"network_interface_names", "mac_addresses", "network_device.*.mac_address", "ipv4_addresses", "ipv6_addresses"},
			},
			"proxmox_virtual_environment_container": {
				Name: Paths{"initialization.0.hostname"}, InstanceUID: Paths{"network_interface.0.mac_address"}, Zone: Paths{"node_name"}, Tags: Paths{"tags"},
				Static:  Paths{"initialization.0.ip_config.0.ipv4.0.address"},
				Spare:   Paths{"initialization.0.ip_config.*.ipv4.0.address", "initialization.0.ip_config.*.ipv6.0.address"},
				Stopped: Match{"started": {"false"}}, Template: Match{"template": {"true"}},
				Adjust: containerAddresses, Reads: Paths{"ipv4", "ipv6", "network_interface.*.name"},
			},
			"proxmox_virtual_environment_vm2":       bpgBare,
			"proxmox_virtual_environment_cloned_vm": bpgBare,
			"proxmox_vm":                            bpgBare,
			"proxmox_cloned_vm":                     bpgBare,
		},
	}
}

func snippet(kind string) Place {
	return joined(Paths{"initialization.0." + kind + "_file_id"}, "proxmox_virtual_environment_file", byID, "source_raw.0.data")
}

// agentAddresses reads one list of addresses for each of the guest's interfaces.
func agentAddresses(_ *Index, _ *Machine, r *tfstate.Resource, f *Facts) error {
	names := r.Get("network_interface_names")
	macs := r.Get("mac_addresses")
	givenMACs := Paths{"network_device.*.mac_address"}.texts(nil, r)
	for _, attribute := range []string{"ipv4_addresses", "ipv6_addresses"} {
		var adapters []adapter
		for index, addresses := range r.Get(attribute).All() {
			adapters = append(adapters, adapter{names.Get(index).Text(), macs.Get(index).Text(), appendTexts(nil, addresses)})
		}
		f.addAdapters(adapters, givenMACs, attribute)
	}
	return nil
}

// containerAddresses reads a map from interface to address. Proxmox names a container's interfaces itself, so names serve for MAC addresses.
func containerAddresses(_ *Index, _ *Machine, r *tfstate.Resource, f *Facts) error {
	givenNames := Paths{"network_interface.*.name"}.texts(nil, r)
	for _, attribute := range []string{"ipv4", "ipv6"} {
		var adapters []adapter
		for name, addresses := range r.Get(attribute).All() {
			adapters = append(adapters, adapter{name, name, appendTexts(nil, addresses)})
		}
		f.addAdapters(adapters, givenNames, attribute)
	}
	return nil
}

// telmateAccess drops a user that is never created, and keeps a play off the machine that only forwards SSH.
func telmateAccess(_ *Index, _ *Machine, r *tfstate.Resource, f *Facts) error {
	if strings.Contains(","+r.Get("cicustom").Text(), ",user=") { // the snippet takes the place of ciuser
		f.Login = ""
	}
	port, _ := strconv.ParseInt(r.Get("ssh_port").Text(), 10, 64)
	forwarder := r.Get("ssh_host").Text()
	if port > 0 && port != 22 && len(f.Addresses) > 0 && f.Addresses[0].Text == forwarder {
		f.extras().Access = Access{Address: f.Addresses[0], Port: port}
	}
	return nil
}
