package describe

import (
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// shareValues writes each state's outputs and state_vars once, on a group: on every host they would cost Ansible seconds.
func shareValues(d *draft.Draft, o *options.Options) {
	groups := newStateGroups(d)
	hosting := hostingSources(d)
	if !o.WantedOutputs.IsEmpty() {
		borrowOutputs(d, hosting)
	}
	shareOutputs(d, groups, o)
	setStateVars(d, hosting, groups, o)
	for _, h := range d.Candidates {
		d.Join(h, groups.made[h.Origin.Source], draft.Unranked, "its state")
	}
}

func hostingSources(d *draft.Draft) []*draft.Source {
	hasHosts := map[*draft.Source]bool{}
	for _, h := range d.Candidates {
		if h.Included() {
			hasHosts[h.Origin.Source] = true
		}
	}
	return lists.Filter(d.Sources, func(s *draft.Source) bool { return hasHosts[s] })
}

func shareOutputs(d *draft.Draft, groups *stateGroups, o *options.Options) {
	for _, source := range d.Sources {
		shared := sharedOutputs(d, source, o)
		if len(shared.Values) == 0 {
			continue
		}
		g := groups.of(source)
		g.Sensitive = append(g.Sensitive, shared.Sensitive...)
		for _, f := range shared.Values {
			if !g.Sets(f.Key) {
				g.Set(f.Key, f.Value, "the state's outputs")
			}
		}
	}
}

func sharedOutputs(d *draft.Draft, source *draft.Source, o *options.Options) draft.Picked {
	shared := draft.Picked{Values: o.Mode.SharedVars(source)}
	if o.WantedOutputs.IsEmpty() {
		return shared
	}
	outputs := d.Outputs(source).Pick(o.WantedOutputs, source.Secrets)
	if o.AllowTemplates {
		outputs.Values = jsonvar.WithTemplates(outputs.Values)
	}
	shared.Values.Set("tf_outputs", outputs.Values)
	shared.Sensitive = draft.Below(outputs.Sensitive, "tf_outputs")
	return shared
}

// stateGroups makes a group for each state that has something to share. A lone state uses all.
type stateGroups struct {
	draft   *draft.Draft
	isAlone bool
	labels  map[string]int // how many states have each
	made    map[*draft.Source]*draft.Group
	taken   map[*draft.Group]bool
}

func newStateGroups(d *draft.Draft) *stateGroups {
	s := &stateGroups{
		draft:   d,
		isAlone: len(d.Sources) == 1,
		labels:  map[string]int{},
		made:    map[*draft.Source]*draft.Group{},
		taken:   map[*draft.Group]bool{},
	}
	for _, source := range d.Sources {
		s.labels[source.Label]++
	}
	return s
}

func (s *stateGroups) of(source *draft.Source) *draft.Group {
	if s.isAlone {
		return s.draft.WrittenGroup(inventory.All)
	}
	if s.made[source] != nil {
		return s.made[source]
	}
	name := source.Label
	if s.labels[name] > 1 {
		name += "_" + source.Workspace
	}
	origin := mapping.GroupOrigin{Kind: mapping.ByState, Value: name}
	g := s.draft.DerivedGroup(origin, draft.Safe, "state_", name)
	for s.taken[g] {
		g = s.draft.DerivedGroup(origin, draft.Safe, g.Name, "_")
	}
	s.taken[g] = true
	s.made[source] = g
	return g
}
