package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/jobs/drift"
)

var driftCommand = command{
	name: "drift", arguments: "[SOURCE...]", summary: "report what Terraform and Ansible would change",
	help: `
Run terraform plan in each source directory and workspace and, with --playbook,
ansible-playbook --check. It changes nothing. Exit 0 without drift, 2 with drift,
and 1 on an error, an unreachable host included.

Examples:
  tf-inventory drift --workspace '*'
  tf-inventory drift --playbook site.yml --plan-arg=-var-file=prod.tfvars --format json
  tf-inventory drift 'envs/{env}/*' '--plan-arg=-var-file={env}.tfvars' --ignore '*.tags*'`,
	define: defineDrift,
}

func defineDrift(flags *pflag.FlagSet) action {
	var job drift.Job
	flags.StringArrayVar(&job.Playbooks, "playbook", nil, "also check the playbook `FILE`; may be repeated")
	flags.StringArrayVar(&job.PlanArgs, "plan-arg", nil, "pass `ARG` to terraform plan, with the state's own {workspace} and {NAME}; may be repeated")
	flags.StringArrayVar(&job.Ignored, "ignore", nil, "leave out changes whose ADDRESS or ADDRESS.ATTRIBUTE matches `GLOB`; may be repeated")
	flags.StringArrayVar(&job.PlaybookArgs, "playbook-arg", nil, "pass `ARG` to ansible-playbook; may be repeated")
	format := choiceFlag(flags, "format", "the `FORMAT`: text or json", "text", "json")
	flags.StringVar(&job.Webhook, "webhook-url", "", "post drift and errors to this Slack-compatible `URL` ($TF_INVENTORY_WEBHOOK_URL)")

	return func(ctx context.Context, call invocation) error {
		job.Webhook = cmp.Or(job.Webhook, os.Getenv("TF_INVENTORY_WEBHOOK_URL"))
		c, err := call.config(call.args)
		if err != nil {
			return err
		}
		report, warnings := job.Run(ctx, c)
		warn(warnings)
		if len(report.Errors) > 0 {
			return errors.New(strings.TrimSpace(report.Text(false)))
		}
		if format.String() == "json" {
			return writeVerdict(report.JSON(), report.Drift)
		}
		return writeVerdict(report.Text(colour()), report.Drift)
	}
}
