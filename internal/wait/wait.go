// Package wait waits until hosts answer.
package wait

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/ansible/ssh"
	"github.com/tf-inventory/tf-inventory/internal/child"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
)

const (
	attemptTime = 10 * time.Second
	maxDirect   = 500 // stays below the usual limit on open files
	maxThrough  = 8   // and this below sshd's MaxStartups

	afterRejection = 6 * time.Second // sshd locks out a client that fails more often
	refusedKey     = "Host key verification failed"
)

// Late is a host that did not answer, and what its last attempt met.
type Late struct {
	Host string
	Err  error
}

// Wait returns once every host has answered, or else when ctx ends, with those
// that have not. The hosts are some of inv's. tell is told of each attempt, with nil once a host answers.
func Wait(ctx context.Context, inv *inventory.Inventory, hosts []*inventory.Host, ansibleSettings inventory.Surroundings, tell func(host string, err error)) []Late {
	p := prober{
		connections: connection.ByHost(inv, ansibleSettings),
		direct:      make(chan struct{}, maxDirect),
		through:     make(chan struct{}, maxThrough),
		ssh:         newResolver(),
	}
	var (
		group sync.WaitGroup
		mu    sync.Mutex
	)
	late := make([]Late, len(hosts))
	for i, h := range hosts {
		group.Go(func() {
			tellOf := func(err error) {
				mu.Lock()
				defer mu.Unlock()
				tell(h.Name, err)
			}
			late[i] = Late{h.Name, p.await(ctx, h, tellOf)}
			if late[i].Err == nil {
				tellOf(nil)
			}
		})
	}
	group.Wait()
	return slices.DeleteFunc(late, func(l Late) bool { return l.Err == nil })
}

// A prober has slots for each kind of work, which bound how much of it runs at once.
type prober struct {
	connections     map[string]connection.Connection
	direct, through chan struct{}
	ssh             *ssh.Resolver
}

func (p *prober) await(ctx context.Context, h *inventory.Host, failed func(error)) error {
	c := p.connections[h.Name]
	switch {
	case !c.IsSSH() && defaultPort(c) == "": // local, Docker and the like
		return nil
	case jsonvar.LooksLikeTemplate(c.Address + " " + c.Port):
		return errors.New("its address or port is a template, which only Ansible can evaluate")
	}
	target, isProxied := resolve(ctx, p.ssh, c)
	switch {
	case h.Via != "":
		via := p.connections[h.Via]
		via.User = cmp.Or(h.ViaUser, via.User)
		via.Port = cmp.Or(h.ViaPort, via.Port)
		return repeat(ctx, p.through, failed, func(ctx context.Context) error { return tunnel(ctx, via, target) })
	case isProxied:
		return repeat(ctx, p.through, failed, func(ctx context.Context) error { return knock(ctx, c) })
	}
	return repeat(ctx, p.direct, failed, func(ctx context.Context) error { return dial(ctx, target) })
}

func newResolver() *ssh.Resolver {
	return ssh.New("hostname", "port", "proxycommand", "proxyjump")
}

// resolve asks ssh where it would connect, as its config files can give a host another address, port or proxy.
func resolve(ctx context.Context, ssh *ssh.Resolver, c connection.Connection) (_ connection.Connection, isProxied bool) {
	if c.Plugin != "ssh" && c.Plugin != "smart" {
		return c, c.IsSSH() && c.HasProxy()
	}
	settings := ssh.Resolve(ctx, c)
	c.Address, c.Port = cmp.Or(settings["hostname"], c.Address), cmp.Or(c.Port, settings["port"])
	isSet := func(keyword string) bool { return settings[keyword] != "" && settings[keyword] != "none" }
	isUnread := settings == nil || jsonvar.LooksLikeTemplate(strings.Join(c.Args, " "))
	return c, isSet("proxycommand") || isSet("proxyjump") || (isUnread && c.HasProxy())
}

