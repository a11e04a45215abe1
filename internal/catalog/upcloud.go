package catalog

func upCloud() Provider {
	return Provider{
		Title: "UpCloud",
		Machines: map[string]*Machine{"upcloud_server": {
			Name: Paths{"hostname"}, Zone: Paths{"zone"}, Login: Paths{"login.0.user"}, Tags: Paths{"tags", "labels"},
			Addresses: Addresses{IP: Paths{"network_interface.*.ip_address"}},
			Joins: []Join{{
				Types: []string{"upcloud_floating_ip_address"}, Ours: Paths{"network_interface.*.mac_address"}, Theirs: Paths{"mac_address"}, Secondary: true,
				Addresses: Addresses{IP: Paths{"ip_address"}},
			}},
		}},
		NodePools: []string{"upcloud_kubernetes_node_group"},
	}
}
