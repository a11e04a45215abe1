package catalog

func yandex() Provider {
	instance := &Machine{
		Name: Paths{"name", "hostname"}, Zone: Paths{"zone"}, Tags: Paths{"labels"},
		Addresses: Addresses{
			Public: Paths{"network_interface.*.nat_ip_address"}, Private: Paths{"network_interface.*.ip_address"},
			IP: Paths{"network_interface.*.ipv6_address"}, DNS: Paths{"fqdn"},
		},
		Stopped: Match{"status": {"stopped", "stopping"}},
		Secret:  Paths{"metadata"},
		Adjust:  loginFromSSHKeys, Reads: Paths{"metadata"},
	}
	member := *instance
	member.ID = Paths{"instance_id"}
	member.Zone = Paths{"zone_id"}
	member.Stopped = Match{"status": {"stopped", "stopping_instance"}}
	member.Terminated = Match{"status": {"deleted", "deleting_instance"}}
	return Provider{
		Title:    "Yandex Cloud",
		Machines: map[string]*Machine{"yandex_compute_instance": instance},
		Pools: map[string]*Pool{
			"yandex_compute_instance_group": {
				Size: Paths{"scale_policy.0.fixed_scale.0.size", "scale_policy.0.auto_scale.0.initial_size"}, Member: &member,
				FixedSize: Paths{"scale_policy.0.fixed_scale.0.size"},
				Rolls:     []Roll{{At: "instances.*"}},
				HandsOn:   map[string]string{"labels": "instance_template.0.labels", "metadata": "instance_template.0.metadata"},
			},
		},
		NodePools: []string{"yandex_kubernetes_node_group"},
	}
}
