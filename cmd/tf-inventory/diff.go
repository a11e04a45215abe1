package main

import (
	"context"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/diff"
	"github.com/tf-inventory/tf-inventory/internal/hint"
)

var diffCommand = command{
	name: "diff", arguments: "OLD [NEW]", summary: "compare two inventories, or preview a plan",
	help: `
Compare two inventories. Each side is a SOURCE, SOURCE@WORKSPACE, @WORKSPACE or
@NAME=VALUE of the configured sources, an INI or YAML inventory, or the saved JSON
of --list or of ansible-inventory --list.
Without NEW, a plan is previewed, and anything else is compared with the current inventory.

Examples:
  tf-inventory --out before.json && terraform apply && tf-inventory diff before.json
  tf-inventory diff @staging @prod
  tf-inventory diff @env=dev @env=prod
  terraform show -json tfplan | tf-inventory diff -`,
	define: defineDiff,
}

const planForHelp = "the `SOURCE` that a plan or an older state belongs to, if that is ambiguous"

func defineDiff(flags *pflag.FlagSet) action {
	format := choiceFlag(flags, "format", "the `FORMAT`: text, json, markdown, or limit for ansible-playbook --limit", "text", "json", "markdown", "limit")
	only := choiceFlag(flags, "only", "keep these `KINDS`: added, removed, renamed, replaced, changed", diff.Kinds...)
	exitCode := flags.Bool("exit-code", false, "exit 2 if there are differences")
	planFor := flags.StringArray("plan-for", nil, planForHelp)

	return func(ctx context.Context, call invocation) error {
		if len(call.args) == 0 || len(call.args) > 2 {
			return hint.Errorf("diff requires OLD and NEW, or a plan").Hint("see tf-inventory diff --help")
		}
		job := diff.Job{Old: call.args[0], New: strings.Join(call.args[1:], ""), PlanFor: *planFor}
		c, err := call.config(nil)
		if err != nil {
			return err
		}
		report, warnings, err := job.Run(ctx, c)
		if err != nil {
			return err
		}
		warn(warnings)
		report.Only(only.given)
		text := report.Text(colour())
		switch format.String() {
		case "json":
			text = report.JSON()
		case "markdown":
			text = report.Markdown(warnings)
		case "limit":
			text, err = report.Limit(only.given)
		}
		if err != nil {
			return err
		}
		return writeVerdict(text, *exitCode && !report.Empty())
	}
}
