package catalog

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// attach applies the joins whose addresses beat the machine's own, and returns the paths that they supersede.
func (x *Index) attach(joins []Join, r *tfstate.Resource, f *Facts) (superseded Paths) {
	for i := range joins {
		if joins[i].Secondary {
			continue
		}
		before := len(f.Addresses)
		x.join(joins[i:i+1], r, f)
		if len(f.Addresses) > before && joins[i].Replaces != nil {
			superseded = joins[i].Replaces
		}
	}
	return superseded
}

// attachSecondary applies the other joins.
func (x *Index) attachSecondary(joins []Join, r *tfstate.Resource, f *Facts) {
	before := len(f.Addresses)
	for i := range joins {
		if joins[i].Secondary {
			x.join(joins[i:i+1], r, f)
		}
	}
	demote(f.Addresses[before:])
}

// join adds to f what the resources joined to r hold.
func (x *Index) join(joins []Join, r *tfstate.Resource, f *Facts) {
	for i := range joins {
		j := &joins[i]
		before := len(f.Addresses)
		for _, other := range x.matches(j, r) {
			x.take(j, other, f)
		}
		if j.OnlyIPv4 {
			kept := slices.DeleteFunc(f.Addresses[before:], func(a address.Address) bool { return a.Kind == address.IPv6 })
			f.Addresses = f.Addresses[:before+len(kept)]
		}
	}
}

func (x *Index) take(j *Join, other *tfstate.Resource, f *Facts) {
	x.addAll(f, other, j.Addresses, other.Type)
	f.Stopped = f.Stopped || j.Stopped.holds(other)
	f.Windows = f.Windows || j.Windows.holds(other)
	if j.TagKey != "" {
		f.AddTag(Tag{
			Key:    other.Get(j.TagKey).Text(),
			Value:  other.Get(j.TagValue).Text(),
			Secret: Sensitive(other, []string{j.TagKey}) || Sensitive(other, []string{j.TagValue}),
		})
	}
	x.join(j.Then, other, f)
}

// matches returns the resources that j joins to r. An empty key matches nothing.
func (x *Index) matches(j *Join, r *tfstate.Resource) []*tfstate.Resource {
	index, built := x.byKey[j]
	if !built {
		for _, name := range j.Types {
			for _, other := range x.byType[name] {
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
			x.dropShared(index, j.Ours, r.Type)
		}
		x.byKey[j] = index
	}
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
