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

// whyNotHostWithoutMachines returns why an entry is not a host in a state whose outputs are all there is to go by, or "".
// hasMachinesElsewhere is set if another state has machines, whose services this one may list.
func (s *state) whyNotHostWithoutMachines(hasMachinesElsewhere bool) func(*entry) string {
	hasRecords := slices.ContainsFunc(s.Entries, func(e find.Entry) bool { return e.Shape != outputs.Plain })
	return func(e *entry) string {
		switch {
		case e.Explicit:
			return ""
		case hasRecords && e.Shape == outputs.Plain:
			return `beside records, a plain address is not a host (name the output in "outputs" to make it one)`
		case e.Service != "":
			return "it is the address of " + e.Service + `, which is not a machine (name the output in "outputs" to make it a host)`
		case hasMachinesElsewhere && e.hasOtherPort():
			return `beside machines, a record with a port other than 22 is a service (ansible_host or "outputs" makes it a host)`
		}
		return ""
	}
}

// takeOwnHosts makes hosts of the entries that are not about a machine. whyNot is "" for those that may be one.
func (s *state) takeOwnHosts(entries []entry, whyNot func(*entry) string) {
	// The first entry to give a host an address or a variable wins, so the best go first.
	var explicit, named, nameless, notHosts []*entry
	s.rank(entries)
	for i := range entries {
		e := &entries[i]
		switch {
		case whyNot(e) != "":
			notHosts = append(notHosts, e)
		case e.HostName == "":
			nameless = append(nameless, e)
		case e.Explicit:
			explicit = append(explicit, e)
		default:
			named = append(named, e)
		}
	}

	byAddress := hostIndex{}
	for _, e := range slices.Concat(explicit, named, nameless) {
		h := s.hostOfSameName(e)
		isBareAddress := e.Shape == outputs.Plain && e.HostName == ""
		if h == nil && isBareAddress {
			h = hostAt(e, byAddress)
		}
		// Without a name, only its port tells a container from the others on its machine.
		if h != nil && e.HostName == "" && e.Port != 0 && jsonvar.Member[int64](h.Written, "ansible_port") != e.Port {
			h = nil
		}
		if h == nil {
			h = s.newHost(e)
			for _, a := range e.Addresses {
				byAddress.add(a.Text, h.Host)
			}
		} else {
			s.draft.AddMergedVerdict(h.Host, s.Source, e.subject())
		}
		h.entries = append(h.entries, e)
		s.giveGroups(h.Host, e)
		if !h.runsService(e) {
			s.giveDetails(h.Host, e)
		}
	}

	// An entry that cannot be a host may still put one in its groups.
	for _, e := range notHosts {
		h := cmp.Or(s.hostOfSameName(e), hostAt(e, byAddress))
		if h == nil {
			s.draft.AddVerdicts(s.Source.Decide(e.subject(), mapping.NoMachine, whyNot(e)))
			continue
		}
		s.draft.AddMergedVerdict(h.Host, s.Source, e.subject())
		h.entries = append(h.entries, e)
		s.giveGroups(h.Host, e)
	}
}

func (e *entry) nameOrAddress() string { return cmp.Or(e.HostName, e.Address()) }

// hostOfSameName returns the host that an earlier entry made and that e describes too, or nil.
func (s *state) hostOfSameName(e *entry) *ownHost {
	for _, h := range s.ownHosts[e.nameOrAddress()] {
		if h.isDescribedBy(e) {
			return h
		}
	}
	return nil
}

// hostAt returns the one host at an entry's address, or nil.
func hostAt(e *entry, byAddress hostIndex) *ownHost {
	if h := byAddress.only(e.Address()); h != nil {
		return &ownHost{Host: h}
	}
	return nil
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
		h.Facts.Addresses = append(h.Facts.Addresses, e.Addresses...) // these facts are the host's own, and not shared
	}
	s.giveVars(h, e)
}
