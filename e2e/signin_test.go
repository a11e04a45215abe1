//go:build linux

package e2e

import (
	"fmt"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestLoggingInWithTheKeyThatTerraformMade(t *testing.T) {
	t.Parallel()
	sh := newSSHShell(t, "terraform", "ansible")
	server := newSSHD(sh, "server")
	infra := applyToMoto(t, sh.In("infra").With("TF_VAR_login="+server.user), "e2e/testdata/moto/key.tf")
	server.sh.Write("client key.pub", infra.Run("terraform output -raw public_key"))
	server.start()

	// The state's own address is moto's invention, and must not be tried.
	local := fmt.Sprintf("--var ansible_host=127.0.0.1 --var ansible_port=%d", server.port)
	plays := sh.In("plays")
	plays.Run("tf-inventory install-plugin")
	for _, config := range []string{"tf-inventory", "inventory.yml"} {
		plays.Expect(0, "tf-inventory init ../infra --config "+config+" "+local, "uncomment ssh_from_state")
		testenv.Has(t, plays.Read(config), "#   the key deploy key to app-1\n#   the user "+server.user+" to app-1\n")
		plays.Expect(4, "ansible -i "+config+" all -m ping", "Permission denied")
		plays.Run("sed -i 's/^# ssh_from_state/ssh_from_state/' " + config)
		sh.Expect(0, "ansible -i plays/"+config+" all -u nobody -m ping", "pong")
	}
	plays.Expect(0, "tf-inventory explain app-1", "the one user with an SSH key").Lacks(t, "PRIVATE KEY")
	plays.Expect(0, "tf-inventory --format ssh-config", "User "+server.user, `/infra/keys/deploy key"`)

	infra.Run("rm -r keys")
	plays.Expect(0, "tf-inventory --list", "/infra/keys/deploy key is not on this disk").Lacks(t, "ansible_ssh_private_key_file")
}

func TestABastionOutsideTheInventory(t *testing.T) {
	t.Parallel()
	sh := newSSHShell(t, "ansible")
	gate, inner := newSSHD(sh, "gate"), newSSHD(sh, "inner").start()
	gate.sh.Write("client key.pub", inner.sh.Read("client key.pub"))
	gate.start()
	writeState(sh, ec2("app", "i-0000000002", "127.0.0.9", "127.0.0.1"))
	sh.Write("tf-inventory", fmt.Sprintf("#!/usr/bin/env tf-inventory\nplugin: tf-inventory\nbastion: %s@127.0.0.1:%d\nvars: %s\n",
		gate.user, gate.port, connectionVars(inner)))
	sh.Expect(0, "ansible -i tf-inventory app -m ping", "pong")
	sh.Expect(0, "tf-inventory wait --timeout 1m", "1 host ready")
	sh.Expect(0, "tf-inventory --format ssh-config", "Host 127.0.0.1\n", fmt.Sprint("Port ", gate.port), "ProxyJump 127.0.0.1")

	gate.stop()
	sh.Expect(4, "ansible -i tf-inventory app -m ping", "UNREACHABLE")
}
