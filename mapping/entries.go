package mapping

import (
	"cmp"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/hosts/catalog"
	"github.com/tf-inventory/tf-inventory/internal/hosts/outputs"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// takeAll is for a state whose outputs are all there is to go by.
func (b *build) takeAll(s *state, entries []entry) {
	hasRecords := slices.ContainsFunc(entries, func(e entry) bool { return e.Shape != outputs.Plain })
	b.takeOwn(s, entries, func(e *entry) bool { return e.Explicit || e.Shape != outputs.Plain || !hasRecords },
		"beside records, a plain address is no host; name the output in outputs to make it one")
}

// takeOwn makes hosts of the entries that qualify. The others can still put
// such a host in a group.
func (b *build) takeOwn(s *state, entries []entry, qualifies func(*entry) bool, whyNot string) {
	byAddress := map[string][]*host{}
	// Explicit entries go first, as the first to give an address or a variable
	// wins; and named ones before those that may only repeat an address.
	turn := func(e *entry) int {
		switch {
		case !qualifies(e):
			return 3
		case e.name == "":
			return 2
		case e.Explicit:
			return 0
		}
		return 1
	}
	first := b.lastRank
	b.lastRank += len(entries)
	for now := range 4 {
		for i := range entries {
			e := &entries[i]
			if turn(e) != now {
				continue
			}
			name := cmp.Or(e.name, e.Address())
			h := s.entries[name]
			if h == nil && (e.Shape == outputs.Plain && e.name == "" || now == 3) {
				h = only(byAddress[e.Address()])
			}
			switch {
			case now == 3 && h == nil:
				b.remark(s, outputSubject(e.output), NoMachine, whyNot)
				continue
			case h == nil || now == 2 && e.Port != 0 && inventory.Member[int64](h.vars, "ansible_port") != e.Port:
				h = b.newEntryHost(s, e, name)
				for _, a := range e.Addresses {
					byAddress[a.Text] = append(byAddress[a.Text], h)
				}
			default:
				b.remarkMerged(e, h)
			}
			b.giveGroups(h, e, first+i+1)
			// A service's record does not move the host that shares its name.
			if now < 3 && (e.Explicit || !h.hasRecord || e.Port == 0) {
				b.giveDetails(h, e)
			}
		}
	}
}

func (b *build) newEntryHost(s *state, e *entry, name string) *host {
	h := &host{name: name, state: s, output: e.output, written: e.name != "", hasRecord: e.Explicit}
	h.facts.ID, h.facts.Birth = e.ID, e.ID
	if e.Shape != outputs.Listed {
		h.facts.Name = e.name
	}
	if tags := e.Fields.Get("tags"); tags.Exists() {
		h.facts.AddTags(tags, nil)
		if missing := missingTag(h.facts.Tags, b.rules.RequireTags); missing != "" {
			h.verdict, h.reason = Untagged, "it lacks the tag "+missing
		}
	}
	if s.entries[name] == nil {
		s.entries[name] = h
	}
	b.candidates = append(b.candidates, h)
	b.note(h, AboutName, "", outputSubject(e.output))
	return h
}

// giveDetails gives a host of its own what an entry has and it still lacks.
func (b *build) giveDetails(h *host, e *entry) {
	if _, set := h.vars.Get("ansible_host"); !set && e.Host != nil {
		b.setAddress(h, e, e.Host)
	}
	if e.Shape != outputs.Listed {
		h.facts.Addresses = append(h.facts.Addresses, e.Addresses...)
	}
	b.giveVars(h, e)
}

func (b *build) setAddress(h *host, e *entry, value any) {
	h.vars.Set("ansible_host", b.template(value))
	h.ownAddress = e.HasAnsibleHost || e.Port != 0 && e.Port != 22
	b.note(h, AboutVariable, "ansible_host", outputSubject(e.output))
}

func (b *build) giveVars(h *host, e *entry) {
	if !h.record.Exists() {
		h.record = e.Fields
	}
	for _, f := range e.Vars {
		if _, set := h.vars.Get(f.Key); !set {
			h.vars.Set(f.Key, b.template(f.Value))
			b.note(h, AboutVariable, f.Key, outputSubject(e.output))
		}
	}
}

// giveGroups puts h in an entry's groups, at rank in those that a list orders.
func (b *build) giveGroups(h *host, e *entry, rank int) {
	from := ""
	if b.tracing {
		from = outputSubject(e.output)
	}
	for _, m := range e.Groups {
		g, place := (*group)(nil), 0
		if m.Derived {
			g = b.derivedGroup(false, m.Group)
		} else {
			g = b.userGroup(m.Group)
		}
		if m.Ordered {
			place = rank
		}
		b.join(h, g, place, from)
	}
	// A machine's resource object would repeat its tags without their sensitive marks.
	if tags := e.Fields.Get("tags"); tags.Exists() && !e.whole {
		var theirs catalog.Facts
		theirs.AddTags(tags, nil)
		for _, t := range theirs.Tags {
			h.facts.AddTag(t)
		}
	}
}
