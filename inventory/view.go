package inventory

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
)

// Surroundings are the variables that Ansible finds outside an inventory.
type Surroundings struct {
	Defaults Map            // from ansible.cfg and the environment; everything overrides them
	Groups   map[string]Map // from group_vars/
	Hosts    map[string]Map // from host_vars/

	// Unreadable has the error of each group or host whose variables could not be read.
	Unreadable map[string]error
}

// Check fails if Ansible would read a file for inv that could not be read here.
func (s Surroundings) Check(inv *Inventory) error {
	if len(s.Unreadable) == 0 {
		return nil
	}
	err := s.Unreadable[All]
	for _, g := range inv.Groups {
		err = cmp.Or(err, s.Unreadable[g.Name])
	}
	for _, h := range inv.Hosts {
		err = cmp.Or(err, s.Unreadable[h.Name])
	}
	return err
}

// A View answers questions about an inventory as Ansible would. It is not safe for concurrent use.
type View struct {
	around  Surroundings
	inv     *Inventory
	groups  map[string]*Group
	parents map[string][]*Group
	direct  map[string][]*Group // by host
	depths  map[*Group]int
	indexes map[*Group]map[string]any // of the groups with many variables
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
		indexes: map[*Group]map[string]any{},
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
func (v *View) Groups(host string) []*Group { return v.lineage(v.direct[host]) }

// Lineage is Groups for a host that is directly in the named groups.
func (v *View) Lineage(groups ...string) []*Group {
	var direct []*Group
	for _, name := range groups {
		if v.groups[name] != nil && name != All {
			direct = append(direct, v.groups[name])
		}
	}
	return v.lineage(direct)
}

func (v *View) lineage(direct []*Group) []*Group {
	groups := make([]*Group, 1, len(direct)+1)
	groups[0] = v.groups[All]
	seen := map[*Group]bool{}
	add := func(more []*Group) {
		for _, g := range more {
			if !seen[g] {
				seen[g] = true
				groups = append(groups, g)
			}
		}
	}
	add(direct)
	for i := 1; i < len(groups); i++ {
		add(v.parents[groups[i].Name])
	}
	slices.SortFunc(groups[1:], func(a, b *Group) int {
		return cmp.Or(cmp.Compare(v.depth(a), v.depth(b)), cmp.Compare(v.priority(a), v.priority(b)), cmp.Compare(a.Name, b.Name))
	})
	return groups
}

const priorityVar = "ansible_group_priority"

func (v *View) priority(g *Group) int {
	value, isSet := v.groupVar(g, priorityVar)
	if !isSet {
		return 1
	}
	n, err := strconv.Atoi(jsonvar.Text(value))
	if err != nil {
		return 1
	}
	return n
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

// manyVars is the length from which a Map is worth an index.
const manyVars = 16

func (v *View) groupVar(g *Group, name string) (any, bool) {
	if len(g.Vars) < manyVars {
		return g.Vars.Get(name)
	}
	if v.indexes[g] == nil {
		v.indexes[g] = make(map[string]any, len(g.Vars))
		for _, f := range g.Vars {
			v.indexes[g][f.Key] = f.Value
		}
	}
	value, isSet := v.indexes[g][name]
	return value, isSet
}

// A layer is one place where variables are set.
type layer struct {
	vars  Map
	group *Group // set if they are that group's own
}

// layers is Ansible's precedence: it returns where a host's variables are set, from the weakest.
func (v *View) layers(lineage []*Group, h *Host) []layer {
	layers := make([]layer, 0, 2*len(lineage)+3)
	layers = append(layers, layer{vars: v.around.Defaults})
	for _, g := range lineage {
		layers = append(layers, layer{vars: g.Vars, group: g})
	}
	for _, g := range lineage {
		layers = append(layers, layer{vars: v.around.Groups[g.Name]})
	}
	return append(layers, layer{vars: h.Vars}, layer{vars: v.around.Hosts[h.Name]})
}

func (v *View) strongest(layers []layer, name string) (any, bool) {
	if name == priorityVar { // Ansible keeps it for itself
		return nil, false
	}
	for _, l := range slices.Backward(layers) {
		var value any
		var isSet bool
		if l.group != nil {
			value, isSet = v.groupVar(l.group, name)
		} else {
			value, isSet = l.vars.Get(name)
		}
		if isSet {
			return value, true
		}
	}
	return nil, false
}

// Inherited returns the value that a host with these groups has for a variable that it does not set itself.
func (v *View) Inherited(lineage []*Group, name string) (any, bool) {
	return v.strongest(v.layers(lineage, &Host{}), name)
}

// Pick is Vars for the named variables alone. It takes no longer for the others' being many.
func (v *View) Pick(h *Host, names ...string) Map {
	layers := v.layers(v.Groups(h.Name), h)
	var picked Map
	for _, name := range names {
		value, isSet := v.strongest(layers, name)
		if isSet {
			picked = append(picked, Field{Key: name, Value: value})
		}
	}
	return picked
}

// Vars returns the variables that the host ends up with.
func (v *View) Vars(h *Host) Map {
	var vars Map
	places := map[string]int{}
	for _, l := range v.layers(v.Groups(h.Name), h) {
		for _, f := range l.vars {
			place, isSet := places[f.Key]
			switch {
			case f.Key == priorityVar:
				continue
			case isSet:
				vars[place] = f
			default:
				places[f.Key] = len(vars)
				vars = append(vars, f)
			}
		}
	}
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

// SensitivePaths returns the paths that a host or any of its groups marks.
func (v *View) SensitivePaths(h *Host) [][]string {
	paths := slices.Clone(h.Sensitive)
	for _, g := range v.Groups(h.Name) {
		paths = append(paths, g.Sensitive...)
	}
	return paths
}
