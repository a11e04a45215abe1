// Package describe gives each host what needs no set-up: its address, the variable tf,
// its derived groups, and the values that its state shares.
//
// The options.Mode describes the machines, and its three kinds are here too. BuiltIn treats them as any
// other host. A StateTool or a CloudPlugin lists them as the tool that "compat" replaces would.
// Those two are data, which package compat fills in, so nothing here names a tool.
package describe

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// Hosts describes every candidate, those that are left out too.
func Hosts(d *draft.Draft, o *options.Options) error {
	machines := make([]*draft.Host, 0, len(d.Candidates))
	var others []*draft.Host
	for _, h := range d.Candidates {
		addMachineOptions(d, h)
		if h.IsMachine() {
			machines = append(machines, h)
		} else {
			others = append(others, h)
		}
	}
	if err := o.Mode.Describe(d, machines, o); err != nil {
		return err
	}
	FromFacts(d, others, o)

	wantsLogin := slices.Contains(o.SSHFromState, "login")
	for _, h := range d.Candidates {
		if wantsLogin {
			joinLoginGroup(d, h)
		}
		addWildcards(d, h)
		addCatalogWarnings(d, h)
	}
	addKeyFiles(d, o)
	shareValues(d, o)
	return nil
}

// FromFacts gives hosts the address, the variable tf and the derived groups that follow from their facts.
func FromFacts(d *draft.Draft, hosts []*draft.Host, o *options.Options) {
	lists.EachInParallel(len(hosts), func(i int) {
		h := hosts[i]
		h.Derived = make(inventory.Map, 0, 2)
		chooseAddress(d, h, o)
		if tf := tfValue(h, o); len(tf) > 0 {
			d.Derive(h, "tf", tf, "the state")
		}
	})
	groups := grouper{draft: d, Options: o}
	for _, h := range hosts { // in turn, as groups are shared
		groups.add(h)
	}
}

// addMachineOptions adds the variables that the user wrote on the machine, where no record has set them.
func addMachineOptions(d *draft.Draft, h *draft.Host) {
	const from = "the machine's description"
	if h.Facts.Extras == nil {
		return
	}
	if h.Facts.Chosen.Text != "" {
		d.WriteMissing(h, inventory.Map{{Key: "ansible_host", Value: h.Facts.Chosen.Text}}, from)
	}
	d.WriteMissing(h, h.Facts.Vars, from)
}

func addCatalogWarnings(d *draft.Draft, h *draft.Host) {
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
