package inventory

import (
	"bufio"
	"encoding/json"
	"io"
	"slices"
	"sync"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
)

// WriteJSON writes the answer to an inventory script's --list, on one line.
func (inv *Inventory) WriteJSON(w io.Writer) error {
	out := bufio.NewWriterSize(w, 64<<10) // it keeps its first error for Flush
	out.WriteString(`{"_meta":{"hostvars":{`)
	writeHosts(out, inv.Hosts)
	out.WriteString("}")
	if paths := inv.SensitivePaths(); paths != nil { // for diff, which may have nothing but this file
		text, _ := json.Marshal(paths) // text cannot fail
		out.WriteString(`,"sensitive":` + string(text))
	}
	out.WriteString("}")
	for _, g := range inv.withAllFirst() {
		writeGroup(out, g)
	}
	out.WriteString("}\n")
	return out.Flush()
}

// writeHosts encodes each batch on two cores, into buffers that it reuses.
func writeHosts(out *bufio.Writer, hosts []*Host) {
	const batchSize = 500
	var first, second []byte
	skip := len(",")
	for batch := range slices.Chunk(hosts, batchSize) {
		half := (len(batch) + 1) / 2
		var encoding sync.WaitGroup
		encoding.Go(func() { second = appendHosts(second[:0], batch[half:]) })
		first = appendHosts(first[:0], batch[:half])
		out.Write(first[skip:])
		encoding.Wait()
		out.Write(second)
		skip = 0
	}
}

// appendHosts puts a comma before every host.
func appendHosts(b []byte, hosts []*Host) []byte {
	for _, h := range hosts {
		b = jsonvar.AppendString(append(b, ','), h.Name)
		b = jsonvar.AppendMap(append(b, ':'), h.Vars)
	}
	return b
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

// writeGroup always writes "hosts": Ansible takes a group of {} for a host.
func writeGroup(out *bufio.Writer, g *Group) {
	out.WriteByte(',')
	out.Write(jsonvar.AppendString(out.AvailableBuffer(), g.Name))
	out.WriteString(`:{"hosts":`)
	writeNames(out, g.Hosts)
	if len(g.Children) > 0 {
		out.WriteString(`,"children":`)
		writeNames(out, g.Children)
	}
	if len(g.Vars) > 0 {
		out.WriteString(`,"vars":`)
		out.Write(jsonvar.AppendMap(out.AvailableBuffer(), g.Vars))
	}
	out.WriteByte('}')
}

func writeNames(out *bufio.Writer, names []string) {
	out.WriteByte('[')
	for i, name := range names {
		if i > 0 {
			out.WriteByte(',')
		}
		out.Write(jsonvar.AppendString(out.AvailableBuffer(), name))
	}
	out.WriteByte(']')
}
