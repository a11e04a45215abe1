package catalog

import "github.com/tf-inventory/tf-inventory/tfstate"

// From release 0.9 on, only a data source has a domain's addresses.
var libvirtLeases = Join{
	Types: []string{"libvirt_domain_interface_addresses"}, Ours: Paths{"uuid", "id", "name"}, Theirs: Paths{"id", "domain"},
}

var leasePaths = Paths{"interfaces.*.addrs.*.addr"}

func libvirt() Provider {
	return Provider{
		Title: "libvirt",
		Machines: map[string]*Machine{"libvirt_domain": {
			Name: Paths{"name"}, ID: Paths{"uuid", "id"},
			Reported: Paths{"network_interface.*.addresses"},
			Stopped:  Match{"running": {"false"}},
			Adjust: func(x *Index, r *tfstate.Resource, f *Facts) error {
				for _, leases := range x.matches(&libvirtLeases, r) {
					f.addReported(leasePaths.texts(nil, leases), leases.Type)
				}
				return nil
			},
			Uses: map[string]Paths{libvirtLeases.Types[0]: {"id", "domain", leasePaths[0]}},
		}},
	}
}
