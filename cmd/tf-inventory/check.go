package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/jobs/check"
)

var checkCommand = command{
	name: "check", arguments: "[PLAYBOOK...]", summary: "find rules, groups and plays that match no hosts",
	help: `
Check the config against the state, or against what a plan would leave. Exit 0
without findings, 2 with findings, and 1 on an error.

Examples:
  tf-inventory check site.yml
  tf-inventory check --plan plan.json --format github site.yml
  tf-inventory check --ignore 'unassigned-host:bastion*' site.yml`,
	define: defineCheck, usesAnsiblesConfig: true,
}

func defineCheck(flags *pflag.FlagSet) action {
	var job check.Job
	flags.StringVar(&job.Plan, "plan", "", "check the inventory that `PLAN` would leave")
	flags.StringVar(&job.PlanFor, "plan-for", "", planForHelp)
	flags.StringArrayVar(&job.Ignored, "ignore", nil, "leave out the findings of `ID[:GLOB]`; may be repeated")
	format := choiceFlag(flags, "format", "the `FORMAT`: text, json or github", check.Formats...)
	flags.BoolVar(&job.Offline, "offline", false, "validate only the config, without reading a state")

	return func(ctx context.Context, call invocation) error {
		job.Playbooks = call.args
		c, err := call.config(nil)
		if err != nil {
			return err
		}
		findings, err := job.Run(ctx, c)
		if err != nil {
			return err
		}
		return writeVerdict(check.Format(format.String(), findings), len(findings) > 0)
	}
}
