package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/config"
)

var completionCommand = command{
	name: "completion", arguments: "bash|zsh|fish", summary: "print a shell's completion script",
	help: `
Print the completion script for a shell.

Examples:
  source <(tf-inventory completion bash)
  tf-inventory completion zsh > "${fpath[1]}/_tf-inventory"
  tf-inventory completion fish > ~/.config/fish/completions/tf-inventory.fish`,
	define: defineCompletion, hasNoSettings: true, choices: []string{"bash", "zsh", "fish"},
}

// Cobra's own script for bash would need the package bash-completion.
const bashScript = `_tf_inventory() {
  COMPREPLY=($("${COMP_WORDS[0]}" ` + cobra.ShellCompNoDescRequestCmd + ` "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null | grep -v '^:'))
}
complete -o default -F _tf_inventory tf-inventory
`

func defineCompletion(*pflag.FlagSet) action {
	return func(_ context.Context, call invocation) error {
		root := &cobra.Command{Use: config.ExecutableName}
		switch strings.Join(call.args, " ") {
		case "bash":
			return write(bashScript)
		case "zsh":
			return root.GenZshCompletion(stdout{})
		case "fish":
			return root.GenFishCompletion(stdout{}, true)
		}
		return errors.New("completion requires one of bash, zsh and fish")
	}
}

// complete answers a completion script, from the commands' own flags.
func complete(args []string) error {
	root := listCommand.forCobra()
	root.Use = config.ExecutableName
	root.CompletionOptions.DisableDefaultCmd = true
	root.SetHelpCommand(&cobra.Command{Hidden: true})
	for _, c := range namedCommands() {
		root.AddCommand(c.forCobra())
	}
	root.SetArgs(args)
	return root.Execute()
}

func (c command) forCobra() *cobra.Command {
	described := &cobra.Command{Use: c.name, Short: c.summary, ValidArgs: c.choices, Args: cobra.ArbitraryArgs, Run: func(*cobra.Command, []string) {}}
	flags, _ := c.flags()
	described.Flags().AddFlagSet(flags)
	flags.VisitAll(func(f *pflag.Flag) {
		if value, hasChoices := f.Value.(interface{ Choices() []string }); hasChoices && value.Choices() != nil {
			// It fails only for a flag that does not exist.
			_ = described.RegisterFlagCompletionFunc(f.Name, cobra.FixedCompletions(value.Choices(), cobra.ShellCompDirectiveNoFileComp))
		}
	})
	return described
}
