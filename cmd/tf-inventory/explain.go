package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/jobs/explain"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

var explainCommand = command{
	name: "explain", arguments: "[SOURCE...] [HOST]", summary: "tell why the inventory, or one host, is as it is",
	help: `
List what was read and what became of every machine and output. With a HOST, tell
where its name, address, groups and variables came from, or why it is no host.

Examples:
  tf-inventory explain
  tf-inventory explain ../terraform web-1
  tf-inventory explain --playbook site.yml    exit 1 if a play matches no host`,
	define: defineExplain,
}

func defineExplain(flags *pflag.FlagSet) func(*session) error {
	host := flags.String("host", "", "the host `NAME`, where an argument would pass for a path")
	all := flags.Bool("all", false, "list everything, however long")
	playbooks := flags.StringArray("playbook", nil, "check that every play of `FILE` has hosts; may be repeated")

	return func(s *session) error {
		paths := s.args
		switch last := len(paths) - 1; {
		case last < 0 || *host != "":
		case !isSource(paths[last]):
			paths, *host = paths[:last], paths[last]
		case !isSource(paths[0]):
			paths, *host = paths[1:], paths[0]
		}
		if err := s.configure(paths); err != nil {
			return err
		}
		s.Rules.AllowEmpty = true
		account := explain.Account{Config: s.File, All: *all, Colour: colour()}
		built, err := s.build(func(d mapping.Decision) {
			if d.About == "" || d.Host == *host {
				account.Decisions = append(account.Decisions, d)
			}
		})
		if err != nil {
			return s.withNeighbours(err)
		}
		account.Sources, account.Result = built.states, built.Result
		var text string
		switch {
		case len(*playbooks) > 0:
			text, err = checkPlays(*playbooks, built.Inventory)
		case *host != "":
			text, err = account.Host(*host)
		default:
			text = account.Overview()
			if s.isImplicit() && len(built.Inventory.Hosts) == 0 {
				if nearby := terraformNearby(); len(nearby) > 0 {
					text += "\nTerraform files are in: " + words.Line(words.List(nearby, 10)) + "\n"
				}
			}
		}
		if err != nil {
			return err
		}
		return write([]byte(text))
	}
}

// isSource tells a source from a host's name. A role's folder may share that name.
func isSource(arg string) bool {
	if info, err := os.Stat(arg); err == nil {
		return !info.IsDir() || workdir.HasTerraform(arg) || strings.ContainsAny(arg, "/.")
	}
	return arg == "-" || strings.ContainsAny(arg, "/*?{") || strings.HasSuffix(arg, ".tfstate") || strings.HasSuffix(arg, ".json")
}

func checkPlays(files []string, inv *inventory.Inventory) (string, error) {
	var book playbook.Book
	for _, file := range files {
		if err := book.Read(file); err != nil {
			return "", err
		}
	}
	misses := book.Misses(inv)
	if len(misses) == 0 {
		return fmt.Sprintf("%s checked, and none is without hosts.\n", words.Count(len(book.Plays), "play")), nil
	}
	var lines strings.Builder
	for _, miss := range misses {
		fmt.Fprintf(&lines, "\n  %s", miss.Play)
		for _, group := range miss.Unknown {
			if guess := playbook.Guess(group, inv); guess != nil {
				fmt.Fprintf(&lines, ` (try members: {%s: ["%s"]})`, group, strings.Join(guess, `", "`))
			}
		}
	}
	return "", fmt.Errorf("Ansible would skip %s for want of hosts; members in the config fills a group:%s", //nolint:staticcheck // a name
		words.Count(len(misses), "play"), &lines)
}
