package record

import (
	"cmp"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// Merge returns the inventory to save: the present one, except that some hosts keep the entries that they had.
// Such a host is left out if it is new, and stays if it is gone.
func Merge(old, now *inventory.Inventory, keepsOld map[string]bool) *inventory.Inventory {
	if len(keepsOld) == 0 {
		return now
	}
	// names follows the present order, and puts the hosts that only the old list has last.
	names := func(was, is []string) []string {
		wasListed := lists.Set(was)
		present := lists.Filter(is, func(name string) bool { return !keepsOld[name] || wasListed[name] })
		return append(present, lists.Filter(lists.Without(was, is), func(name string) bool { return keepsOld[name] })...)
	}
	hosts := map[string]*inventory.Host{}
	for _, h := range now.Hosts {
		hosts[h.Name] = h
	}
	for _, h := range old.Hosts {
		if keepsOld[h.Name] {
			hosts[h.Name] = h
		}
	}
	nameOf := func(h *inventory.Host) string { return h.Name }
	merged := &inventory.Inventory{}
	for _, name := range names(lists.Map(old.Hosts, nameOf), lists.Map(now.Hosts, nameOf)) {
		merged.Hosts = append(merged.Hosts, hosts[name])
	}

	oldGroups := map[string]*inventory.Group{}
	for _, g := range old.Groups {
		oldGroups[g.Name] = g
	}
	for _, g := range now.Groups {
		group := *g
		group.Hosts = names(cmp.Or(oldGroups[g.Name], &inventory.Group{}).Hosts, g.Hosts)
		merged.Groups = append(merged.Groups, &group)
		delete(oldGroups, g.Name)
	}
	for _, g := range oldGroups {
		if kept := names(g.Hosts, nil); kept != nil {
			merged.Groups = append(merged.Groups, &inventory.Group{Name: g.Name, Hosts: kept, Vars: g.Vars})
		}
	}
	slices.SortFunc(merged.Groups, func(a, b *inventory.Group) int { return cmp.Compare(a.Name, b.Name) })
	return merged
}
