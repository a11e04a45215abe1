//go:build linux

package e2e

import (
	"fmt"
	"io"
	"net"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

// forward does a router's job: it passes the connections to a new port on to a server.
func forward(t *testing.T, to *sshd) (port int) {
	port = freePort(t)
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	testenv.Check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			outside, err := listener.Accept()
			if err != nil {
				return
			}
			go relay(outside, to.port)
		}
	}()
	return port
}

func relay(outside net.Conn, port int) {
	defer outside.Close()
	inside, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(inside, outside)
		_ = inside.Close()
	}()
	_, _ = io.Copy(outside, inside)
}

func sakuraServer(name, disk, address string) fleet.Instance {
	return fleet.Instance{Type: "sakuracloud_server", Name: name + "_node", Attributes: fleet.Object{
		"id": "server-" + name, "name": name, "disks": []any{disk}, "tags": []any{"__with_sacloud_inventory"},
		"network_interface":   []any{fleet.Object{"upstream": "switch-1"}},
		"disk_edit_parameter": []any{fleet.Object{"ip_address": address}},
	}}
}

// vpcRouter is at 127.0.0.1, and forwards a public port to port 22 of each private address.
func vpcRouter(publicPorts map[string]int) fleet.Instance {
	var rules []any
	for address, port := range publicPorts {
		rules = append(rules, fleet.Object{"protocol": "tcp", "public_port": port, "private_ip": address, "private_port": 22})
	}
	return fleet.Instance{Type: "sakuracloud_vpc_router", Name: "router", Attributes: fleet.Object{
		"id": "router-1", "public_ip": "127.0.0.1", "port_forwarding": rules,
		"private_network_interface": []any{fleet.Object{"switch_id": "switch-1"}},
	}}
}

func TestForwardedPorts(t *testing.T) {
	t.Parallel()
	sh := newSSHShell(t, "ansible", "ansible-playbook")
	one, two, inner := newSSHD(sh, "one").start(), newSSHD(sh, "two").start(), newSSHD(sh, "inner").start()
	// No server listens on the private addresses of one and two, and each server takes only its own key.
	ports := map[string]int{"127.0.0.11": forward(t, one), "127.0.0.12": forward(t, two)}
	apply := func(diskOfTwo string, more ...fleet.Instance) {
		writeState(sh, append(more, vpcRouter(ports), sakuraServer("one", "disk-1", "127.0.0.11"), sakuraServer("two", diskOfTwo, "127.0.0.12"))...)
	}
	apply("disk-2")
	config := fmt.Sprintf(`#!/usr/bin/env tf-inventory
plugin: tf-inventory
address: [forwarded, private]
host_keys: per_machine
vars: {ansible_user: %s}
group_vars:
  one_node: {ansible_ssh_private_key_file: %q}
  two_node: {ansible_ssh_private_key_file: %q}
`, one.user, one.key, two.key)
	sh.Write("tf-inventory", config)
	sh.Write("site.yml", "[{hosts: all, gather_facts: false, tasks: [ping: {}]}]")

	sh.Expect(0, "tf-inventory wait --timeout 1m", "2 hosts ready")
	sh.Expect(0, "tf-inventory run --save last.json site.yml", "ok: [one]", "ok: [two]")
	sh.Run(`tf-inventory --format ssh-config --out config && echo 'Host *' >>config && cat ../ssh_config >>config`)
	sh.Expect(0, testenv.Tool(t, "ssh")+" -F config two echo '$SSH_CONNECTION'", fmt.Sprint("127.0.0.1 ", two.port))

	// A new key is refused until the state shows a new boot disk. The server keeps its id.
	two.stop()
	two.rekey()
	two.start()
	sh.Expect(4, "ansible -i tf-inventory two -m ping", "IDENTIFICATION HAS CHANGED")
	apply("disk-3")
	sh.Expect(0, "tf-inventory run --since last.json site.yml", "ok: [two]").Lacks(t, "[one]")

	// The bastion is reached through the router, and the others through the bastion.
	apply("disk-3", sakuraServer("inner", "disk-4", "127.0.0.1"))
	sh.Write("tf-inventory", config+"  inner_node: "+connectionVars(inner)+"\nbastion: one\n")
	sh.Expect(0, "ansible -i tf-inventory inner -m ping", "pong")
	sh.Expect(0, "tf-inventory --format ssh-config", "Host two\n  HostName 127.0.0.12\n  Port 22\n")
	one.stop()
	sh.Expect(4, "ansible -i tf-inventory inner -m ping", "UNREACHABLE")
}
