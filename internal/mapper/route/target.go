package route

import (
	"cmp"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A target is a bastion that is written as USER@HOST[:PORT].
type target struct{ user, host, port string }

func parseTarget(value string) (target, bool) {
	at := strings.LastIndexByte(value, '@')
	if at < 0 {
		return target{}, false
	}
	t := target{user: value[:at], host: value[at+1:]}
	host, port, err := net.SplitHostPort(t.host)
	if err == nil {
		number, err := strconv.ParseUint(port, 10, 16)
		if err != nil || number == 0 {
			return t, false
		}
		t.host, t.port = host, port
	}
	t.host = strings.Trim(t.host, "[]")
	return t, catalog.IsLogin(t.user) && (address.IsIP(t.host) || address.IsName(t.host))
}

func (t target) applyTo(b *bastion) {
	b.user, b.port = t.user, t.port
	b.vars = slices.DeleteFunc(slices.Clone(b.vars), func(f inventory.Field) bool {
		return f.Key == "ansible_ssh_user" || (f.Key == "ansible_ssh_port" && t.port != "") // these spellings would win
	})
	b.vars.Set("ansible_user", t.user)
	if t.port != "" {
		b.vars.Set("ansible_port", t.port)
	}
}

// bastionsAt finds the hosts that are reached at a target's address and port.
func (r *router) bastionsAt(t target) bastions {
	found := bastions{}
	for _, h := range r.hosts {
		c := r.connection(h)
		isThere := c.Address == t.host && cmp.Or(c.Port, "22") == cmp.Or(t.port, "22")
		if isThere && found[h.Origin.Source] == nil {
			found[h.Origin.Source] = r.asBastion(h)
		}
	}
	return found
}

// outsideBastion takes the key and the options that are set for all hosts.
func (r *router) outsideBastion(value string) (*bastion, error) {
	t, isTarget := parseTarget(value)
	if !isTarget {
		return nil, r.unknownBastion(value)
	}
	b := r.asBastion(host{&draft.Host{}, &inventory.Host{}}) // a host with no name is in no group but all
	b.name = t.host
	b.isOutside = true
	b.vars = slices.DeleteFunc(b.vars, func(f inventory.Field) bool {
		return !strings.Contains(f.Key, "_key_") && !strings.HasSuffix(f.Key, "_args")
	})
	t.applyTo(b)
	return b, nil
}
