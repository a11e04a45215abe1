package main

import (
	"context"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/diff"
	"github.com/tf-inventory/tf-inventory/internal/jobs/run"
	"github.com/tf-inventory/tf-inventory/internal/wait"
	"github.com/tf-inventory/tf-inventory/internal/words"
)

var runCommand = command{
	name: "run", arguments: "PLAYBOOK... [-- ANSIBLE_ARGS]", summary: "run playbooks on the hosts that a change can reach",
	help: `
Run ansible-playbook once, limited to the hosts that a change in the state or in the
project can reach. It waits for the state's lock and for new machines, and stops if a
play matches no host. Without --since or --removed-by, all hosts are selected.
The exit code is Ansible's.

Examples:
  tf-inventory run --since last.json --save last.json site.yml -- --become
  tf-inventory run --since last.json --dry-run site.yml
  tf-inventory run --removed-by plan.json drain.yml`,
	define: defineRun, usesAnsiblesConfig: true,
}

func defineRun(flags *pflag.FlagSet) action {
	job := run.Job{Tell: tell, Waiting: wait.Job{Status: showStatus}}
	flags.StringArrayVar(&job.Since, "since", nil, "select the hosts that a change since `OLD` can reach: a record, or anything that diff accepts")
	flags.StringArrayVar(&job.RemovedBy, "removed-by", nil, "select the hosts that `PLAN` will destroy or replace; repeat it for several")
	only := choiceFlag(flags, "only", "keep these `KINDS`: added, removed, renamed, replaced, changed", diff.Kinds...)
	flags.StringArrayVar(&job.Also, "also", nil, "select the hosts of `PATTERN` too, whenever anything differs")
	flags.StringVar(&job.Save, "save", "", "record in `FILE` what each host was configured from, for the next --since")
	flags.StringArrayVar(&job.PlanFor, "plan-for", nil, planForHelp)
	flags.BoolVar(&job.DryRun, "dry-run", false, "print the selected hosts, and run nothing")
	flags.BoolVar(&job.NoWait, "no-wait", false, "do not wait for new machines")
	flags.BoolVar(&job.NoFacts, "no-facts", false, "do not gather the facts of the unselected hosts that the plays read")
	timeoutFlag(flags, &job.Waiting.Timeout)

	return func(ctx context.Context, call invocation) error {
		job.Playbooks, job.Args = call.splitAtDashes()
		job.Only = only.given
		c, err := call.config(nil)
		if err != nil {
			return err
		}
		selected, err := job.Run(ctx, c)
		if err != nil || !job.DryRun || len(selected) == 0 {
			return err
		}
		return write(words.Lines(strings.Join(selected, "\n")) + "\n")
	}
}
