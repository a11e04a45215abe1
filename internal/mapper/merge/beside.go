package merge

import (
	"cmp"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/outputs"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// takeEntriesBesideMachines lets the entries of outputs describe the state's machines.
// One that matches no machine is a host only if it says how to connect, as it may be a load balancer or a database.
func (s *state) takeEntriesBesideMachines() {
	entries := s.entries()
	if s.Uses.Machines && len(entries) > 0 {
		for i := range entries {
			entries[i].match(s.machineIndex())
		}
		s.matchLoneAddress(entries)
	}
	s.rank(entries)
	described := map[*draft.Host]bool{}
	var unmatched []entry

	// The records that say how to connect go first, so that their names and variables take precedence.
	hasSeveral := machinesWithSeveralRecords(entries)
	for i := range entries {
		e := &entries[i]
		if !e.takesOver() {
			continue
		}
		if hasSeveral[e.machine] && !e.matchedByName {
			unmatched = append(unmatched, *e)
			continue
		}
		s.describeMachine(e)
		described[e.machine] = true
	}
	for i := range entries {
		e := &entries[i]
		if e.takesOver() {
			continue
		}
		if e.machine == nil {
			unmatched = append(unmatched, *e)
			continue
		}
		s.describeMachine(e)
		described[e.machine] = true
	}
	s.takeOwnHosts(unmatched, whyNotBesideMachines)

	if !s.options.OnlyDescribed() {
		return
	}
	for _, h := range s.machines {
		if h.Included() && !described[h] {
			h.Exclusion = draft.Exclusion{Verdict: mapping.NotChosen, Reason: "no entry of the named outputs describes it"}
		}
	}
}

func whyNotBesideMachines(e *entry) string {
	if e.Explicit {
		return ""
	}
	return `it does not match exactly one machine, like a load balancer or a database (ansible_host, port 22 or "outputs" makes it a host)`
}

// match looks the entry up by name, then by address, and then by id.
func (e *entry) match(index *machineIndex) {
	e.machine = cmp.Or(index.byName.only(e.HostName), index.byName.only(draft.SafeHostName(e.Alias)))
	e.matchedByName = e.machine != nil
	if e.machine == nil && e.Port != 0 {
		e.machine = index.byAddress.only(endpoint(e.Address(), e.Port))
	}
	for _, a := range e.Addresses {
		e.machine = cmp.Or(e.machine, index.byAddress.only(a.Text))
	}
	e.machine = cmp.Or(e.machine, index.byID.only(e.ID))

	hasItsID := e.machine != nil && e.ID != "" && e.ID == e.machine.Facts.ID
	saysHowToConnect := e.HasAnsibleHost || e.Port != 0
	e.isWholeMachine = hasItsID && !saysHowToConnect
}

// takesOver reports whether the entry is an explicit record on a machine.
func (e *entry) takesOver() bool {
	return e.machine != nil && e.Explicit && e.Shape != outputs.Plain && !e.isWholeMachine
}

// machinesWithSeveralRecords returns the hosts on which there are different explicit records, as with containers behind ports.
func machinesWithSeveralRecords(entries []entry) map[*draft.Host]bool {
	records := map[*draft.Host]string{}
	hasSeveral := map[*draft.Host]bool{}
	for i := range entries {
		e := &entries[i]
		if !e.takesOver() || !e.machine.Included() {
			continue
		}
		record := e.HostName
		if record == "" {
			record = endpoint(e.Address(), e.Port)
		}
		earlier := records[e.machine]
		if earlier != "" && earlier != record {
			hasSeveral[e.machine] = true
		}
		records[e.machine] = record
	}
	return hasSeveral
}

func (s *state) describeMachine(e *entry) {
	h := e.machine
	isPlainRecord := e.Shape == outputs.Record && e.Port == 0 && !e.isWholeMachine
	switch {
	case e.takesOver():
		if !h.HasExplicitRecord { // else another output has the same record
			s.takeOver(h, e)
		}
		s.giveVars(h, e)
	case isPlainRecord && e.matchedByName:
		if len(h.Facts.Addresses) == 0 && !s.hasAnothersAddress(e) {
			editFacts(h).Addresses = e.Addresses
		}
		s.giveVars(h, e)
	}
	s.giveGroups(h, e)
	s.draft.AddMergedVerdict(h, s.Source, e.subject())
}

// hasAnothersAddress reports whether the state gives one of an entry's addresses to a service or to another machine.
func (s *state) hasAnothersAddress(e *entry) bool {
	return e.Service != "" || slices.ContainsFunc(e.Addresses, func(a address.Address) bool {
		owner := s.machineIndex().byAddress.only(a.Text)
		return owner != nil && owner != e.machine && owner.Included()
	})
}

// takeOver lets an explicit record name a machine and say how to reach it.
func (s *state) takeOver(h *draft.Host, e *entry) {
	h.HasExplicitRecord = true
	if e.HostName != "" {
		h.ProposedName, h.ProposedBy = e.HostName, e.subject()
		h.Naming = draft.NameWritten
	}
	given := s.addressOf(e)
	if given == nil {
		return
	}
	text, _ := given.(string)
	if !e.isStale(text) {
		s.giveAddress(h, e, given)
		return
	}
	if h.Included() {
		own, _ := s.options.Preference.Choose(h.Facts.Addresses)
		s.draft.Warn("%s: %s gives %s the address %s, but %s has %s, which is used. Apply again to refresh the output",
			s.Source.Location, e.subject(), h.ProposedName, text, h.Origin.Subject(), cmp.Or(own.Text, h.Facts.Addresses[0].Text))
	}
}

// addressOf returns the address that an explicit record gives its machine, or nil.
func (s *state) addressOf(e *entry) any {
	if e.Host != nil {
		return e.Host
	}
	chosen, found := s.options.Preference.Choose(e.Addresses)
	isOnlyItsName := e.Shape == outputs.Listed && e.matchedByName
	if !found || isOnlyItsName {
		return nil
	}
	return chosen.Text
}

// isStale reports whether the entry gives its machine an address that it has lost, or names it and gives one that it does not have.
func (e *entry) isStale(given string) bool {
	if hasLost(e.machine, given) {
		return true
	}
	mayBeForwarded := e.HasAnsibleHost || e.hasOtherPort()
	own := e.machine.Facts.Addresses
	if !e.matchedByName || mayBeForwarded || !address.IsIP(given) || len(own) == 0 {
		return false
	}
	return !slices.ContainsFunc(own, func(a address.Address) bool { return a.Text == given })
}

func hasLost(h *draft.Host, text string) bool {
	return slices.ContainsFunc(h.Facts.Addresses, func(a address.Address) bool { return a.Text == text && a.Standing == address.Lost })
}
