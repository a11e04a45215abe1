package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/ansible/project"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/inventory"
)

var initCommand = command{
	name: "init", arguments: "[SOURCE...]", summary: "write ./tf-inventory, for ansible-playbook -i tf-inventory",
	help: `
Write ./tf-inventory, an executable config that Ansible takes as its inventory,
and check the project's playbooks against it. Without a SOURCE, it looks here and
in the parent, sibling and child folders. Settings given as flags go into the
config, and --config chooses its path: one named *.yml is for the Ansible plugin.
It overwrites nothing of yours.

With --from, the config goes beside the old inventory, and gives the same names,
groups, addresses and variables, so that your plays run unchanged. OLD may also be
the file of aws_ec2, azure_rm, gcp_compute, hcloud, proxmox or tfc_inv.

Examples:
  tf-inventory init
  tf-inventory init ../terraform --var ansible_user=ubuntu
  tf-inventory init --from inventory/hosts.ini
  tf-inventory init --from inventory/aws_ec2.yml --pools live`,
	define: defineInit,
}

func defineInit(flags *pflag.FlagSet) func(*session) error {
	from := flags.String("from", "", "adopt the `OLD` inventory: a file, a folder, or the resource that renders it")
	return func(s *session) error {
		target := s.configFile
		s.configFile = ""
		s.noConfig = true
		if *from != "" {
			return s.adopt(*from, target)
		}
		return s.initialise(cmp.Or(target, config.ExecutableName))
	}
}

func (s *session) initialise(target string) error {
	if err := checkFree(target, hiddenBeside(target)); err != nil {
		return err
	}
	paths, built, noHosts := s.findSources("tf-inventory init")
	if noHosts != nil && !lacksHosts(noHosts) || paths == nil {
		return noHosts
	}
	if err := s.checkNoSecrets(paths); err != nil {
		return err
	}
	here := project.Find()
	var inv *inventory.Inventory
	var report strings.Builder
	fmt.Fprintf(&report, "Wrote %s, which reads '%s'.\n", shown(target), strings.Join(paths, "', '"))
	if noHosts != nil {
		fmt.Fprintf(&report, "It gives no hosts yet: %v\n", noHosts)
	} else {
		inv = built.Inventory
		reportHosts(&report, built.Result)
		reportMisses(&report, here.Book.Misses(inv), "To fill their groups, check and uncomment the members lines in "+shown(target)+".")
	}
	if s.settled != "" {
		fmt.Fprintf(&report, "Check these lines, which the state needed:%s", strings.ReplaceAll(strings.TrimSuffix(s.settled, "\n"), "\n", "\n  ")+"\n")
	}
	offer := s.signInOffer(inv)
	if offer != "" {
		fmt.Fprintf(&report, "The state tells how to log in. To use that, uncomment ssh_from_state in %s.\n", shown(target))
	}
	if err := create(target, s.plainConfig(target, paths, here, inv)+offer, configMode(target)); err != nil {
		return err
	}
	if err := configureAnsible(&report); err != nil {
		return err
	}
	if inv != nil {
		pointToOldInventories(&report, here, built.states)
	}
	obstacles := here.Obstacles(target, inv)
	if inv != nil {
		obstacles = append(asObstacles(built.refusals), obstacles...)
	}
	reportNext(&report, here, target, obstacles)
	return write([]byte(words.Lines(report.String())))
}

// hiddenBeside returns the other name under which a config would be found in target's folder.
func hiddenBeside(target string) string {
	if filepath.Base(target) != config.ExecutableName {
		return target
	}
	return filepath.Join(filepath.Dir(target), config.HiddenName)
}

func checkFree(paths ...string) error {
	for _, path := range paths {
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s exists already, and init overwrites nothing; edit it, or move it away first", shown(path))
		}
	}
	return nil
}

func shown(path string) string {
	if filepath.Base(path) == path {
		return "./" + path
	}
	return path
}

// plainConfig drafts members lines for the groups that plays lack. inv is nil if there are no hosts yet.
func (s *session) plainConfig(target string, paths []string, here *project.Project, inv *inventory.Inventory) string {
	var text strings.Builder
	text.WriteString(s.configHead(target, paths))
	if inv == nil {
		return text.String()
	}
	missing := playbook.Unknown(here.Book.Misses(inv))
	if len(missing) > 0 {
		text.WriteString("\n# The playbooks name these groups. Fill each from globs over host and group names.\n# members:\n")
	}
	guesses := playbook.Guesses(missing, inv)
	for _, group := range missing {
		guess := guesses[group]
		if guess != "" {
			guess = strconv.Quote(guess)
		}
		fmt.Fprintf(&text, "#   %s: [%s]\n", config.Quote(group), guess)
	}
	return text.String()
}

func create(name, content string, mode os.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil { //nolint:gosec // a folder of the project, which Ansible may read as another user
		return err
	}
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = f.WriteString(content)
	return errors.Join(err, f.Close())
}
