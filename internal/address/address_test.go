package address

import (
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"10.0.0.1/24": "10.0.0.1 private", "100.64.0.1": "100.64.0.1 private", "\t192.0.2.1\t": "192.0.2.1 public", "[2001:db8::1]": "2001:db8::1 ipv6",
		"a.example": "a.example dns", "dhcp": " ", "0.0.0.0": " ", "fe80::1": " ", "-o.x": " ", "10.0.0.256": " ",
	} {
		a, _ := Parse(text, ByRange)
		testenv.Equal(t, a.Text+" "+a.Kind.String(), want)
	}
}

func TestChoosing(t *testing.T) {
	addresses := []Address{{Text: "fd00::1", Kind: IPv6}, {Text: "10.0.0.1", Kind: Private}, {Text: "192.0.2.1", Kind: Public, Standing: Secondary}}
	for kinds, want := range map[string]string{"dns PUBLIC": "192.0.2.1", "10.0.0.0/8": "10.0.0.1", "ipv6": "fd00::1", "dns": ""} {
		preference, err := ParsePreference(strings.Fields(kinds))
		testenv.Check(t, err)
		chosen, _ := preference.Choose(addresses)
		testenv.Equal(t, chosen.Text, want)
	}
	best, _ := Best(addresses)
	lastResort, _ := Best(addresses[2:])
	testenv.Equal(t, best.Text+" "+lastResort.Text, "10.0.0.1 192.0.2.1")
}
