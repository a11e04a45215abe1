package catalog

import (
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

func TestSuspects(t *testing.T) {
	c := New()
	for line, want := range map[string]bool{
		`acme_virtualmachine.a {}`:                             true,
		`acme_db_instance_v2.a {}`:                             true,
		`nutanix_next_vm_v3.a {}`:                              true,
		`alicloud_ecp_instance.a {"image_id": "ubuntu"}`:       true,
		`hcloud_dedicated_server.a {"ipv4": "203.0.113.1"}`:    true,
		`aws_connect_instance.a {"instance_alias": "a"}`:       false,
		`aws_dms_replication_instance.a {"ips": ["10.0.0.1"]}`: false,
		`google_sql_database_instance.a {"ip": "203.0.113.1"}`: false,
		`aws_sfn_state_machine.a {}`:                           false,
		`azurerm_backup_protected_vm.a {}`:                     false,
		`aws_instance.a {"private_ip": "10.0.0.1"}`:            false,
	} {
		state, err := tfstate.Read(strings.NewReader(fleet.Lines(line)), nil)
		testenv.Check(t, err)
		r := &state.Resources[0]
		if got := c.Suspects(r.Type) && c.LooksLikeMachine(r); got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}

func TestThereAreAsManyProvidersAsTheREADMESays(t *testing.T) {
	if count := len(Providers()); count <= 45 {
		t.Errorf("there are only %d", count)
	}
}
