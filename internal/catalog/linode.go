package catalog

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

func linode() Provider {
	return Provider{
		Title: "Linode",
		Machines: map[string]*Machine{"linode_instance": {
			Name: Paths{"label"}, Zone: Paths{"region"}, Tags: Paths{"tags"},
			Addresses: Addresses{Private: Paths{"private_ip_address", "interface.*.ipv4.0.vpc"}, IP: Paths{"ip_address", "ipv4", "ipv6"}},
			Stopped:   Match{"status": {"offline", "stopped", "shutting_down"}},
			Secret:    Paths{"stackscript_data", "disk.*.stackscript_data"},
			Joins: []Join{{
				Types: []string{"linode_instance_ip"}, Ours: byID, Theirs: Paths{"linode_id"},
				Addresses: Addresses{IP: Paths{"address"}}, Secondary: true,
			}, {
				Types: []string{"linode_interface"}, Ours: byID, Theirs: Paths{"linode_id"}, OtherInterface: true,
				Addresses: Addresses{
					Public:  Paths{"public.ipv4.assigned_addresses.*.address", "vpc.ipv4.assigned_addresses.*.nat_1_1_address"},
					Private: Paths{"vpc.ipv4.assigned_addresses.*.address", "vlan.ipam_address"},
				},
			}},
			Adjust: dropUnroutedAddresses, Reads: Paths{"interface.*.purpose", "interface.*.ipv4.0.nat_1_1", "interface.*.ipam_address"},
		}},
		NodePools: []string{"linode_lke_cluster", "linode_lke_node_pool"},
	}
}

// dropUnroutedAddresses is for an instance with neither a public interface nor NAT.
// It is allotted the usual addresses, but only those of its VPCs and VLANs reach it.
func dropUnroutedAddresses(x *Index, _ *Machine, r *tfstate.Resource, f *Facts) error {
	purposes := Paths{"interface.*.purpose"}.texts(nil, r)
	nat, _ := Paths{"interface.*.ipv4.0.nat_1_1"}.First(r)
	if len(purposes) == 0 || slices.Contains(purposes, "public") || nat != "" {
		return nil
	}
	f.Addresses = slices.DeleteFunc(f.Addresses, func(a address.Address) bool { return !strings.HasPrefix(a.From, "interface.") })
	x.addAll(f, r, Addresses{Private: Paths{"interface.*.ipam_address"}}, "")
	return nil
}
