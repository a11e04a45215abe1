package merge

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/hosts/address"
	"github.com/tf-inventory/tf-inventory/mapping/internal/claim"
	"github.com/tf-inventory/tf-inventory/mapping/internal/clean"
	"github.com/tf-inventory/tf-inventory/mapping/internal/draft"
	"github.com/tf-inventory/tf-inventory/mapping/internal/trace"
)

func isOfFirstRelease(m claim.Machine) bool { return !m.Origin.Type.IsAdded }

func (s *state) hasOnlyAddedMachines() bool {
	return s.Uses.Machines && len(s.Machines) > 0 && !slices.ContainsFunc(s.Machines, isOfFirstRelease)
}

// takeEntriesBeforeMachines is for a state whose machines the first release did not know. Its outputs were
// the way to get hosts, so those keep their names and addresses, and each takes the place of its machine.
func (s *state) takeEntriesBeforeMachines(objection func(*entry) string) {
	entries := s.entries()
	isTaken := map[*draft.Host]bool{}
	for i := range entries {
		e := &entries[i]
		e.match(s.machineIndex())
		if objection(e) == "" {
			isTaken[e.machine] = true
		}
	}
	firstRank := s.draft.NextRanks(len(entries))
	var own []entry
	for i := range entries {
		e := &entries[i]
		if e.machine == nil || isTaken[e.machine] {
			own = append(own, *e)
		} else {
			s.describeMachine(e, firstRank+draft.Rank(i))
		}
	}
	s.takeOwnHosts(own, objection)
	s.replaceMachines(own)
}

func (s *state) replaceMachines(entries []entry) {
	successors := map[*draft.Host]*draft.Host{}
	for _, e := range entries {
		if e.machine != nil && e.host != nil && successors[e.machine] == nil && !e.host.IsMachine() {
			successors[e.machine] = e.host
			s.becomeMachine(e.host, e.machine)
		}
	}
	s.draft.Candidates = slices.DeleteFunc(s.draft.Candidates, func(h *draft.Host) bool { return successors[h] != nil })
	for i, machine := range s.machines {
		switch {
		case successors[machine] != nil:
			s.machines[i] = successors[machine]
		case machine.Included():
			s.yieldToEntries(machine)
		}
	}
	s.index = nil
}

// yieldToEntries leaves out a machine that the user did not ask for, and keeps one from an entry's name.
func (s *state) yieldToEntries(machine *draft.Host) {
	switch {
	case s.options.OnlyDescribed:
		machine.Exclusion = trace.Exclusion{Verdict: trace.NotChosen, Reason: "no entry of the named outputs stands for it"}
	case s.ownHosts[clean.Host(machine.Name)] != nil:
		machine.Name = "" // it is called by its Terraform address
	}
}

// becomeMachine gives h a machine's groups and attributes, and nothing that changes how it is reached.
func (s *state) becomeMachine(h, machine *draft.Host) {
	s.draft.RemarkMerged(h, s.Source.Name, h.Origin.Subject())
	facts := *machine.Facts
	facts.Name = h.Name
	facts.Addresses = h.Facts.Addresses
	facts.BootAddresses = nil
	facts.Static = false
	facts.Extras = nil
	facts.Tags = slices.Clip(facts.Tags)
	for _, t := range h.Facts.Tags {
		facts.AddTag(t)
	}
	h.Facts = &facts
	h.Origin = machine.Origin
	h.KeepsName = s.draft.Group(h.Name) == nil
	if address.IsIP(h.Name) { // a machine's derived name would lose its colons
		h.Naming = draft.NameWritten
	}
}
