package mapping

import (
	"cmp"
	"strings"
	"unicode"
)

// applyStyle lets the Style present a machine.
func (b *build) applyStyle(h *host) {
	shown := Machine{Resource: h.resource, State: h.state.State, Attributes: h.attributes([]string{"all"}), Name: h.facts.Name}
	b.takeOptions(h)
	shown.Options, h.vars = h.vars, nil
	if best, ok := b.preference.Choose(h.facts.Addresses); ok {
		shown.Address = best.Text
	}
	look, ok := b.rules.Style.Describe(shown)
	h.notes = nil
	if !ok {
		h.verdict, h.reason = NotChosen, "the tool that compat stands in for does not list it"
		return
	}
	// The tool's names stay, unless one could pass for an option or steer a terminal.
	h.name = cmp.Or(withoutTemplates(look.Name), h.name)
	if strings.HasPrefix(h.name, "-") || strings.ContainsFunc(h.name, unicode.IsControl) {
		h.name = cleanName(h.name)
	}
	b.note(h, AboutName, "", "compat")
	h.vars = look.Vars
	for _, f := range look.Vars {
		b.note(h, AboutVariable, f.Key, "compat")
	}
	rank := 0
	if b.rules.Style.KeepOrder {
		b.lastRank++
		rank = b.lastRank
	}
	for _, name := range look.Groups {
		b.join(h, b.derivedGroup(true, name), rank, "compat")
	}
}
