package address

import (
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestIPsIn(t *testing.T) {
	for text, want := range map[string]string{
		"ip=192.0.2.10/24,gw=192.0.2.1": "[192.0.2.10 192.0.2.1]",
		"ssh://192.0.2.10:22/x":         "[192.0.2.10]",
		"http://[2001:db8::1]:80/":      "[2001:db8::1]",
		"192.0.2.7/32":                  "[192.0.2.7]",
		"192.0.2.0/24 0.0.0.0":          "[]",
		"version 1.2.3.4.5 at 12:30:00": "[]",
	} {
		testenv.Equal(t, IPsIn(text), want)
	}
}
