// Package address checks and classifies the addresses that hosts are reached at.
package address

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"unicode"
)

// Kind is a class of address.
type Kind uint8

// The kinds, in the order in which they are preferred by default.
const (
	ByRange Kind = iota // for Parse: public or private, whichever the address's range says
	Public
	Private
	IPv6
	DNS
	Name      // the machine's own name
	ID        // for connection plugins that find a machine by it
	Forwarded // a router's, from which a rule passes connections on
)

var kindNames = []string{"", "public", "private", "ipv6", "dns", "name", "id", "forwarded"}

func (k Kind) String() string { return kindNames[k] }

// Address is an IP address or DNS name that is safe on ssh's command line.
type Address struct {
	Text     string
	From     string // the attribute or resource that gave it
	Kind     Kind
	Standing Standing
}

// Standing says how far an address can be relied on.
type Standing uint8

// The standings.
const (
	Usual     Standing = iota
	Secondary          // it may not answer: the guest has to set it up, or it is a VPN's
	Lost               // another took its place, and the state has not been refreshed
)

// Best returns the address to use for a user who gave no preference.
func Best(addresses []Address) (Address, bool) {
	best, found := Default.Choose(addresses)
	if best.Standing == Usual {
		return best, found
	}
	usual, found := Default.Choose(slices.DeleteFunc(slices.Clone(addresses), func(a Address) bool { return a.Standing != Usual }))
	if !found {
		return best, true
	}
	return usual, true
}

// IP returns the address as an IP address, which is invalid for a name.
func (a Address) IP() netip.Addr {
	ip, _ := netip.ParseAddr(a.Text)
	return ip
}

var sharedRange = netip.PrefixFrom(netip.AddrFrom4([4]byte{100, 64}), 10)

// Parse reads an address of the given kind, dropping brackets and a prefix
// length. It refuses what nothing can be reached at: link-local addresses, and
// words such as "dhcp" where an IP address belongs.
func Parse(text string, kind Kind) (Address, bool) {
	text = strings.TrimSpace(text)
	if text == "" {
		return Address{}, false
	}
	bare, length, _ := strings.Cut(text, "/")
	bare = strings.TrimSuffix(strings.TrimPrefix(bare, "["), "]")
	var ip netip.Addr
	if bare != "" && (bare[0] <= '9' || strings.Contains(bare, ":")) { // a failure allocates
		ip, _ = netip.ParseAddr(bare)
	}
	switch {
	case !ip.IsValid():
		lacksDomain := kind < DNS && !strings.Contains(text, ".")
		if !IsName(text) || lacksDomain {
			return Address{}, false
		}
		if kind == ByRange || kind == IPv6 {
			kind = DNS
		}
		return Address{Text: text, Kind: kind}, true
	case ip.Zone() != "" || ip.IsUnspecified() || ip.IsLinkLocalUnicast() || ip.IsMulticast() || strings.Trim(length, "0123456789") != "":
		return Address{}, false
	case ip.Is6():
		kind = IPv6
	case kind == Public || kind == Private:
		// The provider says which it is.
	case ip.IsPrivate() || ip.IsLoopback() || sharedRange.Contains(ip):
		kind = Private
	default:
		kind = Public
	}
	return Address{Text: bare, Kind: kind}, true
}

// OfID returns a machine's id as an address, if that is safe on a command line.
func OfID(id string) (Address, bool) {
	isOdd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:", r)
	}
	isSafe := id != "" && id[0] != '-' && !strings.ContainsFunc(id, isOdd)
	return Address{Text: id, Kind: ID, From: "its id"}, isSafe
}

// IsIP reports whether text is an IP address and nothing more.
func IsIP(text string) bool {
	ip, err := netip.ParseAddr(text)
	return err == nil && ip.Zone() == ""
}

