package wait

import (
	"context"
	"fmt"
	"net"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/inventory"
)

func TestWait(t *testing.T) {
	listen := func(name, greeting, connection string) *inventory.Host {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		testenv.Check(t, err)
		t.Cleanup(func() { listener.Close() })
		go func() {
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				fmt.Fprint(conn, greeting)
				conn.Close()
			}
		}()
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		return &inventory.Host{Name: name, Vars: inventory.Map{
			{Key: "ansible_host", Value: "127.0.0.1"}, {Key: "ansible_port", Value: port}, {Key: "ansible_connection", Value: connection},
		}}
	}
	inv := &inventory.Inventory{Hosts: []*inventory.Host{listen("ssh", "hello\nSSH-2.0-x\r\n", "ssh"), listen("windows", "", "winrm"), listen("mute", "HTTP/1.1\n", "ssh")}}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ready := 0
	late := Wait(ctx, inv, inv.Hosts, inventory.Surroundings{}, func(_ string, err error) {
		if err != nil {
			return
		}
		if ready++; ready == 2 {
			cancel()
		}
	})
	testenv.Equal(t, len(late), "1")
	testenv.Equal(t, late[0].Host, "mute")
}
