package connection

import (
	"slices"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
)

func TestOptions(t *testing.T) {
	for vars, want := range map[string]string{
		`{}`: "ssh h",
		`{"ansible_host": "new", "ansible_ssh_host": "old", "ansible_port": 2, "ansible_user": "u", "ansible_host_key_checking": false}`:                   "ssh -p 2 -l u -o StrictHostKeyChecking=no old",
		`{"ansible_ssh_extra_args": "-3", "ansible_ssh_common_args": "-2", "ansible_ssh_args": "-o ControlMaster=auto -oControlPersist=1 -o ProxyJump=j"}`: "ssh -o ProxyJump=j -2 -3 h",
		`{"ansible_connection": "community.docker.docker"}`: "another-plugin h",
	} {
		h := &inventory.Host{Name: "h", Vars: jsonvar.Parse(vars).(inventory.Map)}
		c := ByHost(&inventory.Inventory{Hosts: []*inventory.Host{h}}, inventory.Surroundings{})["h"]
		program := "another-plugin"
		if c.IsSSH() {
			program = "ssh"
		}
		command := slices.Concat([]string{program}, c.Options(), []string{c.Address})
		testenv.Equal(t, strings.Join(command, " "), want)
	}
}
