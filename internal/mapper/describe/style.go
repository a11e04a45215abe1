package describe

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/mapper/claim"
	"github.com/tf-inventory/tf-inventory/internal/mapper/clean"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/internal/mapper/parallel"
	"github.com/tf-inventory/tf-inventory/internal/mapper/style"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// A presented is a Style's answer on one machine.
type presented struct {
	style.Look
	isListed bool
}

// present asks the Style about every machine, in parallel if it allows that.
func present(hosts []*draft.Host, o *options.Options) []presented {
	if o.Style == nil {
		return nil
	}
	answers := make([]presented, len(hosts))
	ask := func(from, to int) error {
		for i := from; i < to; i++ {
			if isStyled(o, hosts[i]) {
				answers[i] = presentOne(hosts[i], o)
			}
		}
		return nil
	}
	if o.Style.Plugin == nil {
		_ = ask(0, len(hosts))
	} else {
		_ = parallel.InParts(len(hosts), ask)
	}
	return answers
}

func presentOne(h *draft.Host, o *options.Options) presented {
	best, _ := address.Best(h.Facts.Addresses)
	if o.Preference != nil {
		best, _ = choosePreferred(h, o.Preference, address.Address{})
		h.LacksAddress = best.Text == ""
	}
	look, isListed := o.Style.Describe(show(h, best.Text, o.Style))
	return presented{look, isListed}
}

func show(h *draft.Host, bestAddress string, to *style.Style) style.Machine {
	origin := h.Origin
	shown := style.Machine{
		Resource:  origin.Resource,
		State:     origin.Source.State,
		Name:      h.Facts.Name,
		Address:   bestAddress,
		Options:   h.Written,
		Addresses: make([]mapping.Address, 0, len(h.Facts.Addresses)),
		Tags:      h.Facts.Tags,
		Stopped:   h.Facts.Stopped,
		Windows:   h.Facts.Windows,
	}
	if to.Plugin == nil {
		shown.Attributes = origin.PickAttributes(claim.Selection{All: true}).Values
	}
	if origin.Type.HasSecrets(origin.Resource) {
		shown.IsSecret = origin.IsSecret
	}
	for _, a := range h.Facts.Addresses {
		if a.Standing != address.Lost {
			shown.Addresses = append(shown.Addresses, mapping.Address{Text: a.Text, Kind: a.Kind.String(), From: a.From})
		}
	}
	return shown
}

func applyStyle(d *draft.Draft, h *draft.Host, look presented, o *options.Options) error {
	h.Written = nil
	h.Notes = nil
	switch {
	case look.Err != nil && h.Included():
		return look.Err
	case look.Filtered != "" || (o.Style.Plugin != nil && !h.Included()):
		h.Exclusion = cmp.Or(h.Exclusion, claim.Exclusion{Verdict: mapping.Filtered, Reason: look.Filtered})
		h.Name = clean.Host(dottedAddress(h.Origin)) // the tool never sees it, so no host needs a suffix for its sake
		return nil
	case !look.isListed:
		h.Exclusion = claim.Exclusion{Verdict: mapping.NotChosen, Reason: `the tool that "compat" replaces does not list it`}
		return nil
	}
	h.RuleVars = look.RuleVars
	h.IsNamedByTool = o.Style.Plugin != nil || o.Style.KeepsNamesakes
	h.Name = styledName(cmp.Or(look.Name, h.Name))
	d.Note(h, mapping.AboutName, "", "compat")
	h.Written = slices.Clone(look.Vars) // the Style may hand the same ones to every host
	for _, f := range look.Vars {
		d.Note(h, mapping.AboutVariable, f.Key, "compat")
	}
	rank := draft.Unranked
	if o.Style.KeepOrder {
		rank = d.NextRanks(1)
	}
	for _, name := range look.Groups {
		d.Join(h, d.DerivedGroup(draft.Verbatim, name), rank, "compat")
	}
	return nil
}

// styledName keeps the tool's name, unless it could pass for an option or steer a terminal.
func styledName(name string) string {
	name = clean.WithoutTemplates(name)
	if strings.HasPrefix(name, "-") || strings.ContainsFunc(name, unicode.IsControl) {
		return clean.Host(name)
	}
	return name
}
