package catalog

func civo() Provider {
	return Provider{
		Title: "Civo",
		Machines: map[string]*Machine{"civo_instance": {
			Name: Paths{"hostname"}, Zone: Paths{"region"}, Login: Paths{"initial_user"}, Tags: Paths{"tags"},
			Addresses: Addresses{Public: Paths{"public_ip"}, Private: Paths{"private_ip"}, DNS: Paths{"reverse_dns"}},
			Stopped:   Match{"status": {"shutoff"}},
			Secret:    Paths{"script"},
			Joins:     []Join{through("civo_instance_reserved_ip_assignment", "instance_id", "reserved_ip_id", "civo_reserved_ip", "ip").replacing("public_ip")},
		}},
		NodePools: []string{"civo_kubernetes_cluster", "civo_kubernetes_node_pool"},
	}
}
