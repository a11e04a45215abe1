package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/internal/wait"
	"github.com/tf-inventory/tf-inventory/internal/words"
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

func defineWait(flags *pflag.FlagSet) action {
	job := wait.Job{Status: showStatus}
	timeoutFlag(flags, &job.Timeout)

	return func(ctx context.Context, call invocation) error {
		c, err := call.config(call.args)
		if err != nil {
			return err
		}
		built, err := build.Inventory(ctx, job.Config(c))
		showStatus("")
		if err != nil {
			return err
		}
		warn(append(built.Warnings, stack.UncheckedLocks(built.Stacks)...))
		if err := job.Await(ctx, built, built.Inventory.Hosts); err != nil {
			return err
		}
		return write(words.Count(len(built.Inventory.Hosts), "host") + " ready.\n")
	}
}
