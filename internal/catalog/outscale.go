package catalog

func outscale() Provider {
	return Provider{
		Title: "Outscale",
		Machines: map[string]*Machine{"outscale_vm": {
			Zone: Paths{"placement_subregion_name"}, Tags: Paths{"tags"},
			Addresses: Addresses{Public: Paths{"public_ip"}, Private: Paths{"private_ip"}, DNS: Paths{"public_dns_name", "private_dns_name"}},
			Stopped:   Match{"state": {"stopped", "stopping"}}, Terminated: Match{"state": {"terminated", "shutting-down"}},
			Joins:  []Join{attached("vm_id", "public_ip", "outscale_public_ip_link").replacing("public_ip", "public_dns_name")},
			Adjust: nameFromTag,
		}},
	}
}
