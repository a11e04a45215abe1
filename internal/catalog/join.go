package catalog

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A Join takes facts from other resources, managed or data, in any module:
// those where a value at Theirs equals one at Ours, in any letter case.
type Join struct {
	Types []string
	// Each, if set, is the path to blocks that each count as a resource, with the other attributes of the one that has them.
	Each         string
	Ours, Theirs Paths
	Unique       bool // skip a value at Ours that another resource of our type has too
	Addresses
	TagKey, TagValue          string
	Stopped, Running, Windows Match
	Then                      []Join // go on from the joined resource

	// BoundTo is the path to the private address that the joined one stands for. If that is not
	// the machine's first, or with OtherInterface, the machine keeps its own, and those come first.
	BoundTo        string
	OtherInterface bool
	// Secondary addresses answer only once the guest has set them up, so the machine's own come first.
	Secondary bool
	// OnlyIPv4 is for a resource that holds IPv6 as a range, not as an address.
	OnlyIPv4 bool
	// Replaces lists the attributes whose addresses the machine loses by this join.
	Replaces Paths
}

// attached is the commonest join: a resource that names the machine's id and
// holds a public address.
func attached(machineID, address string, types ...string) Join {
	return Join{Types: types, Ours: byID, Theirs: Paths{machineID}, Addresses: Addresses{Public: Paths{address}}}
}

// through is a join by way of an association resource, which names the
// machine's id and the id of the resource that holds the address.
func through(association, machineID, addressID, holder, address string) Join {
	held := attached("id", address, holder)
	held.Ours = Paths{addressID}
	return Join{Types: []string{association}, Ours: byID, Theirs: Paths{machineID}, Then: []Join{held}}
}

// secondary returns j for addresses that the guest has to set up.
func (j Join) secondary() Join {
	j.Secondary = true
	j.OnlyIPv4 = true
	return j
}

// replacing returns j for an address that takes the place of those at the paths.
func (j Join) replacing(paths ...string) Join {
	j.Replaces = paths
	return j
}

// boundTo returns j for an address that stands for the private one at a path.
func (j Join) boundTo(path string) Join {
	j.BoundTo = path
	return j
}

// attach applies the joins whose addresses take precedence over the machine's own, and returns the paths that they supersede.
func (x *Index) attach(m *Machine, r *tfstate.Resource, f *Facts) (superseded Paths) {
	for i := range m.Joins {
		j := &m.Joins[i]
		if j.Secondary || j.OtherInterface {
			continue
		}
		before := len(f.Addresses)
		x.join(j, r, f, func(other *tfstate.Resource) bool { return !isBoundElsewhere(j, other, m, r) })
		if len(f.Addresses) > before && j.Replaces != nil {
			superseded = j.Replaces
		}
	}
	return superseded
}

func isBoundElsewhere(j *Join, other *tfstate.Resource, m *Machine, r *tfstate.Resource) bool {
	if j.BoundTo == "" {
		return false
	}
	bound := other.Get(j.BoundTo).Text()
	first, _ := slices.Concat(m.Private, m.IP).First(r)
	return address.IsIP(bound) && address.IsIP(first) && bound != first
}

// attachRest applies the joins whose addresses come after the machine's own.
func (x *Index) attachRest(m *Machine, r *tfstate.Resource, f *Facts) {
	for i := range m.Joins {
		if j := &m.Joins[i]; j.BoundTo != "" || j.OtherInterface {
			x.join(j, r, f, nil)
		}
	}
	before := len(f.Addresses)
	for i := range m.Joins {
		if j := &m.Joins[i]; j.Secondary {
			x.join(j, r, f, nil)
		}
	}
	demote(f.Addresses[before:])
}

// join adds to f what the resources joined to r have. accepts, which may be nil, chooses among those.
func (x *Index) join(j *Join, r *tfstate.Resource, f *Facts, accepts func(*tfstate.Resource) bool) {
	before := len(f.Addresses)
	for _, other := range x.matches(j, r) {
		if accepts == nil || accepts(other) {
			x.take(j, other, f)
		}
	}
	if j.OnlyIPv4 {
		kept := slices.DeleteFunc(f.Addresses[before:], func(a address.Address) bool { return a.Kind == address.IPv6 })
		f.Addresses = f.Addresses[:before+len(kept)]
	}
}

