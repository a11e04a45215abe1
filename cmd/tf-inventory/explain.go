package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/ansible/project"
	"github.com/tf-inventory/tf-inventory/internal/config"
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
		account := explain.Account{Config: s.File, All: *all, Colour: colour()}
		built, err := s.survey(func(d mapping.Decision) {
			if d.About == "" || d.Host == *host {
				account.Decisions = append(account.Decisions, d)
			}
		})
		if err != nil {
			return s.withNeighbours(err)
		}
		account.Sources, account.Result, account.Refusals = built.states, built.Result, built.refusals
		if account.Surroundings, err = s.surroundings(built.Inventory); err != nil {
			return err
		}
		var text string
		switch {
		case len(*playbooks) > 0 && built.refused() != nil:
			return built.refused()
		case len(*playbooks) > 0:
			text, err = s.checkPlays(*playbooks, built.Inventory)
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

// checkPlays fails unless Ansible would run every play on some host, with its variables.
func (s *session) checkPlays(files []string, inv *inventory.Inventory) (string, error) {
	here := project.Find()
	book := playbook.Book{Collections: here.Book.Collections}
	for _, file := range files {
		if err := book.Read(file); err != nil {
			return "", err
		}
		here.Book.Files = append(here.Book.Files, file)
	}
	if len(book.Plays) == 0 {
		return "", fmt.Errorf("%s: no play was found, so nothing was checked; name the playbook that has the hosts lines", strings.Join(files, ", "))
	}
	target := cmp.Or(s.File, config.ExecutableName)
	whole, warnings := here.WithCompanions(target, inv)
	printWarnings(warnings)
	faults := here.Obstacles(target, whole)
	if misses := book.Misses(whole, s.meantEmpty()...); len(misses) > 0 {
		faults = append(faults, describeMisses(misses, whole))
	}
	if len(faults) > 0 {
		return "", errors.New(strings.Join(faults, "\n"))
	}
	return fmt.Sprintf("%s checked, and none is without hosts.\n", words.Count(len(book.Plays), "play")), nil
}

// meantEmpty returns the groups that the config gives no members on purpose.
func (s *session) meantEmpty() []string {
	var names []string
	for name, globs := range s.Rules.Members {
		if len(globs) == 0 || slices.Equal(globs, []string{"!*"}) {
			names = append(names, name)
		}
	}
	return names
}

func describeMisses(misses []playbook.Miss, inv *inventory.Inventory) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Ansible would skip %s for want of hosts; members in the config fills a group, or with [] says that it is meant to be empty:",
		words.Count(len(misses), "play"))
	guesses := playbook.Guesses(playbook.Unknown(misses), inv)
	for _, miss := range misses {
		fmt.Fprintf(&text, "\n  %s", miss.Play)
		for _, group := range miss.Unknown {
			if guesses[group] != "" {
				fmt.Fprintf(&text, " (try members: {%s: [%q]})", group, guesses[group])
			}
		}
	}
	return text.String()
}
