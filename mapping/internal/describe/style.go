package describe

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/internal/hosts/address"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping/internal/claim"
	"github.com/tf-inventory/tf-inventory/mapping/internal/clean"
	"github.com/tf-inventory/tf-inventory/mapping/internal/draft"
	"github.com/tf-inventory/tf-inventory/mapping/internal/trace"
)

// A Style presents machines as another inventory tool does. See mapping.Style.
type Style struct {
	Describe  func(Machine) (Look, bool)
	Shared    func(outputs inventory.Map) inventory.Map
	KeepOrder bool
}

// Machine is what a Style is shown.
type Machine struct {
	Origin  *claim.Origin
	Name    string
	Address string
	Options inventory.Map
}

// Look is how a Style presents a machine.
type Look struct {
	Name   string
	Groups []string
	Vars   inventory.Map
}

func applyStyle(d *draft.Draft, h *draft.Host, o *Options) {
	best, _ := address.Best(h.Facts.Addresses)
	if o.Preference != nil {
		best, _ = o.Preference.Choose(append(slices.Clip(h.Facts.Addresses), nameAsAddress(h)))
		h.LacksAddress = best.Text == ""
	}
	look, isListed := o.Style.Describe(Machine{Origin: h.Origin, Name: h.Facts.Name, Address: best.Text, Options: h.Written})
	h.Written = nil
	h.Notes = nil
	if !isListed {
		h.Exclusion = trace.Exclusion{Verdict: trace.NotChosen, Reason: "the tool that compat stands in for does not list it"}
		return
	}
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
}

// styledName keeps the tool's name, unless it could pass for an option or steer a terminal.
func styledName(name string) string {
	name = clean.WithoutTemplates(name)
	if strings.HasPrefix(name, "-") || strings.ContainsFunc(name, unicode.IsControl) {
		return clean.Host(name)
	}
	return name
}
