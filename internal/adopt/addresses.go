package adopt

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
)

// chooseAddresses settles where each host is to be reached.
func chooseAddresses(old *oldInventory) {
	ports := map[string]map[string]bool{}
	for _, h := range old.hosts {
		if ports[h.was.Address] == nil {
			ports[h.was.Address] = map[string]bool{}
		}
		ports[h.was.Address][cmp.Or(h.was.Port, "22")] = true
	}
	for _, m := range old.machines() {
		h := m.old
		h.address = addressToKeep(m, len(ports[h.was.Address]) > 1)
		if address.IsIP(h.name) && h.name == h.was.Address && h.address != "" {
			h.name = h.address
		}
	}
}

// addressToKeep returns the old address or, for one that the machine no longer has, the machine's of that kind.
func addressToKeep(m *machine, isShared bool) string {
	was := m.old.was
	if known := m.find(was.Address); known.Text != "" {
		return known.Text
	}
	if m.wasForwarded() {
		return was.Address
	}
	if jsonvar.LooksLikeTemplate(was.Address) || was.Plugin == "local" {
		return ""
	}
	if !address.IsIP(was.Address) || len(m.addresses) == 0 {
		return was.Address
	}
	stale, _ := address.Parse(was.Address, address.ByRange)
	current := address.First(m.addresses, stale.Kind)
	hasOtherPort := cmp.Or(was.Port, "22") != "22"
	if isBehindRouter := isShared || (hasOtherPort && (current == "" || stale.IP().IsLoopback())); isBehindRouter {
		return was.Address
	}
	return current
}

// writeAddress chooses the address list that reaches the most hosts as before. writeVariables corrects the rest.
func writeAddress(t *trial, old *oldInventory, jump *jump) error {
	machines := old.machines()
	direct := lists.Filter(machines, func(m *machine) bool { return m.old.address != "" && !jump.carries(m) })
	best := len(lists.Filter(direct, func(m *machine) bool { return t.address(m) == m.old.address }))
	for _, items := range addressLists(direct) {
		if fitting := countFitting(items, machines, direct); fitting > best {
			best = fitting
			if items[0] == "forwarded" && len(items) == 1 {
				items = append(items, "private") // for a next machine that has no rule yet
			}
			t.config.Set("address", jsonvar.List(items...), "As in "+old.name+".")
		}
	}
	return t.buildWithAllMachines(old)
}

// addressLists returns the values of address that are worth trying, the plainest first.
func addressLists(machines []*machine) [][]string {
	const mostRanges = 8
	var ranges []string
	for _, m := range machines {
		wanted := m.find(m.old.address)
		ip := wanted.IP()
		if !ip.IsValid() || address.First(m.addresses, wanted.Kind) == wanted.Text {
			continue
		}
		for _, bits := range []int{ip.BitLen() * 3 / 4, ip.BitLen() / 2} {
			within := netip.PrefixFrom(ip, bits).Masked().String()
			if len(ranges) < mostRanges && !slices.Contains(ranges, within) {
				ranges = append(ranges, within)
			}
		}
	}
	var candidates [][]string
	for _, rest := range [][]string{nil, {"private"}, {"public"}, {"public", "private", "name"}} {
		for _, first := range append([]string{"private", "public", "ipv6", "dns", "name", "forwarded"}, ranges...) {
			candidates = append(candidates, append([]string{first}, lists.Without(rest, []string{first})...))
		}
	}
	return candidates
}

// countFitting counts the direct hosts that an address list reaches as before. It is zero if any machine has nothing in the list.
func countFitting(items []string, machines, direct []*machine) int {
	preference, _ := address.ParsePreference(items) // addressLists writes valid ones
	choose := func(m *machine) string {
		name := address.Address{Text: cmp.Or(m.Name, m.plainName), Kind: address.Name}
		choices := append(slices.Clip(m.addresses), name)
		if m.Forwarded.Port != 0 {
			choices = append(choices, m.forwarded())
		}
		chosen, _ := preference.Choose(choices)
		if chosen.Kind == address.Forwarded && m.Forwarded.Port != 0 && !m.wasForwarded() { // it would get that port too
			return ""
		}
		return chosen.Text
	}
	if !lists.Every(machines, func(m *machine) bool { return choose(m) != "" }) {
		return 0
	}
	return len(lists.Filter(direct, func(m *machine) bool { return choose(m) == m.old.address }))
}
