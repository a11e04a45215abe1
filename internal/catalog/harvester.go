package catalog

func harvester() Provider {
	cloudInit := Paths{"network_data", "network_data_base64", "user_data", "user_data_base64"}
	inline := own("cloudinit.0.network_data", "cloudinit.0.network_data_base64", "cloudinit.0.user_data", "cloudinit.0.user_data_base64")
	secrets := Paths{"cloudinit.0.network_data_secret_name", "cloudinit.0.user_data_secret_name"}
	return Provider{
		Title: "Harvester",
		Machines: map[string]*Machine{"harvester_virtualmachine": {
			Name: Paths{"name"}, InstanceUID: Paths{"network_interface.0.mac_address"}, Login: Paths{"tags.ssh-user"}, Tags: Paths{"tags", "labels"},
			Reported: Paths{"network_interface.*.ip_address"},
			Boot:     places(inline, joined(secrets, "harvester_cloudinit_secret", Paths{"name"}, cloudInit...)),
			Stopped:  Match{"state": {"off", "stopping"}},
		}},
	}
}
