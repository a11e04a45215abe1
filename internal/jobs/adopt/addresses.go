package adopt

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
)

// keepAddresses chooses the address list that reaches the most hosts as before. keepVariables sees to the rest.
func (p *plan) keepAddresses() error {
	for _, pr := range p.pairs {
		pr.reached = pr.addressToKeep()
		if address.IsIP(pr.name) && pr.name == pr.was.Address && pr.reached != "" {
			pr.name = pr.reached
		}
	}
	p.jump = p.findJump()
	direct := filter(p.pairs, func(pr *pair) bool { return pr.reached != "" && (p.jump == nil || pr.machine == p.jump.via) })
	best := len(filter(direct, func(pr *pair) bool { return p.addressNow(pr) == pr.reached }))
	for _, items := range addressLists(direct) {
		fitting := p.fitting(items, direct)
		if fitting > best {
			best = fitting
			p.Config.Set("address", jsonvar.List(items...), "As in "+p.Name+".")
		}
	}
	return nil
}

func (p *plan) addressNow(pr *pair) string { return connection.In(p.view, pr.host).Address }

// addressToKeep returns the old address or, for one that the machine no longer has, the machine's of that kind.
func (pr *pair) addressToKeep() string {
	old := pr.was.Address
	known := pr.find(old)
	switch {
	case known.Text != "":
		return known.Text
	case jsonvar.LooksLikeTemplate(old) || pr.was.Plugin == "local":
		return ""
	case !address.IsIP(old) || len(pr.addresses) == 0:
		return old
	}
	stale, _ := address.Parse(old, address.ByRange)
	return address.First(pr.addresses, stale.Kind)
}

// addressLists returns the values of address that are worth trying, the plainest first.
func addressLists(pairs []*pair) [][]string {
	firsts := []string{"private", "public", "ipv6", "dns", "name"}
	const mostRanges = 8
	var ranges []string
	for _, pr := range pairs {
		wanted := pr.find(pr.reached)
		ip := wanted.IP()
		if !ip.IsValid() || address.First(pr.addresses, wanted.Kind) == wanted.Text {
			continue
		}
		for _, bits := range []int{ip.BitLen() * 3 / 4, ip.BitLen() / 2} {
			within := netip.PrefixFrom(ip, bits).Masked().String()
			if len(ranges) < mostRanges && !slices.Contains(ranges, within) {
				ranges = append(ranges, within)
			}
		}
	}
	var lists [][]string
	for _, rest := range [][]string{nil, {"private"}, {"public"}, {"public", "private", "name"}} {
		for _, first := range append(firsts, ranges...) {
			others := filter(rest, func(kind string) bool { return kind != first })
			lists = append(lists, append([]string{first}, others...))
		}
	}
	return lists
}

// fitting counts the hosts that an address list reaches as before. It is zero if any machine has nothing in the list.
func (p *plan) fitting(items []string, direct []*pair) int {
	preference, _ := address.ParsePreference(items) // addressLists writes valid ones
	choose := func(pr *pair) (address.Address, bool) {
		name := address.Address{Text: pr.Name, Kind: address.Name}
		return preference.Choose(append(slices.Clip(pr.addresses), name))
	}
	canServe := func(pr *pair) bool {
		_, found := choose(pr)
		return found
	}
	if !every(p.pairs, canServe) {
		return 0
	}
	return len(filter(direct, func(pr *pair) bool {
		chosen, _ := choose(pr)
		return chosen.Text == pr.reached
	}))
}

// addressExpression returns an expression that gives each host the address that wanted says, or "".
func (p *plan) addressExpression(pairs []*pair, wanted func(*pair) string) string {
	byField := map[string][]*machine{}
	for _, pr := range pairs {
		field := pr.field(wanted(pr))
		byField[field] = append(byField[field], pr.machine)
	}
	public, private := byField["tf.public_ip"], byField["tf.private_ip"]
	isAnsibleHost := func(pr *pair) bool { return p.addressNow(pr) == wanted(pr) }
	switch {
	case len(public) == len(pairs):
		return "tf.public_ip"
	case len(private) == len(pairs):
		return "tf.private_ip"
	case p.jump == nil && every(pairs, isAnsibleHost):
		return "ansible_host"
	case len(public)+len(private) < len(pairs) || p.condition(public) == "":
		return ""
	}
	return "tf.public_ip if " + p.condition(public) + " else tf.private_ip"
}

// correctAddresses sets ansible_host where no address list could.
func (p *plan) correctAddresses() {
	wrong := filter(p.pairs, func(pr *pair) bool {
		isBehindJump := p.jump != nil && pr.machine != p.jump.via
		return pr.reached != "" && !isBehindJump && p.addressNow(pr) != pr.reached
	})
	if len(wrong) == 0 {
		return
	}
	expression := p.addressRule(wrong)
	if expression != "" {
		p.Config.Add("compose", config.Entry{Key: "ansible_host", Value: expression, Comment: "as in " + p.Name})
		return
	}
	for _, pr := range wrong {
		switch {
		case pr.field(pr.reached) != "":
			p.templates.setOwn(pr, "ansible_host", p.templates.ofOwn(pr.field(pr.reached)))
		case pr.find(pr.reached).Text == "": // a DNS name, which may be made of the address
			if value, ok := p.templates.rewrite(pr.reached, pr); ok {
				p.templates.setOwn(pr, "ansible_host", value)
			}
		}
	}
}

// addressRule returns one expression for ansible_host that mends all the wrong addresses and spoils no other, or "".
func (p *plan) addressRule(wrong []*pair) string {
	first := wrong[0]
	domain, hasDomain := strings.CutPrefix(first.reached, first.name)
	isUnderDomain := func(pr *pair) bool { return pr.reached == pr.name+domain }
	field := first.field(first.reached)
	var machines []*machine
	for _, pr := range wrong {
		machines = append(machines, pr.machine)
	}
	switch {
	case hasDomain && domain == "" && every(p.pairs, isUnderDomain):
		return "inventory_hostname"
	case hasDomain && address.IsName(first.reached) && every(p.pairs, isUnderDomain):
		return "inventory_hostname ~ '" + domain + "'"
	case field == "" || p.condition(machines) == "":
		return ""
	case every(wrong, func(pr *pair) bool { return pr.field(pr.reached) == field }):
		return field + " if " + p.condition(machines) + " else ansible_host"
	}
	return ""
}
