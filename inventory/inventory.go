// Package inventory holds an Ansible inventory and reads and writes the JSON
// of an inventory script.
//
// Text is data by type: Ansible evaluates a value only if it is a [Template].
// Every plain string that could be taken for one is written as unsafe text.
package inventory

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
)

// All is the group that holds every host.
const All = "all"

// Inventory is a set of hosts and groups.
type Inventory struct {
	Hosts  []*Host  // in natural order, but those of one count by index
	Groups []*Group // by name; All is among them only if it has variables or children
	// Bastions are those that hosts jump through and that are not among Hosts, with their connection variables.
	Bastions []*Host
}

// Host is a host with its own variables.
type Host struct {
	Name string
	Vars Map

	// Vars already tell Ansible these. They are for other SSH clients.
	Via              string // the host to jump through
	ViaUser, ViaPort string // for the jump, if they are not that host's own
	KeyAlias         string // the name under which SSH remembers the host's key

	// Sensitive holds the paths in Vars of the values that came from secrets. Ansible gets them, and reports must not.
	Sensitive [][]string
}

// Group is a group with its own hosts, in order.
type Group struct {
	Name     string
	Hosts    []string
	Children []string
	Vars     Map

	Sensitive [][]string // as a Host's
	Derived   bool       // the states gave its name, and nobody wrote it
}

// Host returns the host of that name, or nil.
func (inv *Inventory) Host(name string) *Host {
	for _, h := range inv.Hosts {
		if h.Name == name {
			return h
		}
	}
	return nil
}

type (
	// Map is an ordered set of named values, with the methods Get, Set and Text. A value is nil, a bool,
	// an int64, a float64, a json.Number (for an integer beyond int64), a string, a Template, a []any of values, or a Map.
	Map = jsonvar.Map
	// Field is one entry of a Map: a Key and a Value.
	Field = jsonvar.Field
	// Template is text that Ansible may evaluate.
	Template = jsonvar.Template
)

// SensitivePaths returns the paths that any host or group marks, sorted.
func (inv *Inventory) SensitivePaths() [][]string {
	var paths [][]string
	for _, h := range inv.Hosts {
		paths = append(paths, h.Sensitive...)
	}
	for _, g := range inv.Groups {
		paths = append(paths, g.Sensitive...)
	}
	slices.SortFunc(paths, slices.Compare)
	return slices.CompactFunc(paths, slices.Equal)
}
