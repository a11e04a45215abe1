package merge

import (
	"cmp"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/find"
	"github.com/tf-inventory/tf-inventory/internal/outputs"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// ports says which records can be hosts without being explicit.
type ports bool

const (
	anyPort     ports = false
	onlySSHPort ports = true // beside other states' machines, the rest are their services
)

// objectAlone returns the objection for a state whose outputs are all there is to go by.
func (s *state) objectAlone(allowed ports) func(*entry) string {
	isService := func(e *entry) string {
		switch {
		case e.Explicit:
			return ""
		case e.Service != "":
			return "it is the address of " + e.Service + `, which is not a machine (name the output in "outputs" to make it a host)`
		case allowed == onlySSHPort && e.hasOtherPort():
			return `beside machines, a record with a port other than 22 is a service (ansible_host or "outputs" makes it a host)`
		}
		return ""
	}
	hasRecords := slices.ContainsFunc(s.Entries, func(e find.Entry) bool { return e.Shape != outputs.Plain })
	return func(e *entry) string {
		if hasRecords && e.Shape == outputs.Plain && !e.Explicit {
			return `beside records, a plain address is not a host (name the output in "outputs" to make it one)`
		}
		return isService(e)
	}
}

// A turn is when an entry is taken. The first to give an address or a variable wins.
type turn int

const (
	explicitTurn turn = iota
	namedTurn
	namelessTurn // these may only repeat an address
	groupsTurn   // these can be no host, but may put one in a group
	turns
)

func turnOf(e *entry, qualifies bool) turn {
	switch {
	case !qualifies:
		return groupsTurn
	case e.HostName == "":
		return namelessTurn
	case e.Explicit:
		return explicitTurn
	}
	return namedTurn
}

// takeOwnHosts makes hosts of the entries to which there is no objection.
func (s *state) takeOwnHosts(entries []entry, objection func(*entry) string) {
	byAddress := hostIndex{}
	firstRank := s.draft.NextRanks(len(entries))
	for now := range turns {
		for i := range entries {
			e := &entries[i]
			if turnOf(e, objection(e) == "") != now {
				continue
			}
			h := s.knownHost(e, now, byAddress)
			switch {
			case h != nil:
				s.draft.AddMergedVerdict(h.Host, s.Source, e.subject())
			case now == groupsTurn:
				s.draft.AddVerdicts(s.Source.Decide(e.subject(), mapping.NoMachine, objection(e)))
				continue
			default:
				h = s.newHost(e)
				for _, a := range e.Addresses {
					byAddress.add(a.Text, h.Host)
				}
			}
			h.entries = append(h.entries, e)
			s.giveGroups(h.Host, e, firstRank+draft.Rank(i))
			// A service's record does not move the host that shares its name.
			isService := h.HasExplicitRecord && !e.Explicit && e.Port != 0
			if now != groupsTurn && !isService {
				s.giveDetails(h.Host, e)
			}
		}
	}
}

func (e *entry) nameOrAddress() string { return cmp.Or(e.HostName, e.Address()) }

// knownHost returns the host that an earlier entry made and that e describes too, or nil.
func (s *state) knownHost(e *entry, now turn, byAddress hostIndex) *ownHost {
	var h *ownHost
	alike := s.ownHosts[e.nameOrAddress()]
	if i := slices.IndexFunc(alike, func(h *ownHost) bool { return h.isDescribedBy(e) }); i >= 0 {
		h = alike[i]
	}
	isBareAddress := e.Shape == outputs.Plain && e.HostName == ""
	if atAddress := byAddress.only(e.Address()); h == nil && atAddress != nil && (isBareAddress || now == groupsTurn) {
		h = &ownHost{Host: atAddress}
	}
	if h == nil {
		return nil
	}
	differsInPort := e.Port != 0 && jsonvar.Member[int64](h.Written, "ansible_port") != e.Port
	if now == namelessTurn && differsInPort {
		return nil
	}
	return h
}

func (s *state) newHost(e *entry) *ownHost {
	if e.RivalKeys != nil {
		s.draft.Refuse(e.subject(), hint.Errorf("%s: the objects of %s have several addresses, under %s", s.Source.Location, e.subject(), words.List(e.RivalKeys, 5)).
			Hint(`call the one to connect to "host" or "ansible_host", or leave the output out with "outputs"`))
	}
	name := e.nameOrAddress()
	h := &draft.Host{
		ProposedName:      name,
		ProposedBy:        e.subject(),
		Origin:            &draft.Origin{Source: s.Source, Kind: mapping.FromOutput, Resource: e.File, Output: e.Output, Entry: name},
		Facts:             &catalog.Facts{ID: e.ID, InstanceUID: e.ID, Tags: e.Tags},
		Exclusion:         e.Exclusion,
		HasExplicitRecord: e.Explicit,
	}
	if e.File != nil {
		h.Origin.Kind = mapping.FromFile
	}
	if e.HostName != "" {
		h.Naming = draft.NameWritten
	}
	if e.Shape != outputs.Listed {
		h.Facts.Name = e.HostName
	}
	if e.HostName != "" && slices.ContainsFunc(s.ownHosts[name], func(other *ownHost) bool { return other.Origin.Output == e.Output }) {
		h.Origin.Entry += " at " + e.Address()
	}
	if len(e.Groups) > 0 {
		h.Origin.Group = e.Groups[len(e.Groups)-1].Group
	}
	own := &ownHost{Host: h}
	s.ownHosts[name] = append(s.ownHosts[name], own)
	s.draft.Candidates = append(s.draft.Candidates, h)
	return own
}

// giveDetails gives a host of its own what an entry has and it still lacks.
func (s *state) giveDetails(h *draft.Host, e *entry) {
	if e.Host != nil && !h.Writes("ansible_host") {
		s.giveAddress(h, e, e.Host)
	}
	if e.Shape != outputs.Listed {
		h.Facts.Addresses = append(h.Facts.Addresses, e.Addresses...) // these facts are no claim's
	}
	s.giveVars(h, e)
}
