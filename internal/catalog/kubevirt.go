package catalog

// The state has no address of a KubeVirt machine, unless its cloud-init sets one.
func kubeVirt() Provider {
	const drive = "spec.0.template.0.spec.0.volume.*.volume_source.0.cloud_init_config_drive.0."
	return Provider{
		Title: "KubeVirt",
		Machines: map[string]*Machine{"kubevirt_virtual_machine": {
			Name: Paths{"metadata.0.name"}, InstanceUID: Paths{"metadata.0.uid"}, Tags: Paths{"metadata.0.labels"},
			Boot:    places(own(drive+"network_data", drive+"network_data_base64", drive+"user_data", drive+"user_data_base64")),
			Stopped: Match{"spec.0.run_strategy": {"halted"}},
		}},
	}
}
