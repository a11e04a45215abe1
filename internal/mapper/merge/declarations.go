package merge

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/find"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// declarations merges declared hosts and groups by name, across all states.
type declarations struct {
	draft   *draft.Draft
	hosts   map[string]*draft.Host
	winners map[variable]offer
	ties    []tie
}

// A variable is one variable of one host or group.
type variable struct{ kind, owner, name string }

type offer struct {
	value    any
	priority int
}

// A tie is two values for one variable at one priority. A higher priority may yet settle it.
type tie struct {
	variable variable
	priority int
}

func newDeclarations(d *draft.Draft) *declarations {
	return &declarations{draft: d, hosts: map[string]*draft.Host{}, winners: map[variable]offer{}}
}

func (m *declarations) addGroups(groups []find.Group) error {
	for _, declared := range groups {
		g := m.draft.WrittenGroup(declared.Name)
		if g.Name == "_meta" {
			return fmt.Errorf("%s: %w", declared.Subject, draft.ErrMeta)
		}
		g.Sensitive = append(g.Sensitive, declared.Sensitive...)
		for _, child := range declared.Children {
			g.AddChild(m.draft.WrittenGroup(child))
		}
		for _, f := range declared.Vars {
			if m.wins("group", g.Name, f, declared.Priority) {
				g.Set(f.Key, f.Value, declared.Subject)
			}
		}
	}
	return nil
}

func (m *declarations) addHosts(s *state) {
	for i := range s.Declarations {
		declared := &s.Declarations[i]
		subject := declared.Origin.Subject()
		h := m.hosts[declared.Name]
		if h == nil {
			h = s.declaredHost(declared)
			m.hosts[declared.Name] = h
		}
		h.Sensitive = append(h.Sensitive, declared.Sensitive...)
		if h.Origin.Resource != declared.Origin.Resource {
			m.draft.AddMergedVerdict(h, s.Source, subject)
		}
		for _, f := range s.withAttachedAddress(declared) {
			if m.wins("host", declared.Name, f, declared.Priority) {
				m.draft.Write(h, f.Key, f.Value, subject)
			}
		}
		for _, name := range declared.Groups {
			m.draft.Join(h, m.draft.WrittenGroup(name), draft.Unranked, subject)
		}
	}
}

// declaredHost takes over the entry or machine that a declaration is about, where those are hosts too.
func (s *state) declaredHost(declared *find.Declaration) *draft.Host {
	index := s.machineIndex()
	machine := cmp.Or(index.byName.only(declared.Name), index.byAddress.only(declared.Address))
	machineIsFree := machine != nil && s.Uses.Machines && machine.Included() && machine.Naming != draft.NamePinned
	var h *draft.Host
	if alike := s.ownHosts[declared.Name]; len(alike) == 1 {
		h = alike[0].Host
	}
	if h == nil && machineIsFree {
		h = machine
	}
	if h == nil {
		h = &draft.Host{Origin: &declared.Origin, Facts: &catalog.Facts{}}
		if machine != nil {
			h.Facts.InstanceUID = machine.Facts.InstanceUID
		}
		s.draft.Candidates = append(s.draft.Candidates, h)
	}
	h.ProposedName, h.ProposedBy = declared.Name, declared.Origin.Subject()
	h.Naming = draft.NamePinned
	h.KeepsAddress = declared.Address != ""
	return h
}

// withAttachedAddress returns a declaration's variables. An address that its machine has lost gives way to the attached one.
func (s *state) withAttachedAddress(declared *find.Declaration) inventory.Map {
	given := cmp.Or(declared.Address, declared.Name)
	machine := s.machineIndex().byAddress.only(given)
	if machine == nil || !hasLost(machine, given) {
		return declared.Vars
	}
	current := slices.DeleteFunc(slices.Clone(machine.Facts.Addresses), func(a address.Address) bool { return a.Standing == address.Lost })
	attached, found := address.Best(current)
	if !found {
		return declared.Vars
	}
	s.draft.Warn("%s: %s gives %s the address that %s lost when %s was attached, so that one is used. Refer to the attached address instead",
		s.Source.Location, declared.Origin.Subject(), declared.Name, machine.Origin.Subject(), attached.From)
	vars := slices.Clone(declared.Vars)
	vars.Set("ansible_host", attached.Text)
	return vars
}

// wins reports whether a value overrides those that were declared for its variable so far.
func (m *declarations) wins(kind, owner string, f inventory.Field, priority int) bool {
	v := variable{kind, owner, f.Key}
	held, isHeld := m.winners[v]
	if !isHeld || priority > held.priority {
		m.winners[v] = offer{f.Value, priority}
		return true
	}
	if priority == held.priority && !reflect.DeepEqual(held.value, f.Value) {
		m.ties = append(m.ties, tie{v, priority})
	}
	return false
}

// conflict returns the first tie that nothing settled.
func (m *declarations) conflict() error {
	for _, t := range m.ties {
		if m.winners[t.variable].priority == t.priority {
			return hint.Errorf("%s %s is declared more than once, with different values for %s", t.variable.kind, t.variable.owner, t.variable.name).
				Hint("make them agree, or remove one")
		}
	}
	return nil
}
