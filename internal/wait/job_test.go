//go:build unix

package wait

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// mockSSH makes a script the only ssh on PATH, so that nothing connects anywhere.
func mockSSH(t *testing.T, script string) {
	sh := testenv.NewShell(t)
	sh.Write("ssh", "#!/bin/sh\n"+script)
	t.Setenv("PATH", sh.Dir)
}

var app = connection.Connection{Plugin: "ssh", Address: "app"}

func TestSSHsConfigDecidesTheEndpoint(t *testing.T) {
	for script, want := range map[string]string{
		`printf 'hostname real\nport 2222\nproxyjump none\n'`: "real:2222",
		"echo proxycommand nc %h %p":                          "app:22 through a proxy",
		"echo hostname real; exit 255":                        "app:22",
	} {
		mockSSH(t, script)
		target, isProxied := resolve(t.Context(), newResolver(), app)
		got := endpoint(target)
		if isProxied {
			got += " through a proxy"
		}
		testenv.Equal(t, got, want)
	}
	mockSSH(t, "echo hostname real")
	target, _ := resolve(t.Context(), newResolver(), connection.Connection{Plugin: "psrp", Address: "windows"})
	testenv.Equal(t, endpoint(target), "windows:5986")
}

func TestThroughABastion(t *testing.T) {
	gate := connection.Connection{Plugin: "ssh", Address: "gate"}
	for script, want := range map[string]string{
		`case "$*" in *"-W app:22"*"-- gate") echo SSH-2.0-x;; esac`:    "<nil>",
		`printf 'Warning: new key\n@@@\n\nopen failed\n' >&2; exit 255`: "app:22, through gate: open failed",
		"echo HTTP/1.1": "app:22, through gate: no SSH banner",
	} {
		mockSSH(t, script)
		testenv.Equal(t, tunnel(t.Context(), gate, app), want)
	}
}

func TestThroughTheUsersProxy(t *testing.T) {
	for script, want := range map[string]string{
		"exit 0": "<nil>",
		"echo 'debug1: Remote protocol version 2.0'; exit 255":                                     "<nil>",
		"printf 'debug1: Remote protocol version 2.0\\nops@gate: Permission denied' >&2; exit 255": "app:22, through its proxy: ops@gate: Permission denied",
		"exit 255": "app:22, through its proxy: exit status 255",
	} {
		mockSSH(t, script)
		testenv.Equal(t, knock(t.Context(), app), want)
	}
}

func TestRepeat(t *testing.T) {
	slots := make(chan struct{}, 1)
	failures := 2
	testenv.Check(t, repeat(t.Context(), slots, func(error) {}, func(context.Context) error {
		if failures == 0 {
			return nil
		}
		failures--
		return errors.New("refused")
	}))
	testenv.Equal(t, failures, "0")

	// The attempt that the deadline cuts short does not replace the reason.
	ctx, cancel := context.WithCancel(t.Context())
	testenv.Equal(t, repeat(ctx, slots, func(error) {}, func(context.Context) error {
		if failures++; failures == 2 {
			cancel()
		}
		return fmt.Errorf("failure %d", failures)
	}), "failure 1")
	testenv.Equal(t, repeat(ctx, slots, func(error) {}, nil), "timed out before the first attempt")
}

func TestAJobNamesTheLateHosts(t *testing.T) {
	testenv.InTree(t, nil)
	mockSSH(t, `case "$*" in *-W*) echo SSH-2.0-x;; esac`)
	inv := &inventory.Inventory{Hosts: []*inventory.Host{{Name: "gate", Vars: inventory.Map{{Key: "ansible_connection", Value: "local"}}}, {Name: "app", Via: "gate"}}}
	for _, name := range strings.Fields("a b c d") {
		inv.Hosts = append(inv.Hosts, &inventory.Host{Name: name, Vars: inventory.Map{{Key: "ansible_host", Value: "{{ later }}"}}})
	}
	var lines []string
	job := &Job{Timeout: time.Minute, Status: func(line string) { lines = append(lines, line) }}
	c := job.Config(&config.Config{})
	testenv.Equal(t, []time.Duration{c.Options.LockTimeout, c.Options.Timeout}, "[1m0s 30s]")
	built := &build.Outcome{Config: c, Result: &mapping.Result{Inventory: inv}}

	testenv.Has(t, job.Await(t.Context(), built, inv.Hosts), "4 of 6 hosts did not answer within 1m0s:\n  a: its address or port is a template")
	testenv.Equal(t, lines[1], "0 of 6 hosts ready; waiting for gate, app, a")
	testenv.Equal(t, lines[3], "2 of 6 hosts ready; waiting for a, b, c")
	testenv.Equal(t, lines[4], "")
	testenv.Check(t, job.Await(t.Context(), built, inv.Hosts[:2]))
}
