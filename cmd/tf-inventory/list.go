package main

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/compat"
	"github.com/tf-inventory/tf-inventory/internal/jobs/list"
	"github.com/tf-inventory/tf-inventory/internal/runner"
)

var listCommand = command{
	arguments: "[SOURCE...]",
	help: `
Turn Terraform or OpenTofu state or outputs into an Ansible inventory.

A SOURCE is a Terraform directory, a file, - for stdin, a glob or a URL. Without
one it is the config's sources, else $TF_STATE, else the working directory.

To start, after terraform apply:
  tf-inventory init               or: tf-inventory init --from hosts.ini
  ansible-playbook -i tf-inventory site.yml

Examples:
  tf-inventory --format table     see the hosts
  tf-inventory explain web-1      see its origin, or why it is missing
  tf-inventory --workspace staging --address private ../terraform
  terraform output -json | tf-inventory --var ansible_user=ops -
  tf-inventory --format ssh-config --out ssh_config s3://bucket/prod.tfstate`,
	define: defineList,
}

func defineList(flags *pflag.FlagSet) action {
	wantsList := flags.Bool("list", false, "print the whole inventory (the default)")
	host := flags.String("host", "", "print the variables of the host `NAME`")
	format := choiceFlag(flags, "format", "the `FORMAT`: json, table, graph, ini, yaml, ssh-config, hosts or mermaid", list.Formats()...)
	graph := flags.Bool("graph", false, "short for --format graph")
	pretty := flags.Bool("pretty", false, "indent JSON even if stdout is not a terminal")
	out := flags.String("out", "", "replace `FILE` with the result, instead of printing it")
	showVersion := flags.Bool("version", false, "print the version")

	return func(ctx context.Context, call invocation) error {
		if *showVersion {
			return write(versionText())
		}
		toTerminal := *out == "" && isTerminal(os.Stdout)
		theirs := compat.Given(flags)
		job := list.Job{Format: cmp.Or(theirs.Format(), format.String()), Printer: theirs.Printer(), Indent: *pretty || toTerminal}
		job.Colour = toTerminal && colour()
		if toTerminal {
			job.Width, _, _ = term.GetSize(int(os.Stdout.Fd()))
		}
		if *graph {
			job.Format = "graph"
		}
		if flags.Changed(protocolFlag) {
			job.Printer = runner.WriteListing
		}
		if flags.Changed("host") {
			if *wantsList || job.Format != "json" {
				return errors.New("--host cannot be combined with --list or --format")
			}
			job.Printer = list.HostPrinter(*host)
		}
		c, err := call.config(call.args)
		if err != nil {
			return err
		}
		built, err := build.Inventory(ctx, c)
		if err != nil {
			return err
		}
		warn(built.Warnings)
		if *out != "" {
			return job.Save(ctx, built, *out)
		}
		return job.Write(stdout{}, built)
	}
}
