// Command tf-inventory turns Terraform and OpenTofu state or outputs into an Ansible inventory.
package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/tf-inventory/tf-inventory/collection"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/config/compat"
)

// A command declares its flags, and returns what runs once they are parsed.
type command struct {
	name, arguments, summary, help string
	define                         func(*pflag.FlagSet) func(*session) error
}

// commands returns every command. The first has no name.
func commands() []command {
	return []command{listCommand, initCommand, explainCommand, getCommand, diffCommand, waitCommand, driftCommand, installPluginCommand, completionCommand()}
}

func main() {
	deferCollection()
	os.Exit(supervise(func(ctx context.Context, end *finish) error {
		s := &session{ctx: ctx, finish: end, called: os.Args[0]}
		return s.run(os.Args[1:])
	}))
}

func (s *session) run(args []string) error {
	// An executable config arrives first, through its #! line.
	if len(args) > 0 && config.Is(args[0]) {
		s.configFile, args = args[0], args[1:]
	}
	cmd, args := chooseCommand(args)
	flags, action := cmd.flags()
	if err := flags.Parse(withTwoDashes(args, flags)); err != nil {
		return fmt.Errorf("%w; see %s --help", cmd.suggestFlag(err), cmd.title())
	}
	if help, _ := flags.GetBool("help"); help {
		return write([]byte(cmd.usage(flags)))
	}
	if err := checkProtocol(flags); err != nil {
		return err
	}
	s.flags, s.args = flags, flags.Args()
	if s.configFile == "" && len(s.args) > 0 && config.Is(s.args[0]) && (cmd.name != "diff" || !isStaticInventory(s.args[0])) {
		s.configFile, s.args = s.args[0], s.args[1:]
	}
	if named, _ := flags.GetString("config"); named != "" {
		s.configFile = named
	}
	return s.withAdviceOnPaths(cmd, action(s))
}

// chooseCommand takes the command's name out of args. After flags, a path of that name beats it.
func chooseCommand(args []string) (command, []string) {
	all := commands()
	for i, word := range args {
		named := slices.IndexFunc(all[1:], func(c command) bool { return c.name == word }) + 1
		if named == 0 {
			continue
		}
		if i == 0 || !exists(word) && all[named].takesAsFlags(args[:i]) {
			return all[named], slices.Delete(slices.Clone(args), i, i+1)
		}
	}
	return all[0], args
}

// takesAsFlags reports whether args are flags with their values, and nothing else but a config.
func (c command) takesAsFlags(args []string) bool {
	flags, _ := c.flags()
	if flags.Parse(withTwoDashes(slices.Clone(args), flags)) != nil || flags.ArgsLenAtDash() >= 0 {
		return false
	}
	return flags.NArg() == 0 || flags.NArg() == 1 && config.Is(flags.Arg(0))
}

func (c command) title() string { return strings.TrimSpace("tf-inventory " + c.name) }

func (c command) flags() (*pflag.FlagSet, func(*session) error) {
	flags := pflag.NewFlagSet(c.title(), pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() {}
	action := c.define(flags)
	flags.BoolP("help", "h", false, "show this help")
	flags.Int(protocolFlag, collection.Protocol, "")
	flags.Lookup(protocolFlag).Hidden = true
	if c.name != "completion" {
		flags.StringP("config", "c", "", "the config `FILE`")
		config.AddFlags(flags)
		compat.AddFlags(flags)
	}
	return flags, action
}

// withTwoDashes accepts -flag for --flag, as Terraform and older inventory tools spell it.
func withTwoDashes(args []string, flags *pflag.FlagSet) []string {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		name, _, hasValue := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		if flag := flags.Lookup(name); flag != nil && strings.HasPrefix(args[i], "-") {
			args[i] = "--" + strings.TrimLeft(args[i], "-")
			if !hasValue && flag.NoOptDefVal == "" {
				i++ // its value stays as it is
			}
		}
	}
	return args
}

// write prints a result. A full disk or a closed pipe must not pass for success.
func write(result []byte) error {
	if _, err := os.Stdout.Write(result); err != nil {
		return fmt.Errorf("writing the result: %w", err)
	}
	return nil
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func colour() bool {
	return isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// choose returns a flag's value in lower case, if it is one of the choices.
func choose(flag, value string, choices ...string) (string, error) {
	for _, choice := range choices {
		if strings.EqualFold(value, choice) {
			return choice, nil
		}
	}
	return "", fmt.Errorf("--%s: %q is not one of %s", flag, value, strings.Join(choices, ", "))
}
