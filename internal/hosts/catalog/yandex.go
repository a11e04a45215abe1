package catalog

func yandex() Provider {
	return Provider{
		Title: "Yandex Cloud",
		Machines: map[string]*Machine{"yandex_compute_instance": {
			Name: Paths{"name", "hostname"}, Zone: Paths{"zone"}, Tags: Paths{"labels"},
			Addresses: Addresses{
				Public: Paths{"network_interface.*.nat_ip_address"}, Private: Paths{"network_interface.*.ip_address"},
				IP: Paths{"network_interface.*.ipv6_address"}, DNS: Paths{"fqdn"},
			},
			Stopped: Match{"status": {"stopped", "stopping"}},
			Secret:  Paths{"metadata"},
			Adjust:  loginFromSSHKeys, Reads: Paths{"metadata"},
		}},
		Pools: []string{"yandex_compute_instance_group", "yandex_kubernetes_node_group"},
	}
}
