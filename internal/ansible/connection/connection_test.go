package connection

import (
	"fmt"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
)

func TestOptions(t *testing.T) {
	for vars, want := range map[string]string{
		`{}`: "h true []",
		`{"ansible_host": "new", "ansible_ssh_host": "old", "ansible_port": 2, "ansible_user": "u", "ansible_host_key_checking": false}`:                   "old true [-p 2 -l u -o StrictHostKeyChecking=no]",
		`{"ansible_ssh_extra_args": "-3", "ansible_ssh_common_args": "-2", "ansible_ssh_args": "-o ControlMaster=auto -oControlPersist=1 -o ProxyJump=j"}`: "h true [-o ProxyJump=j -2 -3]",
		`{"ansible_connection": "community.docker.docker"}`: "h false []",
	} {
		h := &inventory.Host{Name: "h", Vars: jsonvar.Parse(vars).(inventory.Map)}
		c := ByHost(&inventory.Inventory{Hosts: []*inventory.Host{h}}, inventory.Surroundings{})["h"]
		testenv.Equal(t, fmt.Sprint(c.Address, " ", c.IsSSH(), c.Options()), want)
	}
}
