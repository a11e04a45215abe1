package catalog

func multipass() Provider {
	return Provider{
		Title: "Multipass",
		Machines: map[string]*Machine{"multipass_instance": {
			Name: Paths{"name"}, ID: Paths{"id", "name"},
			// Older releases have the address and the state only in the data source.
			Joins: []Join{{
				Types: []string{"multipass_instance"}, Ours: Paths{"name"}, Theirs: Paths{"name"},
				Addresses: Addresses{IP: Paths{"ipv4"}}, Stopped: Match{"state": {"stopped", "suspended"}},
			}},
		}},
	}
}
