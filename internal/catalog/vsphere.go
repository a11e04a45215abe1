package catalog

import (
	"net/netip"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A machine's tags are ids. Those that the state cannot name are left out.
var (
	vSphereTags       = Join{Types: []string{"vsphere_tag"}, Ours: Paths{"tags"}, Theirs: byID}
	vSphereCategories = Join{Types: []string{"vsphere_tag_category"}, Ours: Paths{"category_id"}, Theirs: byID}
)

func vSphere() Provider {
	return Provider{
		Title: "VMware vSphere",
		Machines: map[string]*Machine{"vsphere_virtual_machine": {
			Name: Paths{"name"}, InstanceUID: Paths{"uuid"},
			Static: Paths{"clone.0.customize.0.network_interface.0.ipv4_address", "network_interface.0.ipv4_address"},
			// The default address may be a container bridge's.
			Reported: Paths{"default_ip_address", "guest_ip_addresses"},
			Spare:    Paths{"clone.0.customize.0.network_interface.*.ipv4_address", "clone.0.customize.0.network_interface.*.ipv6_address"},
			Stopped:  Match{"power_state": {"off", "suspended"}},
			Windows:  Match{"guest_id": {"win*"}},
			Secret: Paths{
				"extra_config", "vapp.*.properties", "clone.*.customize.*.windows_sysprep_text",
				"clone.*.customize.*.windows_options.*.product_key",
			},
			Boot:   places(own(vSphereBoot()...)),
			Adjust: vSphereGuest, Reads: Paths{"tags", "ignored_guest_ips"},
			Uses: map[string]Paths{"vsphere_tag": {"id", "name", "category_id"}, "vsphere_tag_category": {"id", "name"}},
		}},
	}
}

// vSphereBoot returns where a guest finds its first config. Without a key in extra_config, it looks among the vApp's properties.
func vSphereBoot() []string {
	return slices.Concat(
		guestInfo(`extra_config.guestinfo\.`),
		guestInfo(`vapp.0.properties.guestinfo\.`),
		[]string{"vapp.0.properties.user-data", "vapp.0.properties.network-config"})
}

// guestInfo returns the keys by which VMware hands a guest its cloud-init or Ignition.
func guestInfo(prefix string) Paths {
	return Paths{prefix + "metadata", prefix + "userdata", prefix + `ignition\.config\.data`}
}

func vSphereGuest(x *Index, _ *Machine, r *tfstate.Resource, f *Facts) error {
	for _, tag := range x.matches(&vSphereTags, r) {
		x.addVSphereTag(tag, f)
	}
	if ignored := (Paths{"ignored_guest_ips"}).texts(nil, r); len(ignored) > 0 {
		f.Addresses = slices.DeleteFunc(f.Addresses, func(a address.Address) bool { return isReportedByTools(a) && isAmong(a, ignored) })
	}
	// With one adapter, any further IPv4 address is a pod's, an overlay's or a VPN's.
	adapters := r.Get("network_interface")
	if adapters.Get("0").Exists() && !adapters.Get("1").Exists() && len(f.Addresses) > 0 && f.Addresses[0].Kind != address.IPv6 {
		for i, a := range f.Addresses[1:] {
			if isReportedByTools(a) && a.Kind != address.IPv6 {
				f.Addresses[i+1].Standing = address.Secondary
			}
		}
	}
	return nil
}

func (x *Index) addVSphereTag(tag *tfstate.Resource, f *Facts) {
	name := tag.Get("name").Text()
	isSecret := Sensitive(tag, []string{"name"})
	f.AddTag(Tag{Key: name, Bare: true, Secret: isSecret})
	for _, category := range x.matches(&vSphereCategories, tag) {
		key := category.Get("name").Text()
		if !isSecret && !Sensitive(category, []string{"name"}) && !secret.Variable(key, name) {
			f.extras().TagGroups = append(f.extras().TagGroups, "tag_"+key+"_"+name)
		}
	}
}

func isReportedByTools(a address.Address) bool {
	return a.From == "default_ip_address" || a.From == "guest_ip_addresses"
}

// isAmong reports whether an address is one of some addresses and ranges.
func isAmong(a address.Address, items []string) bool {
	return slices.ContainsFunc(items, func(item string) bool {
		within, err := netip.ParsePrefix(item)
		return item == a.Text || (err == nil && within.Contains(a.IP()))
	})
}
