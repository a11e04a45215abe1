package mapper

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/words"
)

// joinDuplicates makes one host of a machine that two states manage, as while it is moved from one to the other.
// It runs once the hosts have their derived groups, so that the host keeps those of both.
func joinDuplicates(d *draft.Draft) {
	if len(d.Sources) < 2 {
		return
	}
	type identity struct{ resourceType, id string }
	firsts := map[identity][]*draft.Host{}
	var pairs []string
	d.Candidates = slices.DeleteFunc(d.Candidates, func(h *draft.Host) bool {
		if !h.IsMachine() || !h.Included() || h.Facts.ID == "" {
			return false
		}
		key := identity{h.Origin.Resource.Type, h.Facts.ID}
		i := slices.IndexFunc(firsts[key], func(first *draft.Host) bool { return areSameMachine(first, h) })
		if i < 0 {
			firsts[key] = append(firsts[key], h)
			return false
		}
		first := firsts[key][i]
		d.Absorb(first, h)
		pairs = append(pairs, first.Origin.Place()+" is also "+h.Origin.Place())
		return true
	})
	if pairs != nil {
		d.Warn("a machine that is in two states is one host, with the groups of both: %s", words.List(pairs, 3))
	}
}

// areSameMachine takes machines of one type and id. Ids and private addresses repeat between sites, so their states must agree.
func areSameMachine(a, b *draft.Host) bool {
	if a.Origin.Source == b.Origin.Source || !a.Origin.Source.AgreesWith(b.Origin.Source) {
		return false
	}
	return slices.ContainsFunc(a.Facts.Addresses, func(mine address.Address) bool {
		isShared := slices.ContainsFunc(b.Facts.Addresses, func(theirs address.Address) bool { return theirs.Text == mine.Text })
		return isShared && address.IsIP(mine.Text)
	})
}
