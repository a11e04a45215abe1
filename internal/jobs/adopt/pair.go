package adopt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A pair is an old host and its machine.
type pair struct {
	*machine
	old     *inventory.Host
	aliases []*inventory.Host     // other old hosts that are the same machine
	was     connection.Connection // how Ansible reached the old host

	loginInAddress bool // its user stood in its address

	name    string // that it is to have
	reached string // the address that it is to have; empty if any will do
}

// newPair takes apart user@address, which works because Ansible hands it to ssh as it is.
func newPair(old *inventory.Host, was connection.Connection) *pair {
	pr := &pair{old: old, name: old.Name, was: was}
	user, host, hasUser := strings.Cut(was.Address, "@")
	if !hasUser || jsonvar.LooksLikeTemplate(was.Address) {
		return pr
	}
	pr.was.Address = host
	if old.Name == was.Address {
		pr.name = host
	}
	if was.User == "" {
		pr.was.User = user
		pr.loginInAddress = true
	}
	return pr
}

// pairHosts looks among the machines that are left out by default too, and lets in those that the old inventory has.
func (p *plan) pairHosts() error {
	widenings := []struct {
		key     string
		value   any
		comment string
	}{
		{"include_stopped", true, p.Name + " has machines that the state records as stopped."},
		{"require_tags", []any{}, p.Name + " has machines without the tag that is required by default."},
	}
	for _, w := range widenings {
		p.Config.Set(w.key, w.value, w.comment)
	}
	if err := p.rebuild(); err != nil {
		return err
	}
	p.machines = machinesOf(p.built, p.view)
	p.match()
	if len(p.pairs) == 0 {
		return p.nothingPairs()
	}
	for _, w := range widenings {
		p.Config.Remove(w.key)
		if err := p.rebuild(); err != nil {
			return err
		}
		if slices.ContainsFunc(p.pairs, func(pr *pair) bool { return pr.host == nil }) {
			p.Config.Set(w.key, w.value, w.comment)
		}
	}
	return p.rebuildWhole()
}

// An index finds the one machine that has a key. A key that several share finds none.
type index map[string]*machine

func indexBy(machines []*machine, keysOf func(*machine) []string) index {
	x := index{}
	for _, m := range machines {
		for _, key := range keysOf(m) {
			other, isTaken := x[key]
			switch {
			case key == "":
			case isTaken && other != m:
				x[key] = nil
			default:
				x[key] = m
			}
		}
	}
	return x
}

// loose spells a name so that web_1 is Web-1.
func loose(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "-") }

func withoutDomain(name string) string {
	if address.IsIP(name) {
		return name
	}
	short, _, _ := strings.Cut(name, ".")
	return short
}

// ownName returns the name that the user gave a machine or an entry, as against one that was derived.
func (m *machine) ownName() string {
	if m.tf.Text("address") == "" {
		return m.firstName
	}
	return m.Name
}

// match tries the kinds of evidence from the strongest down. A name that the user gave
// beats an address, which may be stale; a derived name does not.
func (p *plan) match() {
	byName := indexBy(p.machines, func(m *machine) []string { return []string{loose(m.ownName())} })
	byShortName := indexBy(p.machines, func(m *machine) []string { return []string{loose(withoutDomain(m.ownName()))} })
	byAddress := indexBy(p.machines, func(m *machine) (keys []string) {
		for _, a := range m.addresses {
			keys = append(keys, strings.ToLower(a.Text), strings.ToLower(a.Text)+" "+m.port)
		}
		return keys
	})
	byDerivedName := indexBy(p.machines, func(m *machine) []string {
		_, key := m.resource()
		return []string{loose(m.firstName), loose(key), loose(m.label())}
	})
	atAddress := func(c *pair) *machine {
		text := strings.ToLower(c.was.Address)
		if c.was.Plugin == "local" && !address.IsIP(text) || c.old.Name == "localhost" && c.was.Port == "" {
			return nil
		}
		return cmp.Or(byAddress[text+" "+c.was.Port], byAddress[text])
	}
	evidence := []func(*pair) *machine{
		func(c *pair) *machine { return byName[loose(c.old.Name)] },
		func(c *pair) *machine { return byShortName[loose(withoutDomain(c.old.Name))] },
		atAddress,
		func(c *pair) *machine { return byShortName[loose(withoutDomain(c.was.Address))] },
		func(c *pair) *machine { return byDerivedName[loose(withoutDomain(c.old.Name))] },
	}

	around := inventory.NewView(p.Old, p.Around)
	var candidates []*pair
	for _, h := range p.Old.Hosts {
		candidates = append(candidates, newPair(h, connection.In(around, h)))
	}
	for _, find := range evidence {
		for _, c := range candidates {
			m := find(c)
			if c.machine == nil && m != nil && m.pair == nil {
				c.machine = m
				m.pair = c
			}
		}
	}
	p.settle(candidates, atAddress)
}

// settle sorts the old hosts into pairs, aliases and leftovers.
func (p *plan) settle(candidates []*pair, atAddress func(*pair) *machine) {
	p.pairOf = map[string]*pair{}
	for _, c := range candidates {
		m := atAddress(c)
		switch {
		case c.machine != nil:
			p.pairs = append(p.pairs, c)
			p.pairOf[c.old.Name] = c
		case m != nil && m.pair.isAlso(c):
			m.pair.aliases = append(m.pair.aliases, c.old)
			p.pairOf[c.old.Name] = m.pair
		default:
			p.leftovers = append(p.leftovers, c.old.Name)
		}
	}
}

// isAlso reports whether another old host, at one of the machine's addresses, is the same machine.
func (pr *pair) isAlso(other *pair) bool {
	isStale := address.IsIP(pr.was.Address) && pr.find(pr.was.Address).Text == ""
	return !isStale && cmp.Or(pr.was.Port, "22") == cmp.Or(other.was.Port, "22") && pr.was.Plugin == other.was.Plugin
}

// leaveOutExtras keeps the group all as it was.
func (p *plan) leaveOutExtras() error {
	p.extras = filter(p.machines, func(m *machine) bool { return m.pair == nil && m.host != nil })
	var subjects, names []any
	for _, m := range p.extras {
		switch {
		case m.hasSubject:
			subjects = append(subjects, m.Subject)
		case !m.isAddress(m.host.Name):
			names = append(names, m.host.Name)
		}
	}
	var terms []string
	if len(subjects) > 0 {
		terms = append(terms, p.subjectExpression()+" not in "+expr.Repr(subjects))
	}
	if len(names) > 0 {
		terms = append(terms, "inventory_hostname not in "+expr.Repr(names))
	}
	if len(terms) > 0 {
		p.Config.Set("filter", strings.Join(terms, " and "), p.Name+" lacks these machines. Remove the filter to let them in.")
	}
	return nil
}
