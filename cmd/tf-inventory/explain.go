package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/jobs/explain"
)

var explainCommand = command{
	name: "explain", arguments: "[SOURCE...] [HOST]", summary: "show where the inventory, or one host, comes from",
	help: `
List the sources, and show what happened to every machine and output. With a HOST,
show where its name, address, groups and variables came from, or why it is not a host.

Examples:
  tf-inventory explain
  tf-inventory explain ../terraform web-1
  tf-inventory explain --playbook site.yml    exit 1 if a play matches no host`,
	define: defineExplain,
}

func defineExplain(flags *pflag.FlagSet) action {
	job := explain.Job{Colour: colour()}
	flags.StringVar(&job.Host, "host", "", "the host `NAME`, if it could be mistaken for a path")
	flags.BoolVar(&job.All, "all", false, "list everything, however long")
	flags.StringArrayVar(&job.Playbooks, "playbook", nil, "check that every play of `FILE` has hosts; may be repeated")

	return func(ctx context.Context, call invocation) error {
		sources := call.args
		if job.Host == "" {
			sources, job.Host = explain.SplitArguments(call.args)
		}
		c, err := call.config(sources)
		if err != nil {
			return err
		}
		text, warnings, err := job.Run(ctx, c)
		warn(warnings)
		if err != nil {
			return err
		}
		return write(text)
	}
}
