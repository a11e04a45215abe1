package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/jobs/diff"
	"github.com/tf-inventory/tf-inventory/internal/jobs/render"
)

func completionCommand() command {
	return command{
		name: "completion", arguments: "bash|zsh|fish", summary: "print a shell's completion script",
		help: `
Print the completion script for a shell.

Examples:
  source <(tf-inventory completion bash)
  tf-inventory completion zsh > "${fpath[1]}/_tf-inventory"
  tf-inventory completion fish > ~/.config/fish/completions/tf-inventory.fish`,
		define: func(*pflag.FlagSet) func(*session) error {
			return func(s *session) error {
				script := map[string]func() string{"bash": bashScript, "zsh": zshScript, "fish": fishScript}[strings.Join(s.args, " ")]
				if script == nil {
					return errors.New("completion takes one of bash, zsh and fish")
				}
				return write([]byte(script()))
			}
		},
	}
}

func (c command) visibleFlags() []*pflag.Flag {
	var list []*pflag.Flag
	flags, _ := c.flags()
	flags.VisitAll(func(f *pflag.Flag) {
		if !f.Hidden {
			list = append(list, f)
		}
	})
	return list
}

// choices returns the words that a flag takes, or "" if it takes others too.
func (c command) choices(flag string) string {
	return map[string]string{
		"format":      map[string]string{"": "json " + strings.Join(render.Formats(), " "), "diff": "text json limit", "drift": "text json"}[c.name],
		"only":        strings.Join(diff.Kinds, " "),
		"address":     "public private ipv6 dns name",
		"hosts-from":  "declared resources outputs",
		"group-names": "safe verbatim",
		"host-keys":   "per_address per_machine",
		"compat":      "sacloud terraform-inventory nbering kubespray",
	}[flag]
}

func commandNames() string {
	var names []string
	for _, c := range commands()[1:] {
		names = append(names, c.name)
	}
	return strings.Join(names, " ")
}

// wordCases is the part that bash and zsh share: it sets $offer from $command, $previous and $current.
func wordCases() string {
	var b strings.Builder
	b.WriteString("  case \"$command\" in\n")
	all := commands()
	for _, c := range append(all[1:], all[0]) {
		label, others := c.name, ""
		switch c.name {
		case "":
			label, others = "*", commandNames()
		case "completion":
			others = "bash zsh fish"
		}
		fmt.Fprintf(&b, "  %s)\n    case \"$previous,$current\" in\n", label)
		var names []string
		for _, f := range c.visibleFlags() {
			if names = append(names, "--"+f.Name); c.choices(f.Name) != "" {
				fmt.Fprintf(&b, "    --%s,*) offer=%q ;;\n", f.Name, c.choices(f.Name))
			}
		}
		fmt.Fprintf(&b, "    *,-*) offer=%q ;;\n    *) offer=%q; files=1 ;;\n    esac ;;\n", strings.Join(names, " "), others)
	}
	return b.String() + "  esac\n"
}

func bashScript() string {
	return `_tf_inventory() {
  local command=${COMP_WORDS[1]} previous=${COMP_WORDS[COMP_CWORD-1]} current=${COMP_WORDS[COMP_CWORD]} offer files
` + wordCases() + `  COMPREPLY=($(compgen -W "$offer" -- "$current"))
}
complete -o default -F _tf_inventory tf-inventory
`
}

func zshScript() string {
	return `#compdef tf-inventory
_tf-inventory() {
  local command=${words[2]} previous=${words[CURRENT-1]} current=${words[CURRENT]} offer files
` + wordCases() + `  compadd -- ${=offer}
  [[ -z $files ]] || _files
}
if [[ ${funcstack[1]} == _tf-inventory ]]; then _tf-inventory "$@"; else compdef _tf-inventory tf-inventory; fi
`
}

func fishScript() string {
	var b strings.Builder
	quote := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace
	for _, c := range commands() {
		when := "__fish_seen_subcommand_from " + c.name
		if c.name == "" {
			when = "not __fish_seen_subcommand_from " + commandNames()
		} else {
			fmt.Fprintf(&b, "complete -c tf-inventory -n __fish_use_subcommand -a %s -d '%s'\n", c.name, quote(c.summary))
		}
		for _, f := range c.visibleFlags() {
			fmt.Fprintf(&b, "complete -c tf-inventory -n '%s' -l %s -d '%s'", when, f.Name, quote(flagHelp(f)))
			if choices := c.choices(f.Name); choices != "" {
				fmt.Fprintf(&b, " -x -a '%s'", choices)
			} else if f.NoOptDefVal == "" {
				b.WriteString(" -r")
			}
			b.WriteString("\n")
		}
	}
	return b.String() + "complete -c tf-inventory -n '__fish_seen_subcommand_from completion' -x -a 'bash zsh fish'\n"
}
