package plugin

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/child"
	"github.com/tf-inventory/tf-inventory/internal/files"
)

// socket names the server of a config, in Ansible's directory.
func (r *LookupRequest) socket() string {
	return fmt.Sprintf("tf-inventory-%.8x", sha256.Sum256([]byte(r.Config)))
}

func (r *LookupRequest) askServer(ctx context.Context) (answer, error) {
	var found answer
	conn, err := r.connect(ctx)
	if err != nil {
		return found, err
	}
	defer conn.Close()
	if err := json.NewEncoder(conn).Encode(r); err != nil {
		return found, err
	}
	err = json.NewDecoder(conn).Decode(&found)
	return found, err
}

// connect starts the server if no other lookup has: only one of them can make the socket.
func (r *LookupRequest) connect(ctx context.Context) (_ net.Conn, err error) {
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	// A socket's path must be short.
	if err := os.Chdir(r.Directory); err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, os.Chdir(here)) }()
	address := &net.UnixAddr{Name: r.socket(), Net: "unix"}
	if listener, err := net.ListenUnix("unix", address); err == nil {
		if err := r.start(listener, here); err != nil {
			return nil, err
		}
	}
	// Another lookup may be between making the socket and listening on it.
	for tries := 20; ; tries-- {
		conn, err := net.DialUnix("unix", nil, address)
		if err == nil || tries == 0 || ctx.Err() != nil {
			return conn, err
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// start hands the listener to a new process, as its standard input.
func (r *LookupRequest) start(listener *net.UnixListener, dir string) error {
	listener.SetUnlinkOnClose(false)
	defer listener.Close()
	socket, err := listener.File()
	if err != nil {
		return err
	}
	defer socket.Close()
	program, err := os.Executable()
	if err != nil {
		return err
	}
	server := *r
	server.IsServer = true
	argument, _ := json.Marshal(server) // it has only text and numbers
	cmd := child.Command(context.Background(), nil, program, LookupCommand, string(argument))
	cmd.Dir, cmd.Stdin = dir, socket
	return cmd.Start()
}

func (r *LookupRequest) serve(ctx context.Context, getter *build.Getter) error {
	listener, err := net.FileListener(os.Stdin)
	if err != nil {
		return err
	}
	go func() {
		for child.IsRunning(r.Ansible) && files.Exists(filepath.Join(r.Directory, r.socket())) {
			time.Sleep(200 * time.Millisecond)
		}
		listener.Close()
	}()
	for {
		conn, err := listener.Accept()
		if err != nil {
			return nil //nolint:nilerr // Ansible has ended
		}
		var request LookupRequest
		if json.NewDecoder(conn).Decode(&request) == nil {
			_ = json.NewEncoder(conn).Encode(request.answer(ctx, getter)) // if the lookup has gone, nobody needs it
		}
		conn.Close()
	}
}
