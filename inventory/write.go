package inventory

import (
	"io"
	"runtime"
	"slices"
	"sync"
)

// WriteJSON writes the answer to an inventory script's --list, on one line.
// It calls w from one goroutine at a time.
func (inv *Inventory) WriteJSON(w io.Writer) error {
	pieces := []piece{literal(`{"_meta":{"hostvars":{`)}
	pieces = append(pieces, hostPieces(inv.Hosts)...)
	pieces = append(pieces, literal("}}"))
	pieces = append(pieces, groupPieces(inv.withAllFirst())...)
	pieces = append(pieces, literal("}\n"))

	if workers := min(runtime.GOMAXPROCS(0), 4, len(inv.Hosts)/hostsPerPiece); workers > 0 {
		return writeInTurns(w, pieces, workers)
	}
	var b []byte
	for _, p := range pieces {
		b = p(b)
	}
	_, err := w.Write(b)
	return err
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

// A piece appends one stretch of the JSON.
type piece func([]byte) []byte

// Either makes a piece of some tens of kilobytes.
const (
	hostsPerPiece = 200
	namesPerPiece = 4000
)

func literal(text string) piece {
	return func(b []byte) []byte { return append(b, text...) }
}

func hostPieces(hosts []*Host) (pieces []piece) {
	for some := range slices.Chunk(hosts, hostsPerPiece) {
		first := len(pieces) == 0
		pieces = append(pieces, func(b []byte) []byte {
			for i, h := range some {
				if i > 0 || !first {
					b = append(b, ',')
				}
				b = appendMap(append(appendString(b, h.Name), ':'), h.Vars)
			}
			return b
		})
	}
	return pieces
}

func groupPieces(groups []*Group) (pieces []piece) {
	for len(groups) > 0 {
		n := 0
		for names := 0; n < len(groups) && names < namesPerPiece; n++ {
			names += 1 + len(groups[n].Hosts)
		}
		some := groups[:n]
		groups = groups[n:]
		pieces = append(pieces, func(b []byte) []byte {
			for _, g := range some {
				b = appendGroup(b, g)
			}
			return b
		})
	}
	return pieces
}

// writeInTurns deals the pieces out to workers, which make them at once and
// write them in order. The turn that they pass round carries the first error.
func writeInTurns(w io.Writer, pieces []piece, workers int) error {
	turns := make([]chan error, workers)
	for i := range turns {
		turns[i] = make(chan error, 1)
	}
	turns[0] <- nil
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			b := make([]byte, 0, 128<<10)
			for i := worker; i < len(pieces); i += workers {
				b = pieces[i](b[:0])
				err := <-turns[worker]
				if err == nil {
					_, err = w.Write(b)
				}
				turns[(worker+1)%workers] <- err
			}
		})
	}
	group.Wait()
	return <-turns[len(pieces)%workers]
}
