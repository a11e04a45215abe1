// Package describe gives each host what needs no set-up: its first name, its
// address, the variable tf, its derived groups, and its state's shared values.
package describe

import (
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper/claim"
	"github.com/tf-inventory/tf-inventory/internal/mapper/clean"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/internal/mapper/parallel"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// Hosts describes every candidate.
func Hosts(d *draft.Draft, o *options.Options) error {
	_ = parallel.InParts(len(d.Candidates), func(from, to int) error {
		for _, h := range d.Candidates[from:to] {
			describeAlone(d, h, o)
		}
		return nil
	})
	looks := present(d.Candidates, o)
	if o.Style != nil {
		for _, name := range o.Style.Groups {
			d.WrittenGroup(name)
		}
	}
	groups := grouper{draft: d, Options: o}
	for i, h := range d.Candidates { // in turn, as groups are shared
		if !isStyled(o, h) {
			groups.add(h)
		} else if err := applyStyle(d, h, looks[i], o); err != nil {
			return err
		}
		groups.addLogin(h)
		addWildcards(d, h)
		passOnRemarks(d, h)
	}
	addKeyFiles(d, o)
	shareValues(d, o)
	return nil
}

func passOnRemarks(d *draft.Draft, h *draft.Host) {
	if h.Facts.Extras == nil || !h.Included() {
		return
	}
	if h.Facts.Warning != "" && !h.Origin.Source.IsPlanned {
		d.Warn("%s: %s: %s", h.Origin.Source.Location, h.Origin.Subject(), h.Facts.Warning)
	}
	for _, omitted := range h.Facts.Omitted {
		d.Note(h, mapping.AboutRule, omitted.Key, jsonvar.Text(omitted.Value))
	}
}

func isStyled(o *options.Options, h *draft.Host) bool { return o.Style != nil && h.IsMachine() }

// describeAlone does the part that touches nothing but h.
func describeAlone(d *draft.Draft, h *draft.Host, o *options.Options) {
	if h.IsMachine() && h.Naming == draft.NameDerived {
		nameMachine(d, h)
	}
	takeOptions(d, h)
	if isStyled(o, h) {
		return
	}
	h.Derived = make(inventory.Map, 0, 2)
	chooseAddress(d, h, o)
	tf := tfValue(h, o)
	if len(tf) > 0 {
		d.Derive(h, "tf", tf, "the state")
	}
}

func nameMachine(d *draft.Draft, h *draft.Host) {
	from := h.Facts.NameFrom
	if h.Name == "" {
		h.Name = dottedAddress(h.Origin)
		from = "its Terraform address, as it has no name"
	}
	h.Name = clean.Host(h.Name)
	d.Note(h, mapping.AboutName, "", from)
}

// dottedAddress is a resource's address with its keys as parts: aws_instance.web.0.
func dottedAddress(origin *claim.Origin) string {
	var parts []string
	for _, step := range origin.Modules() {
		parts = append(parts, "module", step.Name, step.Key)
	}
	parts = append(parts, origin.Resource.Type, origin.Block(), origin.Key())
	return clean.Join(parts, ".")
}

// takeOptions adds what the user wrote on the machine, where no record has.
func takeOptions(d *draft.Draft, h *draft.Host) {
	const from = "the machine's description"
	if h.Facts.Extras == nil {
		return
	}
	if h.Facts.Chosen.Text != "" {
		d.WriteMissing(h, inventory.Map{{Key: "ansible_host", Value: h.Facts.Chosen.Text}}, from)
	}
	d.WriteMissing(h, h.Facts.Vars, from)
}
