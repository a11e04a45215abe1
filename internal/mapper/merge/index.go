package merge

import (
	"fmt"

	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
)

// A machineIndex looks up the machines of one state.
type machineIndex struct {
	byName, byAddress, byID hostIndex
}

func (s *state) machineIndex() *machineIndex {
	if s.index != nil {
		return s.index
	}
	n := len(s.machines)
	s.index = &machineIndex{make(hostIndex, n), make(hostIndex, n), make(hostIndex, n)}
	for _, h := range s.machines {
		s.index.byName.add(draft.SafeHostName(h.Facts.Name), h)
		s.index.byID.add(h.Facts.ID, h)
		for _, a := range h.Facts.Addresses {
			s.index.byAddress.add(a.Text, h)
		}
		for _, a := range h.Facts.BootAddresses {
			s.index.byAddress.add(a.Text, h)
		}
		if h.Facts.Extras != nil && h.Facts.Access.Port != 0 {
			s.index.byAddress.add(endpoint(h.Facts.Access.Address.Text, h.Facts.Access.Port), h)
		}
	}
	return s.index
}

func endpoint(host string, port int64) string {
	if host == "localhost" {
		host = "127.0.0.1"
	}
	return fmt.Sprint(host, " ", port)
}

type hostIndex map[string][]*draft.Host

func (x hostIndex) add(key string, h *draft.Host) {
	if key != "" {
		x[key] = append(x[key], h)
	}
}

// only returns the one host at key, or nil. Where others were left out, the one that remains serves.
func (x hostIndex) only(key string) *draft.Host {
	var remaining *draft.Host
	for _, h := range x[key] {
		if !h.Included() {
			continue
		}
		if remaining != nil {
			return nil
		}
		remaining = h
	}
	if remaining == nil && len(x[key]) > 0 {
		return x[key][0]
	}
	return remaining
}
