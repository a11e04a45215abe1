package address

import (
	"net/netip"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/words"
)

var ipLike = words.LazyRegexp(`[\da-fA-F]*(?::[\da-fA-F]*){2,}(?:\.\d+)*(?:/\d+)?|\d+(?:\.\d+)+(?:/\d+)?`)

// IPsIn returns the IP addresses that stand anywhere in a text, as in a URL or in ip=192.0.2.4/24.
// A network such as 192.0.2.0/24 is not an address, nor is 0.0.0.0.
func IPsIn(text string) []netip.Addr {
	var found []netip.Addr
	for _, word := range ipLike().FindAllString(text, -1) {
		if prefix, err := netip.ParsePrefix(word); err == nil && !prefix.IsSingleIP() && prefix == prefix.Masked() {
			continue
		}
		word, _, _ = strings.Cut(word, "/")
		if ip, err := netip.ParseAddr(word); err == nil && !ip.IsUnspecified() {
			found = append(found, ip)
		}
	}
	return found
}
