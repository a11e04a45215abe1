package catalog

func openNebula() Provider {
	return Provider{
		Title: "OpenNebula",
		Machines: map[string]*Machine{"opennebula_virtual_machine": {
			Name: Paths{"name"}, Login: Paths{"context.USERNAME"}, Tags: Paths{"tags", "default_tags"},
			Addresses: Addresses{IP: Paths{
				"ip", "nic.*.computed_ip", "template_nic.*.computed_ip", "nic.*.ip", "nic.*.computed_ip6_global", "nic.*.computed_ip6",
			}},
			// 4 is stopped, 5 suspended, 8 powered off, 9 undeployed, and 6 done.
			Stopped: Match{"state": {"4", "5", "8", "9"}}, Terminated: Match{"state": {"6"}},
			Secret: Paths{"context"},
		}},
		Pools: map[string]*Pool{
			"opennebula_service": sized("roles.*.cardinality"),
		},
	}
}
