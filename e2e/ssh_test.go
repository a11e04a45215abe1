//go:build linux

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func ec2(name, id, public, private string) fleet.Instance {
	return fleet.Instance{Type: "aws_instance", Name: name + "_node", Attributes: fleet.Object{
		"id": id, "public_ip": public, "private_ip": private, "tags": fleet.Object{"Name": name},
	}}
}

func writeState(sh *testenv.Shell, instances ...fleet.Instance) {
	sh.Write("terraform.tfstate", string(fleet.Of(instances...).Bytes(fleet.V4)))
}

func connectionVars(s *sshd) string {
	return fmt.Sprintf("{ansible_port: %d, ansible_user: %s, ansible_ssh_private_key_file: %q}", s.port, s.user, s.key)
}

func TestBastion(t *testing.T) {
	t.Parallel()
	for name, prefix := range ansibles {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sh := newSSHShell(t, prefix+"ansible")
			gate, inner := newSSHD(sh, "gate").start(), newSSHD(sh, "inner").start()
			// Nothing listens on 127.0.0.9, so each must be reached at the right one of its addresses.
			writeState(sh, ec2("gate", "i-0000000001", "127.0.0.1", "127.0.0.9"), ec2("app", "i-0000000002", "127.0.0.9", "127.0.0.1"))
			sh.Write("tf-inventory", "#!/usr/bin/env tf-inventory\nplugin: tf-inventory\nbastion: gate\nhost_keys: per_machine\n"+
				"group_vars: {app_node: "+connectionVars(inner)+"}\n")
			// The jump needs a port and a key that only this file has, the key by way of a template.
			sh.Write("host_vars/gate.yml", strings.Replace(connectionVars(gate), fmt.Sprintf("%q", gate.key), `"{{ '`+sh.Home+`' }}/gate.key"`, 1))
			sh.Run(fmt.Sprintf("cp %q %s/gate.key", gate.key, sh.Home))
			sh.Write("payload", "through the gate")
			copyFile := "ansible -i tf-inventory app -m copy -a 'src=payload dest=" + sh.Path("copied") + "'"
			sh.Expect(0, copyFile, "CHANGED").Lacks(t, "WARNING")
			if sh.Read("copied") != "through the gate" {
				t.Error("the file was not copied")
			}

			sh.Write("host_vars/gate.yml", connectionVars(gate))
			sh.Expect(0, copyFile, "SUCCESS")
			sh.Write("group_vars/all.yml", "ansible_ssh_common_args: -o ServerAliveInterval=30\n")
			sh.Expect(0, "rm copied && "+copyFile, "CHANGED")
			sh.Expect(0, "tf-inventory wait --timeout 1m", "2 hosts ready")

			sh.Run("tf-inventory --format ssh-config --out config && cat ../ssh_config >>config")
			ssh := testenv.Tool(t, "ssh") + " -F config "
			sh.Run(`sed -i 's/^UserKnownHostsFile/Host *\n&/' config`)
			sh.Expect(0, ssh+"-G app", "proxyjump gate", "hostkeyalias tf-", "serveraliveinterval 30")
			sh.Expect(0, ssh+"app echo '$SSH_CONNECTION'", fmt.Sprint("127.0.0.1 ", inner.port))

			// With a proxy of the user's own, wait goes through that.
			sh.Expect(0, fmt.Sprintf(`TF_INVENTORY_CONFIG=%s tf-inventory wait --timeout 1m`, sh.Write("../own/config.yml", fmt.Sprintf(
				"plugin: tf-inventory\nsources: [../work]\naddress: private\nfilter: tags.Name == 'app'\ncompose: {ansible_port: %d, ansible_ssh_common_args: %q}\n",
				inner.port, `'-o ProxyCommand="`+ssh+`-W %h:%p gate"'`))), "1 host ready")

			gate.stop()
			sh.Expect(4, copyFile, "UNREACHABLE")
			sh.Expect(1, "tf-inventory wait --timeout 2s", "app: ", "through 127.0.0.1")
		})
	}
}

func TestHostKeysPerMachine(t *testing.T) {
	t.Parallel()
	sh := newSSHShell(t, "ansible")
	sh.Run("sed -i '/^StrictHostKeyChecking/d' ../ssh_config") // accepting a new key must be the inventory's doing
	server := newSSHD(sh, "server").start()
	build := func(uuid string) { // Proxmox gives a rebuilt machine its old id
		writeState(sh, fleet.Instance{Type: "proxmox_vm_qemu", Name: "vm", Attributes: fleet.Object{
			"id": "pve/qemu/100", "name": "vm1", "ipconfig0": "ip=127.0.0.1/8", "smbios": []any{fleet.Object{"uuid": uuid}},
		}})
	}
	sh.Write("tf-inventory", "#!/usr/bin/env tf-inventory\nplugin: tf-inventory\nhost_keys: per_machine\nvars: "+connectionVars(server))
	const ping = "ansible -i tf-inventory all -m ping"
	build("first -o ProxyCommand=false")
	sh.Expect(0, ping, "pong")

	server.stop()
	server.rekey()
	server.start()
	sh.Expect(4, ping, "IDENTIFICATION HAS CHANGED")
	build("second -o ProxyCommand=false")
	sh.Expect(0, ping, "pong")
}
