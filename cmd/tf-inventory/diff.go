package main

import (
	"slices"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/jobs/diff"
)

var diffCommand = command{
	name: "diff", arguments: "OLD [NEW]", summary: "compare two inventories, or preview a plan",
	help: `
Compare two inventories. Each side is a SOURCE, SOURCE@WORKSPACE, @WORKSPACE or
@NAME=VALUE of the configured sources, an INI or YAML inventory, or the saved JSON
of --list or of ansible-inventory --list.
Without NEW, a plan is previewed, and anything else is compared with the present.

Examples:
  tf-inventory --out before.json && terraform apply && tf-inventory diff before.json
  tf-inventory diff @staging @prod
  tf-inventory diff @env=dev @env=prod
  terraform show -json saved.plan | tf-inventory diff -
  ansible-playbook -i tf-inventory scale.yml \
    --limit "$(tf-inventory diff --format limit --only added before.json)"`,
	define: defineDiff,
}

func defineDiff(flags *pflag.FlagSet) func(*session) error {
	format := flags.String("format", "text", "the `FORMAT`: text, json, or limit for ansible-playbook --limit")
	only := flags.StringSlice("only", nil, "keep these `KINDS`: added, removed, renamed, replaced, changed")
	exitCode := flags.Bool("exit-code", false, "exit 2 if there are differences")

	return func(s *session) (err error) {
		if *format, err = choose("format", *format, "text", "json", "limit"); err != nil {
			return err
		}
		for i, kind := range *only {
			if (*only)[i], err = choose("only", kind, diff.Kinds...); err != nil {
				return err
			}
		}
		report, err := s.compare()
		if err != nil {
			return err
		}
		if len(*only) > 0 {
			report.Only(*only)
		}
		var text string
		switch *format {
		case "json":
			text, err = report.JSON()
		case "limit":
			text, err = report.Limit(slices.Contains(*only, diff.Renamed))
		default:
			text = report.Text(colour())
		}
		if err == nil {
			err = write([]byte(text))
		}
		if err == nil && *exitCode && !report.Empty() {
			return errDiffers
		}
		return err
	}
}
