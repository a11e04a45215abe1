package merge

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/tf-inventory/tf-inventory/internal/hosts/catalog"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping/internal/claim"
	"github.com/tf-inventory/tf-inventory/mapping/internal/draft"
	"github.com/tf-inventory/tf-inventory/mapping/internal/trace"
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

func (m *declarations) addGroups(groups []claim.Group) error {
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
			m.draft.RemarkMerged(h, s.Source.Name, subject)
		}
		for _, f := range declared.Vars {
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
func (s *state) declaredHost(declared *claim.Declaration) *draft.Host {
	index := s.machineIndex()
	machine := cmp.Or(index.byName.only(declared.Name), index.byAddress.only(declared.Address))
	if machine != nil && machine.Included() && hasLost(machine, declared.Address) {
		s.draft.Warn("%s: %s gives %s the address that %s lost when another was attached; refer to the attached one, or apply again",
			s.Source.Name, declared.Origin.Subject(), declared.Name, machine.Origin.Subject())
	}
	machineIsFree := machine != nil && s.Uses.Machines && machine.Included() && machine.Naming != draft.NamePinned
	h := s.ownHosts[declared.Name]
	if h == nil && machineIsFree {
		h = machine
	}
	if h == nil {
		h = &draft.Host{Origin: &declared.Origin, Facts: &catalog.Facts{}}
		if machine != nil {
			h.Facts.Birth = machine.Facts.Birth
		}
		s.draft.Candidates = append(s.draft.Candidates, h)
	}
	h.Name = declared.Name
	h.Naming = draft.NamePinned
	h.KeepsAddress = declared.Address != ""
	s.draft.Note(h, trace.Name, "", declared.Origin.Subject())
	return h
}

// wins reports whether a value beats those that were declared for its variable so far.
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
			return fmt.Errorf("%s %s is declared more than once, with different values for %s; make them agree, or remove one",
				t.variable.kind, t.variable.owner, t.variable.name)
		}
	}
	return nil
}
