package merge

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/outputs"
	"github.com/tf-inventory/tf-inventory/internal/words"
)

// matchLoneAddress gives the one machine without an address the one address output that is named after it.
// If the state has no other machine and no other address, a name of generic words will do.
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
		if isSpare && (isNamedAfter(e.Output, h) || (isAlone && isGeneric(e.Output))) {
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

// genericWords say nothing of which machine an address is.
var genericWords = strings.Fields(`vm instance server host machine node guest domain container lxc ct droplet ssh primary main the
	ip ips ipv4 ipv6 address addresses addr public private external internal static`)

func isGeneric(output string) bool {
	return lists.Every(strings.Fields(wordsOf(output)), func(word string) bool { return slices.Contains(genericWords, word) })
}

// isNamedAfter takes only whole words.
func isNamedAfter(output string, h *draft.Host) bool {
	for _, name := range []string{wordsOf(h.Facts.Name), wordsOf(h.Origin.Block())} {
		before, after, holds := strings.Cut(" "+wordsOf(output)+" ", " "+name+" ")
		if holds && name != "" && !outputs.NamesOtherThing(before+" "+after) {
			return true
		}
	}
	return false
}

func wordsOf(name string) string { return words.Of(strings.ToLower(name)) }