// IsName reports whether text can be a DNS name.
func IsName(text string) bool {
	if len(text) > 253 {
		return false
	}
	labelStarts, hasLetter := true, false // of the current label
	for _, r := range strings.TrimSuffix(text, ".") {
		switch {
		case r >= '0' && r <= '9':
			// Allowed anywhere, but not a letter.
		case r >= 'a' && r <= 'z', r == '_', r == '-' && !labelStarts, unicode.IsLetter(r), unicode.IsDigit(r):
			hasLetter = true
		case r != '.' || labelStarts:
			return false
		default:
			hasLetter = false
		}
		labelStarts = r == '.'
	}
	return hasLetter // a name does not end in a number
}

// ReachesElsewhere reports whether a resolver takes a machine's name for another machine: localhost, or
// a number such as 101 or 0x7f, which is a short form of an IPv4 address.
func ReachesElsewhere(name string) bool {
	labels := strings.Split(strings.ToLower(name), ".")
	if slices.Contains([]string{"localhost", "localhost4", "localhost6", "ip6-localhost", "ip6-loopback"}, labels[0]) {
		return len(labels) == 1 || (len(labels) == 2 && strings.HasPrefix(labels[1], "localdomain"))
	}
	if labels[len(labels)-1] == "localhost" {
		return true
	}
	isWord := func(label string) bool {
		digits, isHex := strings.CutPrefix(label, "0x")
		if isHex {
			return strings.Trim(digits, "0123456789abcdef") != ""
		}
		return label == "" || strings.Trim(label, "0123456789") != ""
	}
	return !slices.ContainsFunc(labels, isWord) && !IsIP(name)
}

// A Preference is an ordered list of kinds and ranges to choose an address by.
type Preference []choice

type choice struct {
	kind   Kind
	within netip.Prefix
	// A private IPv6 address serves someone who asks for "private". By default
	// it ranks below a global one.
	orIPv6 bool
}

// Default is the preference of a user who gave none.
var Default = Preference{{kind: Public}, {kind: Private}, {kind: IPv6}, {kind: DNS}, {kind: Name}}

// ParsePreference reads a list of kinds and CIDR ranges.
func ParsePreference(items []string) (Preference, error) {
	var p Preference
	for _, item := range items {
		if kind := slices.Index(kindNames, strings.ToLower(item)); kind > 0 {
			p = append(p, choice{kind: Kind(kind), orIPv6: Kind(kind) == Private})
		} else if within, err := netip.ParsePrefix(item); err == nil {
			p = append(p, choice{within: within})
		} else {
			return nil, fmt.Errorf("%q is not one of %s, nor a range such as 10.0.0.0/8", item, strings.Join(kindNames[1:], ", "))
		}
	}
	return p, nil
}

// Choose returns the preferred one of addresses. A nil Preference is that of a user who gave none.
func (p Preference) Choose(addresses []Address) (Address, bool) {
	if p == nil {
		p = Default
	}
	for _, c := range p {
		var privateIPv6 Address
		for _, a := range addresses {
			switch {
			case c.within.IsValid():
				if c.within.Contains(a.IP()) && a.Kind != Forwarded {
					return a, true
				}
			case a.Kind == IPv6 && (c.kind == IPv6 || c.orIPv6) && a.IP().IsPrivate():
				if privateIPv6.Text == "" {
					privateIPv6 = a
				}
			case a.Kind == c.kind:
				return a, true
			}
		}
		if privateIPv6.Text != "" {
			return privateIPv6, true
		}
	}
	return Address{}, false
}

// First returns the first address of a kind, or "".
func First(addresses []Address, kind Kind) string {
	for _, a := range addresses {
		if a.Kind == kind {
			return a.Text
		}
	}
	return ""
}

// KindNamed returns the kind with a name, or else ByRange.
func KindNamed(name string) Kind { return Kind(max(0, slices.Index(kindNames, name))) }

// KindNames lists the kinds that a user can prefer.
func KindNames() []string { return slices.Clone(kindNames[1:]) }
