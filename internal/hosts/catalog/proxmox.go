package catalog

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Proxmox reuses its ids, so a rebuild shows only in a UUID or a MAC address.
func proxmox() Provider {
	bpgBare := &Machine{
		Name: Paths{"name"}, Zone: Paths{"node_name"}, Tags: Paths{"tags"},
		Birth: Paths{"network.*.mac_address"}, Stopped: Match{"started": {"false"}}, Template: Match{"template": {"true"}},
	}
	return Provider{
		Title: "Proxmox (Telmate and bpg)",
		Machines: map[string]*Machine{
			"proxmox_vm_qemu": {
				Name: Paths{"name"}, Birth: Paths{"smbios.0.uuid", "network.0.macaddr"}, Zone: Paths{"current_node", "target_node"},
				Login: Paths{"ciuser"}, Tags: Paths{"tags"},
				Static:   Paths{"ipconfig0"},
				Reported: Paths{"default_ipv4_address", "ssh_host", "default_ipv6_address"},
				Spare:    Paths{"ipconfig1", "ipconfig2", "ipconfig3"},
				Stopped:  Match{"vm_state": {"stopped"}, "power_state": {"stopped"}},
				Windows:  Match{"qemu_os": {"w*"}},
			},
			// "start" only says whether to start it once, at creation.
			"proxmox_lxc": {
				Name: Paths{"hostname"}, Birth: Paths{"network.0.hwaddr"}, Zone: Paths{"current_node", "target_node"}, Tags: Paths{"tags"},
				Static: Paths{"network.0.ip"}, Spare: Paths{"network.*.ip", "network.*.ip6"},
				Template: Match{"template": {"true"}},
			},
			"proxmox_lxc_guest": {
				Name: Paths{"name"}, Birth: Paths{"network.0.mac", "networks.0.*.0.mac"}, Zone: Paths{"current_node", "target_node"}, Tags: Paths{"tags"},
				Static:  Paths{"network.0.ipv4_address"},
				Spare:   Paths{"network.*.ipv4_address", "networks.0.*.0.ipv4.0.address", "network.*.ipv6_address", "networks.0.*.0.ipv6.0.address"},
				Stopped: Match{"power_state": {"stopped"}},
			},
			"proxmox_virtual_environment_vm": {
				Name: Paths{"name"}, Birth: Paths{"smbios.0.uuid", "network_device.0.mac_address"}, Zone: Paths{"node_name"},
				Login: Paths{"initialization.0.user_account.0.username"}, Tags: Paths{"tags"},
				Static:  Paths{"initialization.0.ip_config.0.ipv4.0.address"},
				Spare:   Paths{"initialization.0.ip_config.*.ipv4.0.address", "initialization.0.ip_config.*.ipv6.0.address"},
				Stopped: Match{"started": {"false"}}, Template: Match{"template": {"true"}},
				Windows: Match{"operating_system.0.type": {"w*"}},
				Adjust:  agentAddresses, Reads: Paths{"network_interface_names", "ipv4_addresses", "ipv6_addresses"},
			},
			"proxmox_virtual_environment_container": {
				Name: Paths{"initialization.0.hostname"}, Birth: Paths{"network_interface.0.mac_address"}, Zone: Paths{"node_name"}, Tags: Paths{"tags"},
				Static:  Paths{"initialization.0.ip_config.0.ipv4.0.address"},
				Spare:   Paths{"initialization.0.ip_config.*.ipv4.0.address", "initialization.0.ip_config.*.ipv6.0.address"},
				Stopped: Match{"started": {"false"}}, Template: Match{"template": {"true"}},
				Adjust: containerAddresses, Reads: Paths{"ipv4", "ipv6"},
			},
			"proxmox_virtual_environment_vm2":       bpgBare,
			"proxmox_virtual_environment_cloned_vm": bpgBare,
			"proxmox_vm":                            bpgBare,
			"proxmox_cloned_vm":                     bpgBare,
		},
	}
}

// agentAddresses reads one list of addresses for each of the guest's interfaces.
func agentAddresses(_ *Index, r *tfstate.Resource, f *Facts) error {
	names := r.Get("network_interface_names")
	f.addInterfaces(r, func(index string) string { return names.Get(index).Text() }, "ipv4_addresses", "ipv6_addresses")
	return nil
}

// containerAddresses reads a map from interface to address.
func containerAddresses(_ *Index, r *tfstate.Resource, f *Facts) error {
	f.addInterfaces(r, func(name string) string { return name }, "ipv4", "ipv6")
	return nil
}

// addInterfaces adds the addresses of attributes that have a member for each interface.
func (f *Facts) addInterfaces(r *tfstate.Resource, nameOf func(key string) string, attributes ...string) {
	for _, attribute := range attributes {
		var texts []string
		for key, addresses := range r.Get(attribute).All() {
			if !isInternal(nameOf(key)) {
				texts = appendTexts(texts, addresses)
			}
		}
		f.addReported(texts, attribute)
	}
}

// isInternal reports whether a guest's interface leads only to its containers.
func isInternal(name string) bool {
	prefixes := []string{
		"docker", "br-", "veth", "cni", "flannel", "cali", "cilium", "kube-", "weave", "virbr", "lxcbr", "lxdbr", "incusbr",
		"podman", "tunl", "vxlan", "nodelocaldns", "hassio",
	}
	return name == "lo" || slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(name, p) })
}
