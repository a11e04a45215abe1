package catalog

func virtualBox() Provider {
	return Provider{
		Title: "VirtualBox",
		Machines: map[string]*Machine{"virtualbox_vm": {
			Name:     Paths{"name"},
			Reported: Paths{"network_adapter.*.ipv4_address"},
			Boot:     places(own("user_data")),
			Stopped:  Match{"status": {"poweroff", "paused", "saved", "aborted"}},
		}},
	}
}
