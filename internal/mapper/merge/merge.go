// Package merge decides which candidates are one host, so that a machine is one host however many
// outputs and declarations describe it, and two machines never are.
//
// The entries of outputs come first. What they mean depends on what else there is:
//
//   - Beside machines, an entry describes the machine that has its name, its address or its id (beside.go).
//   - Where outputs are all there is, each entry is a host (own.go). Two with one name are the
//     same host only if more than that name shows it (same.go).
//
// An entry is explicit if it is plainly meant as a host: it has ansible_host or port 22, is in an
// inventory, or its output is named in the config. Only such an entry can rename a machine or move it.
//
// Declarations come second, and merge by name across all states. The config's groups come last, so their variables win.
package merge

import (
	"fmt"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/find"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
)

// Hosts gives an empty draft a host for each machine, and the groups of the states and of the config.
func Hosts(d *draft.Draft, sets []*find.Candidates, o *options.Options) error {
	states := make([]*state, len(sets))
	for i, set := range sets {
		d.Sources = append(d.Sources, set.Source)
		states[i] = newState(d, set, o)
	}
	declared := newDeclarations(d)
	outputsAreAll := !slices.ContainsFunc(sets, givesOtherHosts)
	for _, s := range states {
		d.AddVerdicts(s.OutputsSkipped...)
		if err := declared.addGroups(s.OutputGroups); err != nil {
			return fmt.Errorf("%s: %w", s.Source.Location, err)
		}
		switch {
		case outputsAreAll || s.OutputsAlone:
			s.takeOwnHosts(s.entries(), s.whyNotHostWithoutMachines(false))
		case s.ManagesNothing && len(s.Machines) == 0:
			s.takeOwnHosts(s.entries(), s.whyNotHostWithoutMachines(true))
		default:
			s.takeEntriesBesideMachines()
		}
	}
	for _, s := range states {
		if err := declared.addGroups(s.DeclaredGroups); err != nil {
			return fmt.Errorf("%s: %w", s.Source.Location, err)
		}
		declared.addHosts(s)
		s.takeMentions()
	}
	if err := declared.conflict(); err != nil {
		d.Refuse("declarations", err)
	}
	for _, h := range d.Candidates {
		takeBootAddresses(h)
	}
	addConfigGroups(d, o)
	return nil
}

// takeBootAddresses is for a machine to which no output gave an address either.
func takeBootAddresses(h *draft.Host) {
	if len(h.Facts.Addresses) > 0 || len(h.Facts.BootAddresses) == 0 {
		return
	}
	facts := editFacts(h)
	facts.Addresses = facts.BootAddresses
	facts.Static = facts.Addresses[0].Kind != address.IPv6
}

// givesOtherHosts reports whether a state has something better than outputs to go by.
func givesOtherHosts(set *find.Candidates) bool {
	hasMachines := set.Uses.Machines && len(set.Machines) > 0
	declaresInstead := set.Uses.Declarations && !set.Uses.Outputs
	return hasMachines || declaresInstead
}

// A state is one state's candidates while they are merged into the draft.
type state struct {
	*find.Candidates
	options *options.Options
	draft   *draft.Draft

	firstRank draft.Rank            // of those that are set aside for the groups that have an order of their own
	machines  []*draft.Host         // candidates only if the state uses them
	index     *machineIndex         // made on first use
	ownHosts  map[string][]*ownHost // the entries that are hosts of their own, by name
}

func newState(d *draft.Draft, set *find.Candidates, o *options.Options) *state {
	s := &state{Candidates: set, options: o, draft: d, ownHosts: map[string][]*ownHost{}}
	s.firstRank = d.NextRanks(len(set.Entries))
	hosts := make([]draft.Host, len(set.Machines))
	s.machines = make([]*draft.Host, len(hosts))
	for i := range set.Machines {
		m := &set.Machines[i]
		hosts[i] = machineHost(m)
		s.machines[i] = &hosts[i]
	}
	if set.Uses.Machines {
		d.Candidates = append(d.Candidates, s.machines...)
	}
	d.AddVerdicts(set.MachinesSkipped...)
	d.Warnings = append(d.Warnings, set.Warnings...)
	for _, refusal := range set.Refusals {
		d.Refuse(refusal.Error(), refusal)
	}
	return s
}

func machineHost(m *find.Machine) draft.Host {
	h := draft.Host{Origin: &m.Origin, Facts: &m.Facts, Exclusion: m.Exclusion}
	h.ProposedName, h.ProposedBy = draft.SafeHostName(m.Facts.Name), m.Facts.NameFrom
	if m.Facts.Name == "" {
		h.ProposedName, h.ProposedBy = m.Origin.DottedAddress(), "its Terraform address, as it has no name"
	}
	return h
}
