package catalog

func maas() Provider {
	return Provider{
		Title: "MAAS",
		Machines: map[string]*Machine{
			"maas_instance": {
				Name: Paths{"hostname"}, Zone: Paths{"zone"}, Tags: Paths{"tags"},
				Addresses: Addresses{IP: Paths{"ip_addresses"}, DNS: Paths{"fqdn"}},
			},
		},
	}
}
