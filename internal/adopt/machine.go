package adopt

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A machine is a host of the states.
type machine struct {
	mapping.Profile
	resource  *tfstate.Resource // nil unless it is a resource of its own
	index     any               // its tf_index, or nil
	addresses []address.Address
	tf        inventory.Map
	port      string
	plainName string // what it is called without rules

	// What an expression sees as inventory_hostname and ansible_host, in the step that is under way.
	hostname, ansibleHost string

	block      *block
	hasOwnName bool // no other machine has its name
	hasSubject bool // no other host has its Terraform address
	old        *oldHost
	role       string // its old groups
	isRenamed  bool   // no rule gives its name
}

// describeMachines returns the hosts that a trial has from the states.
func describeMachines(t *trial) []*machine {
	resources := map[identity]*tfstate.Resource{}
	for _, s := range t.stacks {
		for i := range s.State.Resources {
			r := &s.State.Resources[i]
			resources[identity{source: s.Location, subject: r.Address()}] = r
		}
	}
	var machines []*machine
	for _, h := range t.built.Inventory.Hosts {
		m := describeMachine(t.built.Profiles[h.Name], h, connection.In(t.view, h))
		if m.Kind == mapping.FromResource {
			m.resource = resources[identityOf(m.Profile)]
			m.index = m.Index
		}
		machines = append(machines, m)
	}
	return machines
}

func describeMachine(p mapping.Profile, h *inventory.Host, c connection.Connection) *machine {
	m := &machine{Profile: p, tf: jsonvar.Member[inventory.Map](h.Vars, "tf"), port: c.Port, plainName: h.Name, hostname: h.Name, ansibleHost: c.Address}
	for _, a := range p.Addresses {
		m.addAddress(a.Text, address.KindNamed(a.Kind), a.From)
	}
	if p.Forwarded.Text != "" && p.Forwarded.Port == 0 { // a static NAT's address is the machine's alone
		m.addresses = append(m.addresses, m.forwarded())
	}
	isNew := m.find(c.Address).Text == "" && c.Address != p.Forwarded.Text
	isName := c.Address == h.Name || c.Address == m.Name
	if isNew && (address.IsIP(c.Address) || !isName) {
		m.addAddress(c.Address, address.ByRange, "")
	}
	return m
}

func (m *machine) forwarded() address.Address {
	return address.Address{Text: m.Forwarded.Text, Kind: address.Forwarded}
}

// wasForwarded reports whether the old inventory reached the machine through the port that the state forwards to it.
func (m *machine) wasForwarded() bool {
	return m.old.was.Address == m.Forwarded.Text && m.old.was.Port == strconv.FormatInt(m.Forwarded.Port, 10)
}

func (m *machine) addAddress(text string, kind address.Kind, from string) {
	if !address.IsIP(text) {
		kind = address.DNS
	}
	a, isValid := address.Parse(text, kind)
	if !isValid { // such as a link-local address that the user wrote
		a = address.Address{Text: text, Kind: address.Private}
	}
	a.From = from
	m.addresses = append(m.addresses, a)
}

// find returns the machine's address with that text, or the zero one.
func (m *machine) find(text string) address.Address {
	for _, a := range m.addresses {
		if strings.EqualFold(a.Text, text) {
			return a
		}
	}
	return address.Address{}
}

// field returns the part of tf that has one of the machine's addresses, or "".
func (m *machine) field(text string) string {
	for _, key := range []string{"private_ip", "public_ip"} {
		if text != "" && m.tf.Text(key) == text {
			return "tf." + key
		}
	}
	return ""
}

// isAddress reports whether a text contains an address of the machine, and so must stay out of the config.
func (m *machine) isAddress(text string) bool {
	isOwn := func(part string) bool { return m.find(part).Text != "" }
	isOwnDNSName := isOwn(text) && !strings.EqualFold(text, m.Name)
	return address.IsIP(text) || isOwnDNSName || slices.ContainsFunc(ipv4Like().FindAllString(text, -1), isOwn)
}

// modules names the module calls on the way to the machine, from the root.
func (m *machine) modules() []string {
	if m.resource == nil {
		return nil
	}
	var names []string
	for _, step := range m.resource.Path() {
		names = append(names, step.Name)
	}
	return names
}

// lookUp gives an expression its names, as the mapper will.
func (m *machine) lookUp(name string) (any, bool) {
	switch name {
	case "tf":
		return m.tf, true
	case "tf_index":
		return m.index, m.index != nil
	case "inventory_hostname":
		return m.hostname, true
	case "inventory_hostname_short":
		return withoutDomain(m.hostname), true
	case "ansible_host":
		return m.ansibleHost, true
	}
	if m.resource == nil || !m.resource.Get(name).Exists() {
		return nil, false
	}
	return jsonvar.Parse(m.resource.Get(name).JSON()), true
}

func withoutDomain(name string) string {
	if address.IsIP(name) {
		return name
	}
	short, _, _ := strings.Cut(name, ".")
	return short
}
