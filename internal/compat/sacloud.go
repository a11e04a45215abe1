package compat

import (
	"cmp"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper/describe"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// sacloud replaces sacloud_inventory.py. The catalogue already has its opt-in tag.
func sacloud(s *Settings, _ Flags) error {
	listMachines(s, describe.StateTool{Present: describeSakura, AllowsGroupOfOne: true})
	return nil
}

func describeSakura(m describe.Machine) (describe.Listing, bool) {
	if m.Resource.Type != "sakuracloud_server" && m.Resource.Type != "sakura_server" {
		return describe.Listing{}, false
	}
	listing := describe.Listing{Name: m.Name, Groups: []string{m.Attributes.Text("zone")}}
	tags := list(m.Attributes, "tags")
	for _, tag := range tags {
		listing.Groups = append(listing.Groups, jsonvar.Text(tag))
	}
	disks := []any{}
	for _, id := range list(m.Attributes, "disks") {
		disks = append(disks, inventory.Map{{Key: "ID", Value: id}})
	}
	name, _ := address.Parse(m.Name, address.Name)
	listing.Vars = inventory.Map{
		{Key: "ansible_host", Value: cmp.Or(name.Text, m.Address)},
		{Key: "name", Value: m.Name},
		{Key: "sacloud_id", Value: m.Attributes.Text("id")},
		{Key: "sacloud_tags", Value: tags},
		{Key: "sacloud_interfaces", Value: sakuraInterfaces(m)},
		{Key: "sacloud_disks", Value: disks},
	}
	for _, f := range m.Options {
		listing.Vars.Set(f.Key, f.Value)
	}
	return listing, true
}

// sakuraInterfaces spells what the state knows of each NIC as Sakura's API does.
func sakuraInterfaces(m describe.Machine) []any {
	var interfaces []any
	for _, own := range catalog.SakuraNICs(m.Resource) {
		nic := inventory.Map{}
		if own.MAC != "" {
			nic.Set("MACAddress", own.MAC)
		}
		if own.Address != "" && own.Upstream == "shared" {
			nic.Set("IPAddress", own.Address)
		} else if own.Address != "" {
			nic.Set("UserIPAddress", own.Address)
		}
		interfaces = append(interfaces, nic)
	}
	return interfaces
}
