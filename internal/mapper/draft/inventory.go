package draft

import "github.com/tf-inventory/tf-inventory/inventory"

// Inventory returns the settled draft. Its hosts are those of Hosts, in that order.
func (d *Draft) Inventory() *inventory.Inventory {
	inv := &inventory.Inventory{Hosts: make([]*inventory.Host, len(d.hosts))}
	hosts := make([]inventory.Host, len(d.hosts))
	for i, h := range d.hosts {
		hosts[i] = h.Listed()
		inv.Hosts[i] = &hosts[i]
	}
	memberList := d.MemberList()
	for _, g := range d.Groups() {
		members := memberList.Own(g)
		if !g.isWorthListing(len(members)) {
			continue
		}
		listed := g.outline()
		listed.Hosts = make([]string, len(members))
		for i, m := range members {
			listed.Hosts[i] = m.Host.Name
		}
		inv.Groups = append(inv.Groups, listed)
	}
	return inv
}

// Listed returns the host as an inventory holds it.
func (h *Host) Listed() inventory.Host {
	return inventory.Host{Name: h.Name, Vars: h.Vars(), Sensitive: h.Sensitive}
}

func (g *Group) isWorthListing(hosts int) bool {
	switch {
	case g.Dropped:
		return false
	case g.Derived:
		return hosts > 0
	case g.Name == inventory.All:
		return len(g.vars) > 0 || len(g.children) > 0
	}
	return true
}

// outline returns the group without its hosts.
func (g *Group) outline() *inventory.Group {
	listed := &inventory.Group{Derived: g.Derived, Name: g.Name, Vars: g.vars, Sensitive: g.Sensitive}
	for _, child := range g.children {
		listed.Children = append(listed.Children, child.Name)
	}
	return listed
}

// Outline returns a view of the groups as they are now, without hosts. Its
// Lineage gives a host's groups and variables by the same rules as the finished inventory's.
func (d *Draft) Outline() *inventory.View {
	groups := make([]*inventory.Group, 0, len(d.groups))
	for _, g := range d.Groups() {
		groups = append(groups, g.outline())
	}
	return inventory.NewView(&inventory.Inventory{Groups: groups}, inventory.Surroundings{})
}
