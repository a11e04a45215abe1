package catalog

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// From release 0.9 on, only a data source has a domain's addresses.
var libvirtLeases = Join{
	Types: []string{"libvirt_domain_interface_addresses"}, Ours: Paths{"uuid", "id", "name"}, Theirs: Paths{"id", "domain"},
}

const libvirtMACs = "devices.interfaces.*.mac.address"

func libvirt() Provider {
	return Provider{
		Title: "libvirt",
		Machines: map[string]*Machine{"libvirt_domain": {
			Name: Paths{"name"}, ID: Paths{"uuid", "id"},
			Reported: Paths{"network_interface.*.addresses"},
			Boot:     libvirtBoot(),
			Stopped:  Match{"running": {"false"}}, LooksStopped: wasNeverStarted,
			Adjust: leasedAddresses, Reads: Paths{"running", libvirtMACs},
			Uses: map[string]Paths{libvirtLeases.Types[0]: {"id", "domain", "interfaces"}, "libvirt_network": {"ips"}},
		}},
	}
}

// libvirtBoot follows a domain to its seed: by id before release 0.9, and from then on by a path, mostly through a volume.
func libvirtBoot() []Place {
	ids := Paths{"cloudinit", "coreos_ignition", "devices.disks.*.source.file.file"}
	volume := Join{
		Types: []string{"libvirt_volume"}, Theirs: Paths{"name", "path"},
		Ours: Paths{"devices.disks.*.source.volume.volume", "devices.disks.*.source.file.file"},
	}
	seed := func(ours Paths) Place {
		return joined(ours, "libvirt_cloudinit_disk", Paths{"id", "path"}, "network_config", "user_data", "meta_data")
	}
	return places(seed(ids), seed(Paths{"create.content.url"}).after(volume), joined(ids, "libvirt_ignition", Paths{"id", "path"}, "content"))
}

// libvirtReservations leads from a domain to the addresses that a network's DHCP server keeps for its interfaces.
var libvirtReservations = Join{
	Types: []string{"libvirt_network"}, Each: "ips.*.dhcp.hosts.*", Ours: Paths{libvirtMACs, "network_interface.*.mac"}, Theirs: Paths{"mac"},
	Addresses: Addresses{IP: Paths{"ip"}},
}

func leasedAddresses(x *Index, m *Machine, r *tfstate.Resource, f *Facts) error {
	for _, leases := range x.matches(&libvirtLeases, r) {
		var adapters []adapter
		for _, nic := range leases.Get("interfaces").All() {
			a := adapter{name: nic.Get("name").Text(), mac: nic.Get("hwaddr").Text()}
			for _, lease := range nic.Get("addrs").All() {
				a.addresses = append(a.addresses, lease.Get("addr").Text())
			}
			adapters = append(adapters, a)
		}
		f.addAdapters(adapters, Paths{libvirtMACs}.texts(nil, r), leases.Type)
	}
	if len(f.Addresses) == 0 && !wasNeverStarted(r, f) {
		x.join(&libvirtReservations, r, f, nil)
	}
	if len(f.Addresses) == 0 {
		return nil
	}
	// An interface with a static address has no lease.
	for _, static := range x.bootAddresses(m, r) {
		if static.Kind == f.Addresses[0].Kind && !slices.ContainsFunc(f.Addresses, func(a address.Address) bool { return a.Text == static.Text }) {
			f.Addresses = append(f.Addresses, static)
		}
	}
	return nil
}

// wasNeverStarted holds for a domain that was only defined. The value is not refreshed, so a lease overrules it.
func wasNeverStarted(r *tfstate.Resource, f *Facts) bool {
	return r.Get("running").JSON() == "null" && len(f.Addresses) == 0
}
