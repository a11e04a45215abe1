package expr

import (
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestAddressFilters(t *testing.T) {
	for source, want := range map[string]string{
		`'10.0.0.5/24' | ansible.utils.ipaddr('address')`:      "10.0.0.5",
		`'10.0.0.0/24' | ipaddr('address')`:                    "None",
		`'10.0.0.0/31' | ipaddr('address')`:                    "10.0.0.0",
		`'dhcp' | ansible.netcommon.ipaddr`:                    "False",
		`['::1/128', '10.0.0.5/24', 'a'] | ansible.utils.ipv4`: "['10.0.0.5/24']",
		`['2001:db8::5/64', '10.0.0.5'] | ipaddr('address')`:   "['2001:db8::5', '10.0.0.5']",
		`'10.0.0.5/24' | ipaddr('netmask')`:                    "ipaddr with a query other than 'address' or 'host' is outside the supported subset of Jinja",
	} {
		compiled, err := Compile(source)
		testenv.Check(t, err)
		value, err := new(Evaluator).Eval(compiled, nil)
		if err != nil {
			value = err.Error()
		}
		testenv.Equal(t, Text(value), want)
	}
}
