package inventory

import (
	"bufio"
	"io"
)

// WriteJSON writes the answer to an inventory script's --list, on one line.
func (inv *Inventory) WriteJSON(w io.Writer) error {
	// A bufio.Writer keeps its first error for Flush.
	out := bufio.NewWriterSize(w, 64<<10)
	out.WriteString(`{"_meta":{"hostvars":{`)
	var piece []byte
	for i, h := range inv.Hosts {
		if i > 0 {
			out.WriteByte(',')
		}
		piece = appendString(piece[:0], h.Name)
		piece = append(piece, ':')
		piece = appendMap(piece, h.Vars)
		out.Write(piece)
	}
	out.WriteString("}}")
	for _, g := range inv.withAllFirst() {
		piece = appendGroup(piece[:0], g)
		out.Write(piece)
	}
	out.WriteString("}\n")
	return out.Flush()
}

// withAllFirst returns the groups, led by one that lists every host. That makes a host
// exist for Ansible even when it has no other group, and fixes the order of a play on "all".
func (inv *Inventory) withAllFirst() []*Group {
	all := &Group{Name: All, Hosts: make([]string, len(inv.Hosts))}
	for i, h := range inv.Hosts {
		all.Hosts[i] = h.Name
	}
	groups := append(make([]*Group, 0, len(inv.Groups)+1), all)
	for _, g := range inv.Groups {
		if g.Name == All {
			all.Children, all.Vars = g.Children, g.Vars
		} else {
			groups = append(groups, g)
		}
	}
	return groups
}
