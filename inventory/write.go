package inventory

import (
	"bufio"
	"bytes"
	"io"
	"sync"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
)

// WriteJSON writes the answer to an inventory script's --list, on one line.
func (inv *Inventory) WriteJSON(w io.Writer) error {
	// The last third of the hosts, and the groups, are as much work as the rest. Another core does them meanwhile.
	split := len(inv.Hosts) * 2 / 3
	var tail pieces
	var writing sync.WaitGroup
	writing.Go(func() {
		out := bufio.NewWriterSize(&tail, bufferSize)
		inv.writeHosts(out, split, len(inv.Hosts))
		out.WriteString("}}")
		for _, g := range inv.withAllFirst() {
			out.Write(appendGroup(out.AvailableBuffer(), g))
		}
		out.WriteString("}\n")
		out.Flush()
	})
	out := bufio.NewWriterSize(w, bufferSize)
	out.WriteString(`{"_meta":{"hostvars":{`)
	inv.writeHosts(out, 0, split)
	writing.Wait()
	for _, piece := range tail {
		out.Write(piece)
	}
	return out.Flush()
}

const bufferSize = 64 << 10

// pieces keeps what is written to it, which one growing buffer would copy again and again.
type pieces [][]byte

func (p *pieces) Write(piece []byte) (int, error) {
	*p = append(*p, bytes.Clone(piece))
	return len(piece), nil
}

// writeHosts writes to a buffer, which cannot fail or keeps its first error.
func (inv *Inventory) writeHosts(buffer io.Writer, from, to int) {
	var piece []byte
	for i := from; i < to; i++ {
		piece = piece[:0]
		if i > 0 {
			piece = append(piece, ',')
		}
		piece = jsonvar.AppendString(piece, inv.Hosts[i].Name)
		piece = append(piece, ':')
		piece = jsonvar.AppendMap(piece, inv.Hosts[i].Vars)
		_, _ = buffer.Write(piece)
	}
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

// appendGroup always writes "hosts": Ansible takes a group of {} for a host.
func appendGroup(b []byte, g *Group) []byte {
	b = jsonvar.AppendString(append(b, ','), g.Name)
	b = appendNames(append(b, `:{"hosts":`...), g.Hosts)
	if len(g.Children) > 0 {
		b = appendNames(append(b, `,"children":`...), g.Children)
	}
	if len(g.Vars) > 0 {
		b = jsonvar.AppendMap(append(b, `,"vars":`...), g.Vars)
	}
	return append(b, '}')
}

func appendNames(b []byte, names []string) []byte {
	b = append(b, '[')
	for i, name := range names {
		if i > 0 {
			b = append(b, ',')
		}
		b = jsonvar.AppendString(b, name)
	}
	return append(b, ']')
}
