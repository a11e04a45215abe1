package mapper

import (
	"cmp"

	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

func profiles(d *draft.Draft) map[string]mapping.Profile {
	byName := make(map[string]mapping.Profile, len(d.Hosts()))
	for _, h := range d.Hosts() {
		byName[h.Name] = profileOf(h)
	}
	return byName
}

func profileOf(h *draft.Host) mapping.Profile {
	origin := h.Origin
	p := mapping.Profile{
		Source:    origin.Source.Location,
		Subject:   origin.Subject(),
		Entry:     origin.Entry,
		Kind:      origin.Kind,
		IsMachine: h.IsMachine(),
		Block:     origin.Block(),
		Name:      h.Facts.Name,
		NameFrom:  h.Facts.NameFrom,
	}
	p.Index, _ = origin.Index()
	for _, a := range h.Facts.Addresses {
		p.Addresses = append(p.Addresses, mapping.Address{Text: a.Text, Kind: a.Kind.String(), From: a.From})
	}
	if forwarded, isForwarded := h.Facts.ForwardedTo(int64(cmp.Or(h.OwnPort, 22))); isForwarded {
		a := forwarded.Address
		p.Forwarded = mapping.Address{Text: a.Text, Kind: a.Kind.String(), From: a.From, Port: forwarded.PublicPort}
	}
	return p
}

func groupOrigins(d *draft.Draft, inv *inventory.Inventory) map[string][]mapping.GroupOrigin {
	byName := map[string][]mapping.GroupOrigin{}
	for _, listed := range inv.Groups {
		if origins := d.Group(listed.Name).Origins; origins != nil {
			byName[listed.Name] = origins
		}
	}
	return byName
}
