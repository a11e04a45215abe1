package merge

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/find"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// An entry is a host as an output describes it, with the machine that it matches.
type entry struct {
	*find.Entry
	rank           draft.Rank // its place in the groups that a list orders
	machine        *draft.Host
	matchedByName  bool
	isWholeMachine bool // it is the machine's resource object
}

func (s *state) entries() []entry {
	entries := make([]entry, len(s.Entries))
	for i := range entries {
		entries[i].Entry = &s.Entries[i]
	}
	return entries
}

// rank keeps the entries in their order, after all that were ranked before.
func (s *state) rank(entries []entry) {
	first := s.draft.NextRanks(len(entries))
	for i := range entries {
		entries[i].rank = first + draft.Rank(i)
	}
}

func (e *entry) subject() string {
	if e.File != nil {
		return e.File.Address()
	}
	return draft.OutputSubject(e.Output)
}

func (e *entry) hasOtherPort() bool { return e.Port != 0 && e.Port != 22 }

// editFacts gives h its own copy of its facts, to change.
func editFacts(h *draft.Host) *catalog.Facts {
	facts := *h.Facts
	facts.Tags = slices.Clip(facts.Tags)
	facts.Addresses = slices.Clip(facts.Addresses)
	h.Facts = &facts
	return h.Facts
}

func (s *state) giveAddress(h *draft.Host, e *entry, value any) {
	s.draft.Write(h, "ansible_host", value, e.subject())
	h.KeepsAddress = e.HasAnsibleHost || e.hasOtherPort()
}

func (s *state) giveVars(h *draft.Host, e *entry) {
	if !h.Record.Exists() {
		h.Record = e.Fields
	}
	s.draft.WriteMissing(h, e.Vars, e.subject())
	if !e.Sensitive {
		return
	}
	h.Sensitive = append(h.Sensitive, draft.MarkAll(e.Vars)...)
	h.Sensitive = append(h.Sensitive, []string{"ansible_host"}, []string{"tf", "tags"})
	for name := range e.Fields.All() { // expressions see these too
		h.Sensitive = append(h.Sensitive, []string{name})
	}
}

// giveGroups puts h in an entry's groups.
func (s *state) giveGroups(h *draft.Host, e *entry) {
	for _, m := range e.Groups {
		place := draft.Unranked
		switch {
		case m.Place > 0:
			place = s.firstRank + draft.Rank(m.Place-1)
		case m.Ordered:
			place = e.rank
		}
		if m.Derived {
			s.draft.Join(h, s.outputGroup(e, m.Group), place, e.subject())
		} else {
			s.draft.Join(h, s.draft.WrittenGroup(m.Group), place, e.subject())
		}
	}
	// A machine's resource object would repeat its attributes without their sensitive marks.
	if e.isWholeMachine {
		return
	}
	if e.Role != "" {
		s.draft.JoinWeakly(h, s.outputGroup(e, e.Role), e.subject())
	}
	if len(e.Tags) == 0 {
		return
	}
	facts := editFacts(h)
	for _, t := range e.Tags {
		facts.AddTag(t)
	}
}

// outputGroup returns the group that is named after an entry's output, or after a key or a field in it.
func (s *state) outputGroup(e *entry, name string) *draft.Group {
	return s.draft.DerivedGroup(mapping.GroupOrigin{Kind: mapping.ByOutput, Key: e.Output, Value: name}, draft.Safe, name)
}
