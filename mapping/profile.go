package mapping

import "github.com/tf-inventory/tf-inventory/mapping/internal/draft"

// A Profile is what the states say of a host, whatever the rules make of it.
type Profile struct {
	// These three together tell it from every other host, under any rules.
	Source  string
	Subject string // a Terraform address, or output.NAME
	Entry   string // what that output calls it

	Name      string    // a machine's own, or ""
	Addresses []Address // best first within each kind
}

// An Address is one of those that a host has.
type Address struct {
	Text string
	Kind string // public, private, ipv6 or dns
	From string // the attribute or resource that gave it
}

func profiles(d *draft.Draft) map[string]Profile {
	byName := make(map[string]Profile, len(d.Hosts()))
	for _, h := range d.Hosts() {
		p := Profile{Source: h.Origin.Source.Name, Subject: h.Origin.Subject(), Entry: h.Origin.Entry, Name: h.Facts.Name}
		for _, a := range h.Facts.Addresses {
			p.Addresses = append(p.Addresses, Address{Text: a.Text, Kind: a.Kind.String(), From: a.From})
		}
		byName[h.Name] = p
	}
	return byName
}
