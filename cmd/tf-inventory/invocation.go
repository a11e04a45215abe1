package main

import (
	"cmp"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/compat"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
)

// An invocation is a command line, once it is parsed.
type invocation struct {
	program    string // its name, as it was typed
	command    command
	flags      *pflag.FlagSet
	args       []string
	configFile string // if the command line names one
}

// withFlags takes a config from --config, or from the first argument.
func (call invocation) withFlags(flags *pflag.FlagSet) invocation {
	call.flags, call.args = flags, flags.Args()
	if call.configFile == "" && len(call.args) > 0 && flags.ArgsLenAtDash() != 0 && call.isConfig(call.args[0]) {
		call.configFile, call.args = call.args[0], call.args[1:]
	}
	if named, _ := flags.GetString("config"); named != "" {
		call.configFile = named
	}
	return call
}

// isConfig takes any YAML file for one, unless the command also takes inventories or playbooks.
func (call invocation) isConfig(path string) bool {
	if call.command.name == "diff" || call.command.usesAnsiblesConfig {
		return files.IsRegular(path) && config.Among([]string{path}) != nil
	}
	return config.Is(path)
}

// splitAtDashes returns the arguments before and after --.
func (call invocation) splitAtDashes() (before, after []string) {
	if call.flags.ArgsLenAtDash() < 0 {
		return call.args, nil
	}
	dashes := len(call.args) - (call.flags.NArg() - call.flags.ArgsLenAtDash())
	return call.args[:dashes], call.args[dashes:]
}

// config reads the settings. sources, if there are any, override the config's.
func (call invocation) config(sources []string) (*config.Config, error) {
	overrides := append(config.FromFlags(call.flags), config.Override{Key: "compat", Values: []string{compat.ByLink(call.program)}, IsDefault: true})
	if len(sources) > 0 {
		overrides = append(overrides, config.Override{Key: "sources", Values: sources})
	}
	c, err := config.Load(cmp.Or(call.configFile, config.Find(call.program)), overrides)
	if err != nil || c.File != "" || len(c.Sources) > 0 {
		return c, err
	}
	file, err := config.FindThroughAnsible()
	switch {
	case err != nil && call.command.usesAnsiblesConfig:
		return nil, err
	case file == "":
		return c, nil
	case call.command.usesAnsiblesConfig || !workdir.HasState("."):
		return config.Load(file, overrides)
	}
	tell("this reads the working directory, and Ansible's default inventory is " + file + ". To use that, add --config " + file)
	return c, nil
}
