package adopt

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// A machine is a host of the states.
type machine struct {
	mapping.Profile
	addresses  []address.Address
	tf         inventory.Map
	firstName  string // what it is called without rules
	port       string
	isAlone    bool // no other host has its resource or output
	hasSubject bool // that is a resource, so tf.address tells it from all others

	host *inventory.Host // under the config so far; nil if that leaves it out
	pair *pair
}

type identity struct{ source, subject, entry string }

func identityOf(p mapping.Profile) identity { return identity{p.Source, p.Subject, p.Entry} }

var kinds = map[string]address.Kind{"public": address.Public, "private": address.Private, "ipv6": address.IPv6, "dns": address.DNS}

func machinesOf(built *mapping.Result, view *inventory.View) []*machine {
	var machines []*machine
	uses := map[string]int{}
	for _, h := range built.Inventory.Hosts {
		m := &machine{Profile: built.Profiles[h.Name], firstName: h.Name, host: h, tf: jsonvar.Member[inventory.Map](h.Vars, "tf")}
		for _, a := range m.Addresses {
			m.addAddress(a.Text, kinds[a.Kind], a.From)
		}
		c := connection.In(view, h)
		m.port = c.Port
		isKnown := m.find(c.Address).Text != ""
		if !isKnown && (address.IsIP(c.Address) || c.Address != h.Name && c.Address != m.Name) {
			m.addAddress(c.Address, address.ByRange, "")
		}
		uses[m.Subject]++
		machines = append(machines, m)
	}
	for _, m := range machines {
		m.isAlone = uses[m.Subject] == 1
		m.hasSubject = m.isAlone && m.tf.Text("address") != ""
	}
	return machines
}

func (m *machine) addAddress(text string, kind address.Kind, from string) {
	if !address.IsIP(text) {
		kind = address.DNS
	}
	a, isValid := address.Parse(text, kind)
	if !isValid { // such as a loopback address that the user wrote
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

// field returns the variable that holds one of the machine's addresses or its id, or "".
func (m *machine) field(text string) string {
	for _, key := range []string{"private_ip", "public_ip", "id"} {
		if text != "" && m.tf.Text(key) == text {
			return "tf." + key
		}
	}
	return ""
}

// resource returns the machine's Terraform address less its key, and that key.
func (m *machine) resource() (resource, key string) {
	open := strings.LastIndexByte(m.Subject, '[')
	if !strings.HasSuffix(m.Subject, "]") || open < 0 {
		return m.Subject, ""
	}
	return m.Subject[:open], strings.Trim(m.Subject[open:], `["]`)
}

// label returns the name of the machine's resource or output.
func (m *machine) label() string {
	resource, _ := m.resource()
	return resource[strings.LastIndexByte(resource, '.')+1:]
}

// isAddress reports whether a text holds an address of the machine, and so must stay out of the config.
func (m *machine) isAddress(text string) bool {
	isOwn := func(part string) bool { return m.find(part).Text != "" }
	return address.IsIP(text) || isOwn(text) && !strings.EqualFold(text, m.Name) || slices.ContainsFunc(ipv4Like().FindAllString(text, -1), isOwn)
}

// handle returns what the config calls the machine, or "" if only its address would do.
func (m *machine) handle() string {
	switch {
	case !m.isAddress(m.host.Name):
		return m.host.Name
	case m.hasSubject:
		return m.Subject
	}
	return ""
}

// condition returns an expression that holds for just these machines, and for the next
// one of a resource that they are all of. It is empty if there is none.
func (p *plan) condition(chosen []*machine) string {
	others := map[string]int{}
	for _, m := range p.machines {
		resource, _ := m.resource()
		others[resource]++
	}
	for _, m := range chosen {
		resource, _ := m.resource()
		others[resource]--
	}
	subject := p.subjectExpression()
	var terms []string
	var single []any
	for _, m := range chosen {
		resource, key := m.resource()
		term := subject + ".startswith(" + expr.Repr(resource+"[") + ")"
		switch {
		case !m.hasSubject:
			return ""
		case key == "" || others[resource] > 0:
			single = append(single, m.Subject)
		case !slices.Contains(terms, term):
			terms = append(terms, term)
		}
	}
	if len(single) > 0 {
		terms = append(terms, subject+" in "+expr.Repr(single))
	}
	return strings.Join(terms, " or ")
}

// subjectExpression gives a host's Terraform address, and does not fail on one that has none.
func (p *plan) subjectExpression() string {
	if every(p.machines, func(m *machine) bool { return m.tf.Text("address") != "" }) {
		return "tf.address"
	}
	return "(tf.address | default(''))"
}
