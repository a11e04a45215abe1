package merge

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/hosts/outputs"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
)

// matchLoneAddress gives the one machine without an address the one address output that is named after it.
// If the state has no other machine and no other address, the name does not matter.
func (s *state) matchLoneAddress(entries []entry) {
	lacking := slices.DeleteFunc(slices.Clone(s.machines), func(h *draft.Host) bool { return !h.Included() || len(h.Facts.Addresses) > 0 })
	if len(lacking) != 1 {
		return
	}
	h := lacking[0]
	isAlone := len(s.machines) == 1 && len(entries) == 1
	var offers []*entry
	for i := range entries {
		e := &entries[i]
		if e.machine == h { // an output speaks of it by name
			return
		}
		isSpare := e.machine == nil && e.Shape == outputs.Plain && !e.Explicit && e.Service == ""
		if isSpare && (isNamedAfter(e.Output, h) || (isAlone && !namesOtherThing(wordsOf(e.Output)))) {
			offers = append(offers, e)
		}
	}
	if len(offers) != 1 {
		return
	}
	offers[0].machine = h
	given := offers[0].Addresses[0]
	given.From = offers[0].subject()
	facts := editFacts(h)
	facts.Addresses = append(facts.Addresses, given)
}

// otherThings are words for the addresses that stand beside a machine's own.
var otherThings = []string{"gateway", "gw", "dns", "nameserver", "netmask", "mask", "subnet", "network", "cidr", "lb", "vip"}

func namesOtherThing(text string) bool {
	return slices.ContainsFunc(strings.Fields(text), func(word string) bool { return slices.Contains(otherThings, word) })
}

func isNamedAfter(output string, h *draft.Host) bool {
	outputWords := " " + wordsOf(output) + " "
	for _, name := range []string{wordsOf(h.Facts.Name), wordsOf(h.Origin.Block())} {
		if len(name) < 3 { // too short to be taken for the start of a word
			name += " "
		}
		before, after, holds := strings.Cut(outputWords, " "+name)
		if holds && name != " " && !namesOtherThing(before+" "+after) {
			return true
		}
	}
	return false
}

func wordsOf(name string) string { return words.Of(strings.ToLower(name)) }
