package outputs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// otherThings are words for the addresses that stand beside a machine's own.
var otherThings = []string{"gateway", "gw", "dns", "nameserver", "netmask", "mask", "subnet", "network", "cidr", "lb", "vip"}

// NamesOtherThing reports whether a name says that its address is not a machine's.
func NamesOtherThing(name string) bool {
	name = strings.ReplaceAll(name, "network_ip", "ip") // Google's name for a machine's private address
	return slices.ContainsFunc(strings.Fields(words.Of(strings.ToLower(name))), func(word string) bool { return slices.Contains(otherThings, word) })
}

// addressKeys returns the keys under which an object has an IP address, and whether it has other text too.
func addressKeys(object tfstate.Value) (keys []string, hasOthers bool) {
	for key, value := range object.All() {
		if address.IsIP(value.Text()) {
			keys = append(keys, key)
		} else {
			hasOthers = hasOthers || value.Text() != ""
		}
	}
	return keys, hasOthers
}

// sharedAddressKeys returns the keys of the addresses in a collection of objects that describe one thing each, or else nil.
// Such objects all have the same keys. In a map of groups, each has nothing but the addresses of several hosts.
func sharedAddressKeys(collection tfstate.Value) []string {
	var shared []string
	count, hasOthers := 0, false
	for _, item := range collection.All() {
		if item.Kind() != tfstate.Object {
			return nil
		}
		keys, others := addressKeys(item)
		_, isRecord := (&parser{}).record(item)
		if isRecord || (count > 0 && !slices.Equal(keys, shared)) {
			return nil
		}
		shared, hasOthers = keys, hasOthers || others
		count++
	}
	if hasOthers || (count > 1 && (len(shared) == 1 || collection.Kind() == tfstate.List)) {
		return shared
	}
	return nil
}

// addObjects makes an entry of each object of a collection. With several addresses, it cannot tell which is the host's.
func (p *parser) addObjects(collection tfstate.Value, keys []string, at place) {
	keys = slices.DeleteFunc(keys, NamesOtherThing)
	isList := collection.Kind() == tfstate.List
	for name, object := range collection.All() {
		inner := at.enter(isList)
		if isList {
			name = cmp.Or(object.Get("name").Text(), object.Get("hostname").Text())
		} else {
			inner.key = name
			inner = inner.enter(false)
		}
		inner.key = name
		for _, key := range keys {
			if a, isAddress := p.plain(object.Get(key).Text()); isAddress {
				e := Entry{Shape: Plain, Addresses: []address.Address{a}}
				if len(keys) > 1 {
					e.RivalKeys = keys
				}
				p.add(e, inner)
			}
		}
	}
}
