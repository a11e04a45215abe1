package merge

import (
	"cmp"

	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// takeMentions gives groups to the hosts that the state mentions by name or address.
func (s *state) takeMentions() {
	if len(s.Mentions) == 0 {
		return
	}
	byName, byAddress := hostIndex{}, hostIndex{}
	for _, h := range s.draft.Candidates {
		if h.Origin.Source != s.Source {
			continue
		}
		byName.add(draft.SafeNameOrAddress(h.ProposedName), h)
		byAddress.add(h.Written.Text("ansible_host"), h)
		for _, a := range h.Facts.Addresses {
			if a.Text != h.Written.Text("ansible_host") {
				byAddress.add(a.Text, h)
			}
		}
	}
	for _, m := range s.Mentions {
		h := cmp.Or(byName.only(draft.SafeNameOrAddress(m.Host)), byAddress.only(m.Host))
		if h == nil {
			continue
		}
		for _, name := range m.Groups {
			origin := mapping.GroupOrigin{Kind: mapping.ByPlaybook, Value: name}
			s.draft.JoinWeakly(h, s.draft.DerivedGroup(origin, draft.Safe, name), m.Subject)
		}
	}
}
