package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/jobs/initialize"
)

var initCommand = command{
	name: "init", arguments: "[SOURCE...]", summary: "write ./tf-inventory, for ansible-playbook -i tf-inventory",
	help: `
Write ./tf-inventory, an executable config that Ansible uses as its inventory,
and check the project's playbooks against it. Without a SOURCE, it looks here and
in the parent, sibling and child directories. Settings given as flags go into the
config, and --config chooses its path: one named *.yml is for the Ansible plugin.
It never overwrites your files.

With --from, the config goes beside the old inventory, and produces the same names,
groups, addresses and variables, so that your plays run unchanged. OLD may also be
the file of aws_ec2, azure_rm, gcp_compute, hcloud, proxmox or tfc_inv.

Examples:
  tf-inventory init
  tf-inventory init ../terraform --var ansible_user=ubuntu
  tf-inventory init --from inventory/hosts.ini
  tf-inventory init --from inventory/aws_ec2.yml --pools live`,
	define: defineInit,
}

func defineInit(flags *pflag.FlagSet) action {
	from := flags.String("from", "", "adopt the `OLD` inventory: a file, a directory, or the resource that renders it")

	return func(ctx context.Context, call invocation) error {
		report, err := initialize.Job{Sources: call.args, Flags: config.FromFlags(flags), From: *from, Target: call.configFile}.Run(ctx)
		if err != nil {
			return err
		}
		return write(report)
	}
}
