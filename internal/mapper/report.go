package mapper

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// report tells every verdict, and then where each part of each host came from.
func report(d *draft.Draft, inv *inventory.Inventory, tell func(mapping.Decision)) {
	for _, decision := range verdicts(d) {
		tell(decision)
	}
	view := inventory.NewView(inv, inventory.Surroundings{})
	for i, h := range d.Hosts() {
		subject := h.Origin.Subject()
		groups := view.Groups(h.Name)
		// A later decision on one variable replaces an earlier one, so groups come first.
		for _, note := range slices.Concat(inheritedNotes(d, h, groups), standingNotes(h, inv.Hosts[i], groups)) {
			tell(mapping.Decision{Source: h.Origin.Source.Location, Subject: subject, Host: h.Name, About: note.About, Key: note.Key, Reason: note.Reason})
		}
	}
}

// verdicts returns what became of every candidate, and then of everything else.
func verdicts(d *draft.Draft) []mapping.Decision {
	all := make([]mapping.Decision, 0, len(d.Candidates)+len(d.Verdicts))
	for _, h := range d.Candidates {
		all = append(all, verdictOn(h))
	}
	for _, r := range d.Verdicts {
		if r.MergedInto != nil {
			r.Host = r.MergedInto.Name
			r.Reason = mergedReason(r.MergedInto)
		}
		all = append(all, r.Decision)
	}
	return all
}

func verdictOn(h *draft.Host) mapping.Decision {
	decision := mapping.Decision{Source: h.Origin.Source.Location, Subject: h.Origin.Subject(), Host: h.Name, Verdict: mapping.IsHost}
	switch {
	case !h.Included():
		decision.Verdict = h.Exclusion.Verdict
		decision.Reason = h.Exclusion.Reason
	case isUnaddressed(h):
		decision.Verdict = mapping.NameOnly
		decision.Reason = "the state has no address for it, so its name must resolve"
	case fallsBackOnName(h):
		decision.Verdict = mapping.NameOnly
		decision.Reason = "its type has no address, so its name must resolve"
	}
	if h.IsMachine() && h.Origin.Resource.Tainted {
		decision.Reason = strings.TrimPrefix(decision.Reason+", and it is tainted, so the next apply replaces it", ", and ")
	}
	return decision
}

func fallsBackOnName(h *draft.Host) bool {
	return h.AddressKind == address.Name && len(h.Facts.Addresses) == 0 && !h.Writes("ansible_host")
}

func isUnaddressed(h *draft.Host) bool {
	return fallsBackOnName(h) && h.IsMachine() && h.Origin.Type.HasAddresses()
}

func unaddressed(d *draft.Draft) []string {
	var names []string
	for _, h := range d.Hosts() {
		if isUnaddressed(h) {
			names = append(names, h.Name)
		}
	}
	return names
}

func mergedReason(h *draft.Host) string {
	if !h.Included() {
		return "its machine is left out: " + string(h.Exclusion.Verdict)
	}
	return "it describes the same host as " + h.Origin.Subject()
}

// inheritedNotes speaks of the groups that hold h through a child, and of all its groups' variables.
func inheritedNotes(d *draft.Draft, h *draft.Host, groups []*inventory.Group) []draft.Note {
	var notes []draft.Note
	for _, listed := range groups {
		g := d.Group(listed.Name)
		if g.Name != inventory.All && !h.IsIn(g) {
			notes = append(notes, draft.Note{About: mapping.AboutGroup, Key: g.Name, Reason: "a child group"})
		}
		for _, f := range listed.Vars {
			from := g.From(f.Key)
			if from == draft.RecordedLogin {
				from = cmp.Or(h.Facts.LoginFrom, from)
			}
			if from != "" {
				notes = append(notes, draft.Note{About: mapping.AboutVariable, Key: f.Key, Reason: from + ", on the group " + g.Name})
			}
		}
	}
	return notes
}

// standingNotes leaves out the notes on variables and groups that the host lost again.
func standingNotes(h *draft.Host, listed *inventory.Host, groups []*inventory.Group) []draft.Note {
	return slices.DeleteFunc(h.Notes, func(note draft.Note) bool {
		switch note.About {
		case mapping.AboutVariable:
			_, isSet := listed.Vars.Get(note.Key)
			return !isSet
		case mapping.AboutGroup:
			return !slices.ContainsFunc(groups, func(g *inventory.Group) bool { return g.Name == note.Key })
		default:
			return false
		}
	})
}
