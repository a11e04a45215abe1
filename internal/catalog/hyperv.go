package catalog

func hyperV() Provider {
	return Provider{
		Title: "Hyper-V",
		Machines: map[string]*Machine{"hyperv_machine_instance": {
			Name:     Paths{"name"},
			Reported: Paths{"network_adaptors.*.ip_addresses"},
			Stopped:  Match{"state": {"off"}},
		}},
	}
}
