// Command tf-inventory turns Terraform and OpenTofu state or outputs into an Ansible inventory.
//
// Each command is a file here that declares its flags, calls a job in internal, and prints the result. Only
// exit.go ends the program, as an error must reach Ansible in a form that stops it.
package main

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/jobs/plugin"
)

// A command declares its flags, and returns what runs once they are parsed.
type command struct {
	name, arguments, summary, help string
	define                         func(*pflag.FlagSet) action

	choices            []string // of its argument, for completion
	hasNoSettings      bool
	usesAnsiblesConfig bool // it prefers the config that ansible.cfg names to a state in the working directory
}

type action func(context.Context, invocation) error

// namedCommands returns the commands that the help lists.
func namedCommands() []command {
	return []command{
		initCommand, explainCommand, getCommand, diffCommand, waitCommand, runCommand, checkCommand, driftCommand, installPluginCommand, completionCommand,
	}
}

func (c command) title() string { return strings.TrimSpace("tf-inventory " + c.name) }

func main() {
	deferCollection()
	os.Exit(supervise(func(ctx context.Context) error { return dispatch(ctx, os.Args[0], os.Args[1:]) }))
}

func dispatch(ctx context.Context, program string, args []string) error {
	if len(args) > 0 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		return complete(args)
	}
	call := invocation{program: program}
	// An executable config arrives first, through its #! line.
	if len(args) > 0 && config.Is(args[0]) {
		call.configFile, args = args[0], args[1:]
	}
	call.command, args = chooseCommand(args)
	flags, run := call.command.flags()
	if err := parse(flags, args); err != nil {
		return call.command.withAdviceOnFlags(flags, err)
	}
	if help, _ := flags.GetBool("help"); help {
		return write(call.command.usage(flags))
	}
	protocol, _ := flags.GetInt(protocolFlag)
	if err := plugin.CheckProtocol(protocol); err != nil {
		return err
	}
	call = call.withFlags(flags)
	return call.withAdviceOnPaths(run(ctx, call))
}

// chooseCommand takes the command's name out of args. After flags, a path of that name takes precedence.
func chooseCommand(args []string) (command, []string) {
	named := append(namedCommands(), lookupCommand)
	for i, word := range args {
		place := slices.IndexFunc(named, func(c command) bool { return c.name == word })
		if place >= 0 && (i == 0 || (!files.Exists(word) && named[place].takesAsFlags(args[:i]))) {
			return named[place], slices.Delete(slices.Clone(args), i, i+1)
		}
	}
	return listCommand, args
}

// takesAsFlags reports whether args are flags with their values, and nothing else but a config.
func (c command) takesAsFlags(args []string) bool {
	flags, _ := c.flags()
	if flags.Parse(withTwoDashes(slices.Clone(args), flags)) != nil || flags.ArgsLenAtDash() >= 0 {
		return false
	}
	return flags.NArg() == 0 || (flags.NArg() == 1 && config.Is(flags.Arg(0)))
}
