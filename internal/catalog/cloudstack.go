package catalog

func cloudStack() Provider {
	forwardFrom := func(public Place) Forward {
		return Forward{
			Rules:    Join{Types: []string{"cloudstack_port_forward"}, Each: "forward.*", Ours: byID, Theirs: Paths{"virtual_machine_id"}},
			Protocol: "protocol", Port: "private_port", LastPort: "private_end_port", PublicPort: "public_port", Public: public,
		}
	}
	return Provider{
		Title: "CloudStack",
		Machines: map[string]*Machine{"cloudstack_instance": {
			Name: Paths{"name", "display_name"}, Zone: Paths{"zone"}, Tags: Paths{"tags"},
			Addresses: Addresses{IP: Paths{"ip_address"}},
			Stopped:   Match{"start_vm": {"false"}}, Windows: Match{"template": {"windows*"}},
			Joins: []Join{through("cloudstack_static_nat", "virtual_machine_id", "ip_address_id", "cloudstack_ipaddress", "ip_address")},
			Forwards: []Forward{
				forwardFrom(joined(Paths{"ip_address_id"}, "cloudstack_ipaddress", byID, "ip_address")),
				forwardFrom(joined(Paths{"ip_address_id"}, "cloudstack_network", Paths{"source_nat_ip_id"}, "source_nat_ip_address")),
			},
		}},
		Pools: map[string]*Pool{
			"cloudstack_autoscale_vm_group": sized("min_members"),
		},
		NodePools: []string{"cloudstack_kubernetes_cluster"},
	}
}
