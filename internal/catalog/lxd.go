package catalog

// Incus is a fork of LXD, and its provider a fork of LXD's.
func lxd() Provider {
	instance := &Machine{
		Name: Paths{"name"}, ID: Paths{"id", "name"}, Birth: Paths{"mac_address"}, Zone: Paths{"location", "target"},
		Reported: Paths{"ipv4_address", "ip_address", "ipv6_address"},
		Spare:    Paths{`device.*.properties.ipv4\.address`},
		Stopped:  Match{"status": {"stopped", "frozen"}, "running": {"false"}},
		Boot:     places(own(`config.cloud-init\.network-config`, `config.user\.network-config`, `config.cloud-init\.user-data`, `config.user\.user-data`)),
		Secret:   Paths{"config", "file", "execs", "exec"},
	}
	return Provider{
		Title:    "LXD and Incus",
		Machines: map[string]*Machine{"lxd_instance": instance, "lxd_container": instance, "incus_instance": instance},
	}
}
