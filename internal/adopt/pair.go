package adopt

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/words"
)

// ErrNothingPairs marks an old inventory that has none of the states' machines.
var ErrNothingPairs = errors.New("has the address or the name of a machine in the state")

// pairHosts gives each old host its machine. It looks among those that are left out by default too.
func pairHosts(t *trial, old *oldInventory) error {
	for _, s := range inclusiveSettings(old) {
		t.config.Set(s.key, s.value, s.comment)
	}
	if err := t.build(); err != nil {
		return err
	}
	machines := describeMachines(t)
	match(old.hosts, inAnchoredStates(old.hosts, machines))
	if len(old.machines()) == 0 {
		return nothingPairs(old, machines)
	}
	return nil
}

func nothingPairs(old *oldInventory, machines []*machine) error {
	if len(old.hosts) == 0 {
		return hint.Errorf("%s has no hosts, so nothing was written", old.name).Hint("name the inventory that your plays use, or omit --from")
	}
	var had, has []string
	for _, h := range old.hosts {
		had = append(had, h.Name)
	}
	for _, m := range machines {
		has = append(has, m.plainName)
	}
	return hint.Errorf("no host of %s %w, so nothing was written\n  %s has: %s\n  the state has: %s", old.name, ErrNothingPairs, old.name, listOrNone(had), listOrNone(has)).
		Hint("name the right Terraform directory, or update the addresses")
}

func listOrNone(names []string) string {
	if len(names) == 0 {
		return "no hosts"
	}
	return words.List(names, 10)
}

// An index finds the one machine that has a key. A key that several share finds none.
type index map[string]*machine

func indexBy(machines []*machine, keysOf func(*machine) []string) index {
	x := index{}
	for _, m := range machines {
		for _, key := range keysOf(m) {
			if other, isTaken := x[key]; isTaken && other != m {
				x[key] = nil
			} else if key != "" {
				x[key] = m
			}
		}
	}
	return x
}

// loose spells a name so that web_1.example.com is Web-1.example.com.
func loose(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "-") }

func short(name string) string { return loose(withoutDomain(name)) }

// givenName returns the name that the user gave a machine or an entry, as against one that was derived.
func (m *machine) givenName() string {
	if m.IsMachine {
		return m.Name
	}
	return m.plainName
}

// byAddress returns what finds the machine at a host's address. The name or the port tells those of one address apart.
func byAddress(machines []*machine) func(*oldHost) *machine {
	x := indexBy(machines, func(m *machine) (keys []string) {
		for _, a := range m.addresses {
			at := strings.ToLower(a.Text)
			keys = append(keys, at, at+" port "+m.port, at+" name "+short(m.givenName()))
		}
		if m.Forwarded.Port != 0 {
			keys = append(keys, fmt.Sprint(m.Forwarded.Text, " port ", m.Forwarded.Port))
		}
		return keys
	})
	return func(h *oldHost) *machine {
		at := strings.ToLower(h.was.Address)
		isLocal := h.was.Plugin == "local" && !address.IsIP(at)
		if isLocal || (h.Name == "localhost" && h.was.Port == "") {
			return nil
		}
		return cmp.Or(x[at+" name "+short(h.Name)], x[at+" port "+h.was.Port], x[at])
	}
}

// inAnchoredStates leaves out the machines of the states that are another environment's. Names repeat between
// environments, so a state counts only if a host is at one of its addresses, or if no state can show that.
func inAnchoredStates(hosts []*oldHost, machines []*machine) []*machine {
	atAddress := byAddress(machines)
	anchors := map[string]int{}
	for _, h := range hosts {
		if m := atAddress(h); m != nil {
			anchors[m.Source]++
		}
	}
	if len(anchors) == 0 {
		return machines
	}
	// Private ranges repeat too. Of the states that share an address, only those with the most hosts count.
	most := map[string]int{}
	for _, m := range machines {
		for _, a := range m.addresses {
			most[a.Text] = max(most[a.Text], anchors[m.Source])
		}
	}
	isOut := map[string]bool{}
	for _, m := range machines {
		for _, a := range m.addresses {
			if anchors[m.Source] < max(1, most[a.Text]) {
				isOut[m.Source] = true
			}
		}
	}
	return lists.Filter(machines, func(m *machine) bool { return !isOut[m.Source] })
}

// match tries the kinds of evidence from the strongest down. A name that the user gave
// takes precedence over an address, which may be stale. A derived name does not.
func match(hosts []*oldHost, machines []*machine) {
	atAddress := byAddress(machines)
	byName := indexBy(machines, func(m *machine) []string { return []string{loose(m.givenName())} })
	byShortName := indexBy(machines, func(m *machine) []string { return []string{short(m.givenName())} })
	byDerivedName := indexBy(machines, func(m *machine) []string {
		return []string{loose(m.plainName), loose(jsonvar.Text(m.index)), loose(m.Block)}
	})
	evidence := []func(*oldHost) *machine{
		func(h *oldHost) *machine { return byName[loose(h.Name)] },
		func(h *oldHost) *machine { return byShortName[short(h.Name)] },
		atAddress,
		func(h *oldHost) *machine { return byShortName[short(h.was.Address)] },
		func(h *oldHost) *machine { return byDerivedName[short(h.Name)] },
	}
	if areShifted(hosts, byShortName, atAddress) {
		evidence = slices.Insert(evidence, 0, atAddress)
	}
	for _, find := range evidence {
		for _, h := range hosts {
			if m := find(h); h.machine == nil && m != nil && m.old == nil {
				h.machine, m.old = m, h
			}
		}
	}
	for _, h := range hosts {
		if m := atAddress(h); h.machine == nil && m != nil && m.old != nil && m.old.isAlso(h) {
			addSecondName(m, h)
		}
	}
}

// areShifted reports whether the old names count from another number than the machines' own, as node1 for node0 does.
// Every host is then at a machine's address, and going by names would leave one of them without a machine.
func areShifted(hosts []*oldHost, byName index, atAddress func(*oldHost) *machine) bool {
	isNamed := map[*machine]bool{}
	for _, h := range hosts {
		if m := byName[short(h.Name)]; m != nil {
			if other := atAddress(h); other != nil && other != m {
				isNamed[m] = true
			}
		}
	}
	return slices.ContainsFunc(hosts, func(h *oldHost) bool { return byName[short(h.Name)] == nil && isNamed[atAddress(h)] })
}

// isAlso reports whether another old host, at one of the machine's addresses, is the same machine.
func (h *oldHost) isAlso(other *oldHost) bool {
	isStale := address.IsIP(h.was.Address) && h.machine.find(h.was.Address).Text == ""
	return !isStale && cmp.Or(h.was.Port, "22") == cmp.Or(other.was.Port, "22") && h.was.Plugin == other.was.Plugin
}

// addSecondName leaves the machine to the host that is named by its address, as only a rule keeps that name current.
func addSecondName(m *machine, second *oldHost) {
	first := m.old
	if m.isAddress(second.name) && !m.isAddress(first.name) {
		first, second = second, first
	}
	first.machine, first.sameAs, m.old = m, nil, first
	second.machine, second.sameAs = nil, first
}
