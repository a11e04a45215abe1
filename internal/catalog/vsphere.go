package catalog

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A machine's tags are ids. Those that the state cannot name are left out.
var vSphereTags = Join{Types: []string{"vsphere_tag"}, Ours: Paths{"tags"}, Theirs: byID}

func vSphere() Provider {
	return Provider{
		Title: "VMware vSphere",
		Machines: map[string]*Machine{"vsphere_virtual_machine": {
			Name: Paths{"name"}, Birth: Paths{"uuid"},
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
			Adjust: nameVSphereTags, Reads: vSphereTags.Ours, Uses: map[string]Paths{"vsphere_tag": {"id", "name"}},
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

func nameVSphereTags(x *Index, _ *Machine, r *tfstate.Resource, f *Facts) error {
	for _, tag := range x.matches(&vSphereTags, r) {
		f.AddTag(Tag{Key: tag.Get("name").Text(), Bare: true, Secret: Sensitive(tag, []string{"name"})})
	}
	return nil
}
