package catalog

func vkCloud() Provider {
	return Provider{
		Title:     "VK Cloud",
		Machines:  map[string]*Machine{"vkcs_compute_instance": nova("vkcs", "")},
		NodePools: []string{"vkcs_kubernetes_node_group"},
	}
}
