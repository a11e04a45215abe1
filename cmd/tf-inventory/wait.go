package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/jobs/probe"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
)

var waitCommand = command{
	name: "wait", arguments: "[SOURCE...]", summary: "wait until the state is unlocked and every host answers",
	help: `
Return when the state is unlocked and every host answers: with an SSH banner, or
an open port for WinRM. Local and Docker hosts are ready at once, and those behind
a bastion are probed through ssh. At the timeout, exit 1 with the late hosts.

Examples:
  terraform apply && tf-inventory wait && ansible-playbook -i tf-inventory site.yml
  tf-inventory wait --timeout 15m --filter "'web' in group_names"`,
	define: defineWait,
}

func defineWait(flags *pflag.FlagSet) func(*session) error {
	timeout := flags.String("timeout", "5m", "give up after `DURATION` (5m)")

	return func(s *session) error {
		limit, err := config.ParseDuration(*timeout)
		if err != nil {
			return fmt.Errorf("--timeout: %w", err)
		}
		start := time.Now()
		if err := s.configure(s.args); err != nil {
			return err
		}
		show := func(string) {}
		if isTerminal(os.Stderr) {
			show = func(status string) { fmt.Fprintf(os.Stderr, "\r%-60s\r", status) }
		}
		defer show("")
		show("Waiting for the state")
		s.LockTimeout = limit
		s.Timeout = cmp.Or(min(s.Timeout, limit), -1)
		built, err := s.inventory()
		if err != nil {
			return err
		}
		around, err := s.surroundings(built.Inventory)
		if err != nil {
			return err
		}
		ctx, cancel := context.WithDeadline(s.ctx, start.Add(limit))
		defer cancel()
		total := len(built.Inventory.Hosts)
		progress := func(ready int) { show(fmt.Sprintf("%d of %s ready", ready, words.Count(total, "host"))) }
		progress(0)
		late := probe.Wait(ctx, built.Inventory, built.Inventory.Hosts, around, func(string) {})
		if show(""); len(late) == 0 {
			return write([]byte(words.Count(total, "host") + " ready.\n"))
		}
		var lines strings.Builder
		for _, l := range late {
			fmt.Fprintf(&lines, "\n  %s: %s", words.Line(l.Host), words.Line(l.Err.Error()))
		}
		return fmt.Errorf("%d of %s did not answer within %s:%s", len(late), words.Count(total, "host"), limit, &lines)
	}
}
