// Package probe waits until hosts answer.
package probe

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
	"github.com/tf-inventory/tf-inventory/internal/child"
	"github.com/tf-inventory/tf-inventory/inventory"
)

const (
	attemptTime = 10 * time.Second
	maxDirect   = 500 // stays below the usual limit on open files
	maxThrough  = 8   // and this below sshd's MaxStartups
)

// Late is a host that did not answer, and what its last attempt met.
type Late struct {
	Host string
	Err  error
}

// Wait returns once every host has answered, or else when ctx ends, with those
// that have not. progress is told the count of ready hosts as it grows.
func Wait(ctx context.Context, inv *inventory.Inventory, around inventory.Surroundings, progress func(ready int)) []Late {
	connections := connection.ByHost(inv, around)
	direct, through := make(chan struct{}, maxDirect), make(chan struct{}, maxThrough)
	var (
		group sync.WaitGroup
		mu    sync.Mutex
		ready int
	)
	late := make([]Late, len(inv.Hosts))
	for i, h := range inv.Hosts {
		group.Go(func() {
			c := connections[h.Name]
			slots, attempt := direct, func(ctx context.Context) error { return dial(ctx, c) }
			switch {
			case !c.IsSSH() && defaultPort(c) == "":
				attempt = func(context.Context) error { return nil } // local, Docker and the like
			case inventory.LooksLikeTemplate(c.Address + " " + c.Port):
				late[i] = Late{h.Name, errors.New("its address or port is a template, which only Ansible can evaluate")}
				return
			case h.Via != "":
				via := connections[h.Via]
				via.User, via.Port = cmp.Or(h.ViaUser, via.User), cmp.Or(h.ViaPort, via.Port)
				slots, attempt = through, func(ctx context.Context) error { return tunnel(ctx, via, c) }
			case c.IsSSH() && slices.ContainsFunc(c.Args, isProxy):
				slots, attempt = through, func(ctx context.Context) error { return knock(ctx, c) }
			}
			if late[i] = (Late{h.Name, repeat(ctx, slots, attempt)}); late[i].Err == nil {
				mu.Lock()
				defer mu.Unlock()
				ready++
				progress(ready)
			}
		})
	}
	group.Wait()
	return slices.DeleteFunc(late, func(l Late) bool { return l.Err == nil })
}

func isProxy(arg string) bool {
	return strings.HasPrefix(arg, "-J") || strings.Contains(strings.ToLower(arg), "proxy")
}

// repeat returns nil once attempt does, or else its last failure.
func repeat(ctx context.Context, slots chan struct{}, attempt func(context.Context) error) error {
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
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
	return cmp.Or(last, errors.New("there was no time to try it"))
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

// knock reaches a host through the user's own proxy, and offers no credentials: a refusal shows that it is up.
func knock(ctx context.Context, c connection.Connection) error {
	args := append([]string{"-o", "BatchMode=yes", "-o", "PreferredAuthentications=none", "-o", "ControlPath=none", "-o", "LogLevel=ERROR",
		"-o", "StrictHostKeyChecking=no", "-o", "UserKnownHostsFile=/dev/null", "-l", "tf-inventory-probe"}, c.Options()...)
	cmd := child.Command(ctx, nil, "ssh", append(args, "--", c.Address, "true")...)
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	err := child.Run(ctx, cmd)
	if err == nil || strings.Contains(complaint.String(), "tf-inventory-probe@"+c.Address+": Permission denied") {
		return nil
	}
	return fmt.Errorf("%s, through its proxy: %s", endpoint(c), reason(complaint.String(), err))
}

func reason(stderr string, err error) string {
	for line := range strings.Lines(stderr) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "Warning:") && !strings.HasPrefix(line, "@") {
			return line
		}
	}
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return "no SSH banner"
	}
	return err.Error()
}
