package describe

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/internal/hosts/address"
	"github.com/tf-inventory/tf-inventory/internal/hosts/catalog"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping/internal/claim"
	"github.com/tf-inventory/tf-inventory/mapping/internal/clean"
	"github.com/tf-inventory/tf-inventory/mapping/internal/draft"
	"github.com/tf-inventory/tf-inventory/mapping/internal/parallel"
	"github.com/tf-inventory/tf-inventory/mapping/internal/trace"
)

// A Style presents machines as another inventory tool does. See mapping.Style.
type Style struct {
	Describe  func(Machine) (Look, bool)
	Shared    func(outputs inventory.Map) inventory.Map
	KeepOrder bool
	Groups    []string
	Reads     func(resourceType, attribute string) bool
}

// Machine is what a Style is shown.
type Machine struct {
	Origin  *claim.Origin
	Facts   *catalog.Facts
	Address string
	Options inventory.Map
}

// Look is how a Style presents a machine.
type Look struct {
	Name   string
	Groups []string
	Vars   inventory.Map

	RuleVars inventory.Map
	Filtered string
	Err      error
}

// A presented is a Style's answer on one machine.
type presented struct {
	Look
	isListed bool
}

// present asks the Style about every machine, in parallel if it allows that.
func present(hosts []*draft.Host, o *Options) []presented {
	if o.Style == nil {
		return nil
	}
	answers := make([]presented, len(hosts))
	ask := func(from, to int) error {
		for i := from; i < to; i++ {
			if o.isStyled(hosts[i]) {
				answers[i] = presentOne(hosts[i], o)
			}
		}
		return nil
	}
	if o.Style.Reads == nil {
		_ = ask(0, len(hosts))
	} else {
		_ = parallel.InParts(len(hosts), ask)
	}
	return answers
}

func presentOne(h *draft.Host, o *Options) presented {
	best, _ := address.Best(h.Facts.Addresses)
	if o.Preference != nil {
		best, _ = choosePreferred(h, o.Preference)
		h.LacksAddress = best.Text == ""
	}
	look, isListed := o.Style.Describe(Machine{Origin: h.Origin, Facts: h.Facts, Address: best.Text, Options: h.Written})
	return presented{look, isListed}
}

func applyStyle(d *draft.Draft, h *draft.Host, look presented, o *Options) error {
	h.Written = nil
	h.Notes = nil
	switch {
	case look.Err != nil && h.Included():
		return look.Err
	case look.Filtered != "" || o.Style.Reads != nil && !h.Included():
		h.Exclusion = cmp.Or(h.Exclusion, trace.Exclusion{Verdict: trace.Filtered, Reason: look.Filtered})
		h.Name = clean.Host(dottedAddress(h.Origin)) // the tool never sees it, so no host needs a suffix for its sake
		return nil
	case !look.isListed:
		h.Exclusion = trace.Exclusion{Verdict: trace.NotChosen, Reason: "the tool that compat stands in for does not list it"}
		return nil
	}
	h.RuleVars = look.RuleVars
	h.IsNamedByTool = o.Style.Reads != nil
	h.Name = styledName(cmp.Or(look.Name, h.Name))
	d.Note(h, trace.Name, "", "compat")
	h.Written = slices.Clone(look.Vars) // the Style may hand the same ones to every host
	for _, f := range look.Vars {
		d.Note(h, trace.Variable, f.Key, "compat")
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
