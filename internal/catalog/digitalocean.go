package catalog

func digitalOcean() Provider {
	droplet := &Machine{
		Name: Paths{"name"}, Zone: Paths{"region"}, Tags: Paths{"tags"},
		Addresses: Addresses{Public: Paths{"ipv4_address"}, Private: Paths{"ipv4_address_private"}, IP: Paths{"ipv6_address"}},
		Stopped:   Match{"status": {"off"}}, Terminated: Match{"status": {"archive"}},
		Joins: []Join{
			attached("droplet_id", "ip_address", "digitalocean_reserved_ip_assignment", "digitalocean_floating_ip_assignment",
				"digitalocean_reserved_ip", "digitalocean_floating_ip"),
			attached("droplet_id", "ip", "digitalocean_reserved_ipv6_assignment"),
		},
	}
	return Provider{
		Title:    "DigitalOcean",
		Machines: map[string]*Machine{"digitalocean_droplet": droplet},
		Pools: map[string]*Pool{
			"digitalocean_droplet_autoscale": {
				Size: Paths{"config.0.target_number_instances", "config.0.min_instances"}, Member: droplet,
				Rolls: []Roll{{
					In: Join{Types: []string{"digitalocean_droplets"}, Ours: Paths{"droplet_template.0.tags"}, Theirs: Paths{"filter.*.values"}},
					At: "droplets.*",
				}},
			},
		},
		NodePools: []string{"digitalocean_kubernetes_cluster", "digitalocean_kubernetes_node_pool"},
	}
}
