package outputs

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
)

// describe has a line for each entry.
func describe(found Found) string {
	var b strings.Builder
	for _, e := range found.Entries {
		groups := lists.Map(e.Groups, func(m Membership) string { return m.Group })
		fmt.Fprintf(&b, "%s at %s, in %v, with %s", cmp.Or(e.Name, "no name"), e.Address(), groups, jsonvar.Plain(e.Vars))
		if e.Explicit {
			b.WriteString(", marked as a host")
		}
	}
	return b.String()
}

func TestParse(t *testing.T) {
	for _, c := range []struct{ name, value, want string }{
		{"an address takes the output's name", `"10.0.0.1"`, "o at 10.0.0.1, in [], with {}"},
		{
			"a network and a DNS name in a list do not count", `["10.0.0.1", ["10.0.0.0/8", "a.example"]]`,
			"no name at 10.0.0.1, in [o], with {}",
		},
		{"the key of a list is a group", `{"web": ["10.0.0.1"]}`, "no name at 10.0.0.1, in [o web], with {}"},
		{"three maps are too deep", `{"a": {"b": {"c": "10.0.0.1"}}}`, ""},
		{
			"a record leaves out its secrets", `{"n": {"host": "a.example", "port": "22", "user": "u", "password": "p"}}`,
			`n at a.example, in [o], with {"ansible_port":22,"ansible_user":"u"}, marked as a host`,
		},
		{
			"and the names that Ansible rejects", `[{"name": "n", "ip": "10.0.0.1/24", "groups": "a, b", "roles": 1, "a-b": 2}]`,
			`n at 10.0.0.1, in [o a b], with {"ip":"10.0.0.1/24"}`,
		},
		{
			"an inventory leaves out nulls", `{"g": {"hosts": {"h": {"ansible_host": "10.0.0.1", "unset": null}}}}`,
			`h at 10.0.0.1, in [g], with {"ansible_host":"10.0.0.1"}, marked as a host`,
		},
		{
			"a script's answer is unwrapped", `{"g": ["h"], "_meta": {"hostvars": {"h": {"t": {"__ansible_unsafe": "{{"}}}}}`,
			`h at h, in [g], with {"t":"{{"}, marked as a host`,
		},
		{"a port must be valid", `{"ansible_host": "h", "port": 70000}`, "a record's port is not a number from 1 to 65535"},
	} {
		t.Run(c.name, func(t *testing.T) {
			found, err := Parse(fleet.Read(t, "output.o "+c.value).Outputs[0], false)
			if err != nil {
				testenv.Equal(t, err, c.want)
				return
			}
			testenv.Equal(t, describe(found), c.want)
		})
	}
}
