package connection

import (
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestParseOptions(t *testing.T) {
	var got, proxies []string
	for _, o := range ParseOptions([]string{"-A", "-oPort=22", "-o", "proxycommand nc -x %h", "-Jgate", "-i", "-key", "host", "-l"}) {
		got = append(got, o.Flag+"|"+o.Keyword+"|"+o.Value)
		if o.IsProxy() {
			proxies = append(proxies, o.Value)
		}
	}
	testenv.Equal(t, strings.Join(got, ", "), "-A||, -o|Port|22, -o|proxycommand|nc -x %h, -J|ProxyJump|gate, -i|IdentityFile|-key, ||host, -l|User|")
	testenv.Equal(t, proxies, "[nc -x %h gate]")
}