func (x *Index) take(j *Join, other *tfstate.Resource, f *Facts) {
	x.addAll(f, other, j.Addresses, other.Type)
	f.Stopped = (f.Stopped || j.Stopped.holds(other)) && !j.Running.holds(other)
	f.Windows = f.Windows || j.Windows.holds(other)
	if j.TagKey != "" {
		f.AddTag(Tag{
			Key:    other.Get(j.TagKey).Text(),
			Value:  other.Get(j.TagValue).Text(),
			Secret: Sensitive(other, []string{j.TagKey}) || Sensitive(other, []string{j.TagValue}),
		})
	}
	for i := range j.Then {
		x.join(&j.Then[i], other, f, nil)
	}
}

// matches returns the resources that j joins to r. An empty key matches nothing.
func (x *Index) matches(j *Join, r *tfstate.Resource) []*tfstate.Resource {
	index := x.indexOf(j, r.Type)
	if len(index) == 0 {
		return nil
	}
	var found []*tfstate.Resource
	x.texts = j.Ours.texts(x.texts[:0], r)
	for _, key := range x.texts {
		found = append(found, index[strings.ToLower(key)]...)
	}
	return found
}

// indexOf returns the resources of a join by their keys, in lower case.
func (x *Index) indexOf(j *Join, ourType string) map[string][]*tfstate.Resource {
	index, isBuilt := x.byKey[j]
	if isBuilt {
		return index
	}
	for _, name := range j.Types {
		for _, other := range blocksOf(x.byType[name], j.Each) {
			if index == nil {
				index = make(map[string][]*tfstate.Resource, len(x.byType[name]))
			}
			x.texts = j.Theirs.texts(x.texts[:0], other)
			for _, key := range x.texts {
				key = strings.ToLower(key)
				index[key] = append(index[key], other)
			}
		}
	}
	if j.Unique && len(index) > 0 {
		x.dropShared(index, j.Ours, ourType)
	}
	x.byKey[j] = index
	return index
}

// blocksOf returns a resource for each block at a path. A block's fields hide its resource's attributes.
func blocksOf(resources []*tfstate.Resource, path string) []*tfstate.Resource {
	if path == "" {
		return resources
	}
	var blocks []*tfstate.Resource
	for _, r := range resources {
		visit(r, path, func(value tfstate.Value) bool {
			block := &tfstate.Resource{Type: r.Type}
			for name, field := range value.All() {
				block.Attributes = append(block.Attributes, tfstate.Attribute{Name: name, Value: field})
			}
			block.Attributes = append(block.Attributes, r.Attributes...)
			blocks = append(blocks, block)
			return true
		})
	}
	return blocks
}

// dropShared removes the keys that several managed resources of a type have.
func (x *Index) dropShared(index map[string][]*tfstate.Resource, ours Paths, resourceType string) {
	owners := map[string]*tfstate.Resource{}
	for _, r := range x.byType[resourceType] {
		if r.Data {
			continue
		}
		for _, key := range ours.texts(nil, r) {
			if key = strings.ToLower(key); owners[key] != nil && owners[key] != r {
				delete(index, key)
			}
			owners[key] = r
		}
	}
}

// withCurrentAddresses returns a copy of r that has the attached addresses in the attributes that they supersede.
func withCurrentAddresses(m *Machine, r *tfstate.Resource, f *Facts, superseded Paths) *tfstate.Resource {
	current := *r
	current.Attributes = slices.Clone(r.Attributes)
	for i, attribute := range current.Attributes {
		if !slices.Contains(superseded, attribute.Name) {
			continue
		}
		isName := slices.Contains(m.DNS, attribute.Name)
		isCurrent := func(a address.Address) bool {
			isAttached := !slices.Contains(m.DNS, a.From) && a.Standing != address.Lost
			return isAttached && (a.Kind == address.DNS) == isName && (isName || a.Kind == address.Public)
		}
		text := ""
		if at := slices.IndexFunc(f.Addresses, isCurrent); at >= 0 {
			text = f.Addresses[at].Text
		}
		// After a refresh, the machine's own name is that of the attached address.
		if !isName || text != "" || slices.ContainsFunc(f.Addresses, isLostIP) {
			current.Attributes[i].Value = tfstate.ValueOf(text)
		}
	}
	return &current
}

func isLostIP(a address.Address) bool { return a.Standing == address.Lost && a.Kind != address.DNS }
