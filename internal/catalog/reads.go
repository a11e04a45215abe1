package catalog

import (
	"maps"
	"slices"
)

// reads holds the paths that are read of each resource type.
type reads map[string]Paths

// Keep reports whether describing machines, pools and services needs an attribute.
func (c *Catalog) Keep(resourceType, attribute string) bool {
	startsThere := func(path string) bool {
		first, _ := cutStep(path)
		return first == attribute
	}
	if c.wanted.Keys && readsForKeys(resourceType, attribute) {
		return true
	}
	if c.wanted != (SignIn{}) && readsForHashes(resourceType, attribute) {
		return true
	}
	custom := c.custom[resourceType]
	if custom != nil && slices.ContainsFunc(custom.paths(), startsThere) {
		return true
	}
	return slices.ContainsFunc(c.builtInReads(resourceType), startsThere)
}

func (c *Catalog) builtInReads(resourceType string) Paths {
	s := c.providers[firstWord(resourceType)]
	if s == nil {
		return services()[resourceType].at
	}
	s.noted.Do(func() {
		s.reads = reads{}
		s.reads.noteProvider(c.provider(resourceType))
		for name, service := range services() {
			if c.providers[firstWord(name)] == s {
				s.reads.note(name, service.at, service.attachment)
				s.reads.noteJoins([]string{name}, slices.Concat(service.joins, service.associations))
			}
		}
	})
	return s.reads[resourceType]
}

func (r reads) note(resourceType string, lists ...Paths) {
	r[resourceType] = append(r[resourceType], slices.Concat(lists...)...)
}

func (r reads) noteProvider(p *Provider) {
	for name, m := range p.Machines {
		r.note(name, m.paths())
		r.noteJoins([]string{name}, m.Joins)
		r.noteUses(m.Uses)
		r.notePlaces(name, m.Boot)
		r.noteForwards(name, m.Forwards)
		if m.signIn != nil {
			r.notePlaces(name, m.signIn.places())
		}
	}
	for name, pool := range p.Pools {
		r.notePool(name, pool)
	}
}

func (r reads) notePlaces(machineType string, places []Place) {
	for _, p := range places {
		holders := p.In.lastTypes()
		if holders == nil {
			holders = []string{machineType}
		}
		r.noteJoins([]string{machineType}, []Join{p.In})
		for _, holder := range holders {
			r.note(holder, p.At)
		}
	}
}

func (r reads) noteForwards(machineType string, forwards []Forward) {
	for _, f := range forwards {
		r.note(machineType, f.OurNetworks)
		r.notePlaces(machineType, places(Place{In: f.Rules, At: append(Paths{f.Protocol, f.Port, f.LastPort, f.PublicPort}, f.TheirNetworks...)}))
		for _, ruleType := range f.Rules.lastTypes() {
			r.notePlaces(ruleType, places(f.Public))
		}
	}
}

// lastTypes returns the types at the end of a chain of joins.
func (j Join) lastTypes() []string {
	if len(j.Then) == 0 {
		return j.Types
	}
	return j.Then[0].lastTypes()
}

func (r reads) noteUses(uses map[string]Paths) {
	for name, paths := range uses {
		r.note(name, paths)
	}
}

func (r reads) noteJoins(from []string, joins []Join) {
	for _, j := range joins {
		for _, name := range from {
			r.note(name, j.Ours)
		}
		for _, name := range j.Types {
			r.note(name, Paths{j.Each, j.BoundTo}, j.Running.paths(), j.Theirs, j.Public, j.Private, j.IP, j.DNS, j.Stopped.paths(), j.Windows.paths())
			if j.TagKey != "" {
				r.note(name, Paths{j.TagKey, j.TagValue})
			}
		}
		r.noteJoins(j.Types, j.Then)
	}
}

func (r reads) notePool(name string, p *Pool) {
	r.note(name, poolTags, p.Size, p.Only.paths(), p.Reads, slices.Collect(maps.Values(p.HandsOn)))
	r.noteUses(p.Uses)
	for _, roll := range p.Rolls {
		r.noteJoins([]string{name}, []Join{roll.In})
		for _, lister := range roll.listers(name) {
			r.note(lister, Paths{roll.At})
		}
	}
	for _, details := range p.Details.Types {
		r.note(details, p.Details.Theirs, p.Member.paths())
	}
}
