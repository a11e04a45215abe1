package mapping

import (
	"fmt"
)

// A finder looks up the machines of a state.
type finder struct {
	byName, byAddress, byID map[string][]*host
}

func (s *state) find() *finder {
	if s.finder != nil {
		return s.finder
	}
	n := len(s.machines)
	f := &finder{make(map[string][]*host, n), make(map[string][]*host, n), make(map[string][]*host, n)}
	file := func(index map[string][]*host, key string, h *host) {
		if key != "" {
			index[key] = append(index[key], h)
		}
	}
	for _, h := range s.machines {
		file(f.byName, cleanName(h.facts.Name), h)
		file(f.byID, h.facts.ID, h)
		for _, a := range h.facts.Addresses {
			file(f.byAddress, a.Text, h)
		}
		if h.facts.Extras != nil && h.facts.Access.Port != 0 {
			file(f.byAddress, endpoint(h.facts.Access.Address.Text, h.facts.Access.Port), h)
		}
	}
	s.finder = f
	return f
}

func endpoint(host string, port int64) string {
	if host == "localhost" {
		host = "127.0.0.1"
	}
	return fmt.Sprint(host, " ", port)
}

// only returns the one machine of a list. Where others were left out, the one that remains serves.
func only(machines []*host) *host {
	if len(machines) == 1 {
		return machines[0]
	}
	var found *host
	for _, h := range machines {
		if h.included() {
			if found != nil {
				return nil
			}
			found = h
		}
	}
	if found == nil && len(machines) > 0 {
		return machines[0]
	}
	return found
}
