package catalog

func virtualBox() Provider {
	return Provider{
		Title: "VirtualBox",
		Machines: map[string]*Machine{"virtualbox_vm": {
			Name:     Paths{"name"},
			Reported: Paths{"network_adapter.*.ipv4_address"},
			Stopped:  Match{"status": {"poweroff", "paused", "saved", "aborted"}},
		}},
	}
}
