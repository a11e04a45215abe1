package catalog

func vultr() Provider {
	server := &Machine{
		// Vultr makes up a hostname when none is set.
		Name: Paths{"label", "hostname"}, Zone: Paths{"region", "location"}, Tags: Paths{"tags", "tag"},
		Addresses: Addresses{Public: Paths{"main_ip"}, Private: Paths{"internal_ip"}, IP: Paths{"v6_main_ip"}},
		Stopped:   Match{"power_status": {"stopped"}}, Windows: Match{"os": {"windows*"}},
		Secret: Paths{"kvm", "kvm_url", "app_variables"},
		Joins:  []Join{attached("instance_id", "subnet", "vultr_reserved_ip").secondary()},
	}
	metal := *server
	metal.Reinstall = Paths{"os_id", "app_id"}
	return Provider{
		Title:     "Vultr",
		Machines:  map[string]*Machine{"vultr_instance": server, "vultr_server": server, "vultr_bare_metal_server": &metal},
		NodePools: []string{"vultr_kubernetes", "vultr_kubernetes_node_pools"},
	}
}
