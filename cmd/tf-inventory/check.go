package main

import (
	"context"
	"errors"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/finding"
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
  tf-inventory check --ignore 'unassigned-host:bastion*' site.yml
  tf-inventory check --offline dev/tf-inventory prod/tf-inventory`,
	define: defineCheck, usesAnsiblesConfig: true,
}

func defineCheck(flags *pflag.FlagSet) action {
	var job check.Job
	flags.StringArrayVar(&job.Plans, "plan", nil, "check the inventory that `PLAN` would leave; repeat it for several")
	flags.StringArrayVar(&job.PlanFor, "plan-for", nil, planForHelp)
	flags.StringArrayVar(&job.Ignored, "ignore", nil, "leave out the findings of `ID[:GLOB]`; may be repeated")
	format := choiceFlag(flags, "format", "the `FORMAT`: text, json or github", finding.Formats...)
	flags.BoolVar(&job.Offline, "offline", false, "validate the config, or each one named, without reading a state")

	return func(ctx context.Context, call invocation) error {
		if job.Offline && len(call.args) > 0 {
			return checkConfigs(ctx, job, call)
		}
		job.Playbooks = call.args
		c, err := call.config(nil)
		if err != nil {
			return err
		}
		findings, err := job.Run(ctx, c)
		if err != nil {
			return err
		}
		return writeVerdict(finding.Format(format.String(), findings), len(findings) > 0)
	}
}

// checkConfigs takes every argument for a config, as a pre-commit hook passes them.
func checkConfigs(ctx context.Context, job check.Job, call invocation) error {
	files := call.args
	if call.configFile != "" {
		files = append([]string{call.configFile}, files...)
	}
	var errs []error
	for _, file := range files {
		call.configFile = file
		c, err := call.config(nil)
		if err == nil {
			_, err = job.Run(ctx, c)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}
