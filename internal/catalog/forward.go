package catalog

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A Forward describes the rules by which a router or a load balancer passes connections on to a machine.
type Forward struct {
	// Rules leads from the machine to its rules. Without Ours, it matches the machine's addresses.
	Rules Join
	// Private ranges repeat, so a rule that is matched by address must be on one of the machine's networks.
	OurNetworks, TheirNetworks Paths

	// These are paths in a rule. One without ports is a static NAT, which passes every port on.
	Protocol, Port, LastPort, PublicPort string
	Public                               Place
}

// Forwarded is a public address and port that lead to a port of a machine. Both ports are zero under a static NAT.
type Forwarded struct {
	Address          address.Address
	Port, PublicPort int64
	lastPort         int64
}

// ForwardedTo returns the way to one of the machine's ports.
func (f *Facts) ForwardedTo(port int64) (Forwarded, bool) {
	if f.Extras == nil {
		return Forwarded{}, false
	}
	for _, rule := range f.Forwards {
		if rule.Port == 0 {
			return rule, true
		}
		if rule.Port <= port && port <= rule.lastPort {
			return Forwarded{Address: rule.Address, Port: port, PublicPort: rule.PublicPort + port - rule.Port}, true
		}
	}
	return Forwarded{}, false
}

func (x *Index) addForwards(forwards []Forward, r *tfstate.Resource, f *Facts) {
	for i := range forwards {
		forward := &forwards[i]
		for _, rule := range x.rulesFor(forward, r, f) {
			if found, isUsable := x.readRule(forward, rule); isUsable {
				f.extras().Forwards = append(f.extras().Forwards, found)
			}
		}
	}
}

func (x *Index) rulesFor(forward *Forward, r *tfstate.Resource, f *Facts) []*tfstate.Resource {
	if forward.Rules.Ours != nil {
		return x.follow(&forward.Rules, r)
	}
	index := x.indexOf(&forward.Rules, r.Type)
	var rules []*tfstate.Resource
	for _, a := range slices.Concat(f.Addresses, f.BootAddresses) {
		rules = append(rules, index[a.Text]...)
	}
	return slices.DeleteFunc(rules, func(rule *tfstate.Resource) bool {
		theirs := forward.TheirNetworks.texts(nil, rule)
		return !slices.ContainsFunc(forward.OurNetworks.texts(nil, r), func(network string) bool { return slices.Contains(theirs, network) })
	})
}

func (x *Index) readRule(forward *Forward, rule *tfstate.Resource) (found Forwarded, isUsable bool) {
	texts := x.textsAt([]Place{forward.Public}, rule)
	if len(texts) == 0 {
		return found, false
	}
	found.Address, isUsable = address.Parse(texts[0], address.Public)
	found.Address.Kind = address.Forwarded
	found.Address.From = rule.Type
	if forward.Port == "" {
		return found, isUsable
	}
	port := func(path string) int64 {
		number, _ := strconv.ParseUint(rule.Get(path).Text(), 10, 16)
		return int64(number)
	}
	found.Port, found.PublicPort = port(forward.Port), port(forward.PublicPort)
	found.lastPort = max(found.Port, port(forward.LastPort))
	isUDP := strings.EqualFold(rule.Get(forward.Protocol).Text(), "udp")
	return found, isUsable && !isUDP && found.Port > 0 && found.PublicPort > 0
}
