package catalog

func triton() Provider {
	return Provider{
		Title: "Triton",
		Machines: map[string]*Machine{"triton_machine": {
			Name: Paths{"name"}, Tags: Paths{"tags"},
			Addresses: Addresses{IP: Paths{"primaryip", "ips"}, DNS: Paths{"domain_names"}},
			Stopped:   Match{"state": {"stopped", "stopping"}}, Terminated: Match{"state": {"deleted"}},
			Secret: Paths{"user_script", "administrator_pw", "metadata"},
		}},
	}
}
