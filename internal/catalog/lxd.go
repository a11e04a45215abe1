package catalog

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Incus is a fork of LXD, and its provider a fork of LXD's.
func lxd() Provider {
	instance := &Machine{
		Name: Paths{"name"}, ID: Paths{"id", "name"}, InstanceUID: Paths{"mac_address"}, Zone: Paths{"location", "target"},
		Reported: Paths{"ipv4_address", "ip_address", "ipv6_address"},
		Adjust:   preferOwnAdapters, Reads: lxdAdapters,
		Stopped: Match{"status": {"stopped", "frozen"}, "running": {"false"}},
		Boot:    places(own(`config.cloud-init\.network-config`, `config.user\.network-config`, `config.cloud-init\.user-data`, `config.user\.user-data`)),
		Secret:  Paths{"config", "file", "execs", "exec"},
	}
	return Provider{
		Title:    "LXD and Incus",
		Machines: map[string]*Machine{"lxd_instance": instance, "lxd_container": instance, "incus_instance": instance},
	}
}

// lxdAdapters has the addresses of the adapters that the instance was given, as LXD and Incus spell them.
var lxdAdapters = Paths{`device.*.properties.ipv4\.address`, "interfaces.*.ips.*.address", "interfaces.*.ip_addresses.*.address"}

// preferOwnAdapters is needed as the reported address may be that of a bridge inside the guest.
func preferOwnAdapters(_ *Index, _ *Machine, r *tfstate.Resource, f *Facts) error {
	var own Facts
	for _, path := range lxdAdapters {
		own.addReported(Paths{path}.texts(nil, r), path)
	}
	hasIPv4 := slices.ContainsFunc(own.Addresses, func(a address.Address) bool { return a.Kind != address.IPv6 })
	isInside := func(a address.Address) bool {
		isOwn := slices.ContainsFunc(own.Addresses, func(b address.Address) bool { return a.Text == b.Text })
		return hasIPv4 && !isOwn && a.Kind != address.IPv6
	}
	inside := lists.Filter(f.Addresses, isInside)
	demote(inside)
	f.Addresses = slices.DeleteFunc(f.Addresses, isInside)
	for _, a := range own.Addresses {
		f.add(a.Text, a.Kind, a.From)
	}
	f.Addresses = append(f.Addresses, inside...)
	return nil
}
