package describe

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
)

func chooseAddress(d *draft.Draft, h *draft.Host, o *options.Options) {
	facts := h.Facts
	hasNothingToChoose := !h.IsMachine() && len(facts.Addresses) == 0
	if hasNothingToChoose || h.Writes("ansible_host") {
		return
	}
	hasAccess := facts.Extras != nil && facts.Access.Address.Text != ""
	var chosen address.Address
	found := true
	switch {
	case o.Preference != nil:
		forwarded, _ := facts.ForwardedTo(sshPort(h, o))
		chosen, found = PreferredAddress(h, o.Preference, forwarded.Address)
		if chosen.Kind == address.Forwarded && forwarded.Port != 0 {
			takeForwardedPort(d, h, forwarded)
		}
		h.KeepsAddress = h.KeepsAddress || chosen.Kind == address.ID
		if hasAccess && facts.Access.Port != 0 && chosen.Text == facts.Access.Address.Text {
			deriveAccess(d, h, facts.Access)
		}
	case hasAccess && !h.HasExplicitRecord:
		chosen = facts.Access.Address
		deriveAccess(d, h, facts.Access)
	case facts.Static:
		chosen = facts.Addresses[0]
	case len(facts.Addresses) > 0:
		chosen, _ = address.Best(facts.Addresses)
	default:
		chosen = nameAsAddress(h)
	}
	h.AddressKind = chosen.Kind
	h.LacksAddress = !found
	if chosen.Text == "" {
		return
	}
	from := chosen.From
	if d.Tracing() && chosen.Kind != address.Name {
		from = fmt.Sprintf("%s (%s)", from, chosen.Kind)
	}
	d.Derive(h, "ansible_host", chosen.Text, from)
}

// sshPort returns the port that the machine itself listens on, as far as is known before the rules.
func sshPort(h *draft.Host, o *options.Options) int64 {
	port, err := strconv.ParseInt(cmp.Or(h.Written.Text("ansible_port"), o.Port), 10, 32)
	if err != nil {
		return 22
	}
	return port
}

func takeForwardedPort(d *draft.Draft, h *draft.Host, forwarded catalog.Forwarded) {
	h.OwnPort = uint16(forwarded.Port)
	if h.Writes("ansible_port") {
		d.Write(h, "ansible_port", forwarded.PublicPort, forwarded.Address.From)
	} else {
		d.Derive(h, "ansible_port", forwarded.PublicPort, forwarded.Address.From)
	}
}

// PreferredAddress chooses by the key "address". forwarded is zero unless a router leads to the host.
func PreferredAddress(h *draft.Host, preference address.Preference, forwarded address.Address) (address.Address, bool) {
	choices := append(slices.Clip(h.Facts.Addresses), nameAsAddress(h))
	if forwarded.Text != "" {
		choices = append(choices, forwarded)
	}
	id, isUsable := address.OfID(h.Facts.ID)
	if isUsable {
		choices = append(choices, id)
	}
	return preference.Choose(choices)
}

// nameAsAddress has no text if the name cannot be a DNS name.
func nameAsAddress(h *draft.Host) address.Address {
	own := draft.SafeHostName(cmp.Or(h.Facts.Name, h.ProposedName))
	name, _ := address.Parse(own, address.Name)
	if address.ReachesElsewhere(own) {
		name.Text = own + ".invalid"
	}
	name.Kind = address.Name
	name.From = "its name"
	return name
}

func deriveAccess(d *draft.Draft, h *draft.Host, access catalog.Access) {
	if access.Port == 0 {
		d.Derive(h, "ansible_connection", access.Connection, access.Address.From)
		return
	}
	h.KeepsAddress = true
	d.Derive(h, "ansible_port", access.Port, access.Address.From)
}
