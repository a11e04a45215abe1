package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/jobs/plugin"
)

var installPluginCommand = command{
	name: "install-plugin", arguments: "[DIR]", summary: "install the Ansible plugin and the lookup",
	help: `
Write the collection tf_inventory.core and the short name tf-inventory under DIR,
or else under ~/.ansible. Ansible then loads a config named *.yml as a plugin's
file, with no executable bit and no script plugin. It replaces only its own files.

Examples:
  tf-inventory install-plugin && tf-inventory init --config tf-inventory.yml
  sudo tf-inventory install-plugin /usr/share/ansible`,
	define: defineInstallPlugin, hasNoSettings: true,
}

func defineInstallPlugin(*pflag.FlagSet) action {
	return func(ctx context.Context, call invocation) error {
		if len(call.args) > 1 {
			return errors.New("install-plugin takes one directory at most")
		}
		report, err := plugin.Install(ctx, strings.Join(call.args, ""))
		if err != nil {
			return err
		}
		return write(report)
	}
}

// lookupCommand has no summary, so the help leaves it out.
var lookupCommand = command{name: plugin.LookupCommand, define: defineLookup}

func defineLookup(*pflag.FlagSet) action {
	return func(ctx context.Context, call invocation) error {
		answer, err := plugin.Lookup(ctx, strings.Join(call.args, ""))
		if err != nil {
			return err
		}
		return write(string(answer))
	}
}
