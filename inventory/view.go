package inventory

import (
	"cmp"
	"slices"
	"strconv"
)

// Surroundings are the variables that Ansible finds outside an inventory.
type Surroundings struct {
	Defaults Map            // from ansible.cfg and the environment; everything beats them
	Groups   map[string]Map // from group_vars/
	Hosts    map[string]Map // from host_vars/
}

// A View answers questions about an inventory as Ansible would.
type View struct {
	around  Surroundings
	inv     *Inventory
	groups  map[string]*Group
	parents map[string][]*Group
	direct  map[string][]*Group // by host
	depths  map[*Group]int
}

// NewView indexes inv, whose groups must not change afterwards.
func NewView(inv *Inventory, around Surroundings) *View {
	v := &View{
		around:  around,
		inv:     inv,
		groups:  map[string]*Group{All: {Name: All}},
		parents: map[string][]*Group{},
		direct:  make(map[string][]*Group, len(inv.Hosts)),
		depths:  map[*Group]int{},
	}
	for _, g := range inv.Groups {
		v.groups[g.Name] = g
		if g.Name == All {
			continue
		}
		for _, child := range g.Children {
			v.parents[child] = append(v.parents[child], g)
		}
		for _, host := range g.Hosts {
			v.direct[host] = append(v.direct[host], g)
		}
	}
	return v
}

// Groups returns every group that holds the host, itself or through a child,
// in the order in which their variables apply. All comes first.
func (v *View) Groups(host string) []*Group {
	groups := append([]*Group{v.groups[All]}, v.direct[host]...)
	for i := 1; i < len(groups); i++ {
		for _, parent := range v.parents[groups[i].Name] {
			if !slices.Contains(groups, parent) {
				groups = append(groups, parent)
			}
		}
	}
	slices.SortFunc(groups[1:], func(a, b *Group) int {
		return cmp.Or(cmp.Compare(v.depth(a), v.depth(b)), cmp.Compare(priority(a), priority(b)), cmp.Compare(a.Name, b.Name))
	})
	return groups
}

const priorityVar = "ansible_group_priority"

func priority(g *Group) int {
	if len(g.Vars) > 0 {
		if n, err := strconv.Atoi(g.Vars.Text(priorityVar)); err == nil {
			return n
		}
	}
	return 1
}

func (v *View) depth(g *Group) int {
	depth, known := v.depths[g]
	if !known {
		v.depths[g] = 0 // ends a cycle
		for _, parent := range v.parents[g.Name] {
			depth = max(depth, v.depth(parent)+1)
		}
		v.depths[g] = depth
	}
	return depth
}

// Vars returns the variables that the host ends up with.
func (v *View) Vars(h *Host) Map {
	vars := slices.Clone(v.around.Defaults)
	apply := func(layer Map) {
		for _, f := range layer {
			if f.Key != priorityVar {
				vars.Set(f.Key, f.Value)
			}
		}
	}
	groups := v.Groups(h.Name)
	for _, g := range groups {
		apply(g.Vars)
	}
	for _, g := range groups {
		apply(v.around.Groups[g.Name])
	}
	apply(h.Vars)
	apply(v.around.Hosts[h.Name])
	return vars
}

// Members returns the hosts of a group and of its children, in the order in
// which a play meets them.
func (v *View) Members(group string) []string {
	var hosts []string
	if group == All {
		for _, h := range v.inv.Hosts {
			hosts = append(hosts, h.Name)
		}
		return hosts
	}
	seenHost, seenGroup := map[string]bool{}, map[string]bool{group: true}
	for queue := []string{group}; len(queue) > 0; queue = queue[1:] {
		g := v.groups[queue[0]]
		if g == nil {
			continue
		}
		for _, host := range g.Hosts {
			if !seenHost[host] {
				seenHost[host] = true
				hosts = append(hosts, host)
			}
		}
		for _, child := range g.Children {
			if !seenGroup[child] {
				seenGroup[child] = true
				queue = append(queue, child)
			}
		}
	}
	return hosts
}
