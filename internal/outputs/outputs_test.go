package outputs

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

func TestParse(t *testing.T) {
	for value, want := range map[string]string{
		`"10.0.0.1"`: "o 10.0.0.1 false [] []",
		`["10.0.0.1", ["10.0.0.0/8", "a.example"]]`:                                     " 10.0.0.1 false [o] []",
		`{"web": ["10.0.0.1"]}`:                                                         " 10.0.0.1 false [o web] []",
		`{"a": {"b": {"c": "10.0.0.1"}}}`:                                               "",
		`{"n": {"host": "a.example", "port": "22", "user": "u", "password": "p"}}`:      "n a.example true [o] [{ansible_port 22} {ansible_user u}]",
		`[{"name": "n", "ip": "10.0.0.1/24", "groups": "a, b", "roles": 1, "a-b": 2}]`:  "n 10.0.0.1 false [o a b] [{ip 10.0.0.1/24}]",
		`{"g": {"hosts": {"h": {"ansible_host": "10.0.0.1", "unset": null}}}}`:          "h 10.0.0.1 true [g] [{ansible_host 10.0.0.1}]",
		`{"g": ["h"], "_meta": {"hostvars": {"h": {"t": {"__ansible_unsafe": "{{"}}}}}`: "h h true [g] [{t {{}]",
		`{"ansible_host": "h", "port": 70000}`:                                          "a record's port is not a number from 1 to 65535",
	} {
		state, err := tfstate.Read(strings.NewReader(`{"o": {"sensitive": false, "value": `+value+`}}`), nil)
		testenv.Check(t, err)
		found, err := Parse(state.Outputs[0], false)
		got := ""
		for _, e := range found.Entries {
			var groups []string
			for _, m := range e.Groups {
				groups = append(groups, m.Group)
			}
			got += fmt.Sprint(e.Name, " ", e.Address(), " ", e.Explicit, groups, e.Vars)
		}
		if err != nil {
			got = err.Error()
		}
		testenv.Equal(t, got, want)
	}
}
