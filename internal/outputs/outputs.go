// Package outputs finds the hosts that an output's value describes.
package outputs

import (
	"net/netip"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Shape is how an entry was written.
type Shape int

// The shapes of an entry.
const (
	Plain  Shape = iota // an address alone
	Record              // an object with an address field
	Listed              // a host of an Ansible inventory
)

// Entry is a host as an output describes it.
type Entry struct {
	Shape  Shape
	Name   string // empty if it has only its address
	Alias  string // its own name, where a key overrides that
	Groups []Membership
	Role   string // its field "group"
	Vars   inventory.Map

	// Host is the address that the entry insists on; Addresses are those to choose from.
	Host           any
	HasAnsibleHost bool
	Addresses      []address.Address
	Port           int64
	Explicit       bool

	RivalKeys []string // of its object's several addresses, if nothing says which is the host's

	ID     string
	Fields tfstate.Value // the record, as written
}

// Membership puts an entry in a group.
type Membership struct {
	Group   string
	Derived bool // named after the output or a key, not by the user
	Ordered bool // a list gave the entry its place
	Place   int  // counted from 1, where the group has an order of its own
}

// Group is a group of an Ansible inventory.
type Group struct {
	Name     string
	Children []string
	Vars     inventory.Map
}

// Found is what an output holds.
type Found struct {
	Entries []Entry
	Groups  []Group
}

// Parse reads an output. If the user named it, its entries are explicit and a
// plain DNS name counts as an address.
func Parse(out tfstate.Output, named bool) (Found, error) {
	if found, ok := ParseInventory(out.Value); ok {
		return found, nil
	}
	p := parser{named: named}
	p.walk(out.Value, place{key: out.Name}, 0)
	return Found{Entries: p.entries}, p.err
}

type parser struct {
	named   bool
	entries []Entry
	err     error
}

// A place is where a value stands in its output.
type place struct {
	key    string // names a single entry, or the group of a collection
	groups []Membership
}

// maxMaps is how many maps may enclose an entry: the output's own, and one for a group.
const maxMaps = 2

func (p *parser) walk(v tfstate.Value, at place, maps int) {
	switch v.Kind() {
	case tfstate.String:
		if a, ok := p.plain(v.Text()); ok {
			p.add(Entry{Shape: Plain, Addresses: []address.Address{a}}, at)
		}
	case tfstate.List:
		if keys := sharedAddressKeys(v); keys != nil && maps < maxMaps {
			p.addObjects(v, keys, at)
			return
		}
		inner := at.enter(true)
		for _, item := range v.All() {
			p.walk(item, inner, maps)
		}
	case tfstate.Object:
		if entry, ok := p.record(v); ok {
			p.add(entry, at)
		} else if keys := sharedAddressKeys(v); keys != nil && maps+1 < maxMaps {
			p.addObjects(v, keys, at)
		} else if maps < maxMaps {
			inner := at.enter(false)
			for inner.key, v = range v.All() {
				p.walk(v, inner, maps+1)
			}
		}
	}
}

// enter turns the place's key into a group for the members of a collection.
func (at place) enter(ordered bool) place {
	if at.key == "" {
		return at
	}
	return place{groups: append(slices.Clip(at.groups), Membership{Group: at.key, Derived: true, Ordered: ordered})}
}

func (p *parser) add(e Entry, at place) {
	if at.key != "" {
		e.Name, e.Alias = at.key, e.Name
	}
	if e.Groups == nil {
		e.Groups = slices.Clip(at.groups)
	} else {
		e.Groups = slices.Concat(at.groups, e.Groups)
	}
	e.Explicit = e.Explicit || p.named
	p.entries = append(p.entries, e)
}

func (p *parser) plain(text string) (address.Address, bool) {
	kind := address.ByRange
	if _, err := netip.ParsePrefix(text); err == nil {
		return address.Address{}, false
	} else if p.named && address.IsName(text) {
		kind = address.DNS
	}
	a, ok := address.Parse(text, kind)
	return a, ok && (a.Kind != address.DNS || p.named)
}

// Address returns the entry's first address as text.
func (e *Entry) Address() string {
	if len(e.Addresses) > 0 {
		return e.Addresses[0].Text
	}
	return jsonvar.Text(e.Host)
}