// repeat returns nil once attempt does, or else its last failure.
func repeat(ctx context.Context, slots chan struct{}, failed func(error), attempt func(context.Context) error) error {
	var last error
	for pause := 100 * time.Millisecond; ctx.Err() == nil; pause = min(2*pause, 2*time.Second) {
		select {
		case slots <- struct{}{}:
		case <-ctx.Done():
			continue
		}
		limited, cancel := context.WithTimeout(ctx, attemptTime)
		err := attempt(limited)
		cancel()
		<-slots
		if err == nil {
			return nil
		}
		if deadline, _ := ctx.Deadline(); last == nil || time.Until(deadline) > 0 { // one that was cut short says little
			last = err
			failed(err)
		}
		switch {
		case strings.Contains(err.Error(), refusedKey):
			return err
		case strings.Contains(err.Error(), "Permission denied ("):
			pause = afterRejection
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
	return cmp.Or(last, errors.New("timed out before the first attempt"))
}

func defaultPort(c connection.Connection) string {
	switch {
	case c.IsSSH():
		return "22"
	case c.Plugin == "winrm" || c.Plugin == "psrp":
		return "5986"
	}
	return ""
}

func endpoint(c connection.Connection) string {
	return net.JoinHostPort(c.Address, cmp.Or(c.Port, defaultPort(c)))
}

func dial(ctx context.Context, c connection.Connection) error {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", endpoint(c))
	if err != nil {
		var op *net.OpError
		if errors.As(err, &op) {
			err = op.Err
		}
		return fmt.Errorf("%s: %w", endpoint(c), err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if c.IsSSH() && !hasBanner(conn) {
		return fmt.Errorf("%s: the port is open, but sends no SSH banner", endpoint(c))
	}
	return nil
}

// hasBanner reads past any lines that a server may send before its version.
func hasBanner(r io.Reader) bool {
	for lines := bufio.NewScanner(io.LimitReader(r, 16<<10)); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "SSH-") {
			return true
		}
	}
	return false
}

// tunnel asks the bastion for a connection to the host, and reads the banner through it.
func tunnel(ctx context.Context, bastion, c connection.Connection) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	args := append(append([]string{"-o", "BatchMode=yes", "-W", endpoint(c)}, bastion.Options()...), "--", bastion.Address)
	cmd := child.Command(ctx, nil, "ssh", args...)
	out, in := io.Pipe()
	var complaint bytes.Buffer
	cmd.Stdout, cmd.Stderr = in, &complaint
	done := make(chan error, 1)
	go func() {
		err := child.Run(ctx, cmd)
		in.Close()
		done <- err
	}()
	answered := hasBanner(out)
	out.Close()
	stop()
	err := <-done
	if answered {
		return nil
	}
	return fmt.Errorf("%s, through %s: %s", endpoint(c), bastion.Address, reason(complaint.String(), err))
}

// knock reaches a host through the user's own proxy, and offers it no credentials. Its log shows the banner.
func knock(ctx context.Context, c connection.Connection) error {
	args := append([]string{"-o", "BatchMode=yes", "-o", "PreferredAuthentications=none", "-o", "ControlPath=none", "-o", "LogLevel=DEBUG1",
		"-o", "StrictHostKeyChecking=no", "-o", "UserKnownHostsFile=/dev/null", "-E", "/dev/stdout"}, c.Options()...)
	cmd := child.Command(ctx, nil, "ssh", append(args, "--", c.Address, "true")...)
	var log, complaint bytes.Buffer // the second is the proxy's
	cmd.Stdout, cmd.Stderr = &log, &complaint
	err := child.Run(ctx, cmd)
	if err == nil || strings.Contains(log.String(), "Remote protocol version") {
		return nil
	}
	return fmt.Errorf("%s, through its proxy: %s", endpoint(c), reason(complaint.String()+log.String(), err))
}

func reason(stderr string, err error) string {
	if strings.Contains(stderr, refusedKey) {
		return refusedKey
	}
	for line := range strings.Lines(stderr) {
		isNoise := slices.ContainsFunc([]string{"Warning:", "@", "debug", "OpenSSH_"}, func(start string) bool { return strings.HasPrefix(line, start) })
		if line = strings.TrimSpace(line); line != "" && !isNoise {
			return line
		}
	}
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return "no SSH banner"
	}
	return err.Error()
}
