package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	tfinventory "github.com/tf-inventory/tf-inventory"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
	"github.com/tf-inventory/tf-inventory/internal/text/secret"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/internal/text/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

var initCommand = command{
	name: "init", arguments: "[SOURCE...]", summary: "write ./tf-inventory, for ansible-playbook -i tf-inventory",
	help: `
Write ./tf-inventory, an executable config that Ansible takes as its inventory,
and check the nearby playbooks against it. Without a SOURCE, it looks here and in
the parent, sibling and child folders. Settings given as flags go into the config.
It overwrites nothing.

Examples:
  tf-inventory init
  tf-inventory init ../terraform --var ansible_user=ubuntu`,
	define: func(*pflag.FlagSet) func(*session) error { return initialise },
}

func initialise(s *session) error {
	for _, name := range []string{config.ExecutableName, config.HiddenName} {
		if _, err := os.Lstat(name); err == nil {
			return fmt.Errorf("./%s exists already, and init overwrites nothing; edit it, or move it away first", name)
		}
	}
	if s.configFile != "" {
		return errors.New("init writes a new config, and reads none")
	}
	s.noConfig = true
	settings := config.FlagsAsYAML(s.flags)
	paths, built, err := s.findSources()
	if err != nil && !lacksHosts(err) || paths == nil {
		return err
	}
	if slices.Contains(paths, "-") {
		return errors.New("a config cannot read standard input; name a file or a directory")
	}
	if slices.ContainsFunc(paths, secret.Text) || slices.ContainsFunc(s.BackendConfig, isCredential) {
		return errors.New("init does not write credentials into a config; pass them in the backend's environment variables")
	}
	for _, f := range s.Rules.Vars {
		if secret.Variable(f.Key, f.Value) {
			return fmt.Errorf("init does not write secrets into a config, and %s looks like one; put it in group_vars/all, encrypted with ansible-vault", f.Key)
		}
	}

	var text, report strings.Builder
	text.WriteString("#!/usr/bin/env tf-inventory\nplugin: tf-inventory\nsources:\n")
	for _, path := range paths {
		fmt.Fprintf(&text, "  - %s\n", config.Quote(path))
	}
	text.WriteString(settings)
	fmt.Fprintf(&report, "Wrote ./%s, which reads '%s'.\n", config.ExecutableName, strings.Join(paths, "', '"))
	if err != nil {
		fmt.Fprintf(&report, "It gives no hosts yet: %v\n", err)
	} else {
		reportHosts(&report, built)
		checkPlaybooks(&report, &text, built.Inventory)
	}
	if err := create(config.ExecutableName, text.String(), 0o755); err != nil {
		return err
	}
	if err := configureAnsible(&report); err != nil {
		return err
	}
	if _, err := exec.LookPath(config.ExecutableName); err != nil {
		report.WriteString("\ntf-inventory is not on PATH, and the config's first line needs it there. Install it, or add its folder to PATH.\n")
	}
	fmt.Fprintf(&report, "\nNext: ansible-playbook -i tf-inventory %s\n", likeliestPlaybook())
	return write([]byte(words.Lines(report.String())))
}

func likeliestPlaybook() string {
	var book playbook.Book
	book.ReadAll([]string{"."})
	if _, err := os.Stat("site.yml"); err == nil || len(book.Plays) == 0 {
		return "site.yml"
	}
	return book.Plays[0].File
}

// isCredential looks at a KEY=VALUE or FILE of --backend-config.
func isCredential(item string) bool {
	name, value, isPair := strings.Cut(item, "=")
	return isPair && (source.IsCredential(name) && name != "conn_str" || secret.Text(value))
}

// findSources settles on the sources and reads them. It returns them even if they have no hosts yet.
func (s *session) findSources() (paths []string, built *outcome, err error) {
	try := func(candidates []string) error {
		if err := s.configure(candidates); err != nil {
			return err
		}
		if s.isImplicit() {
			s.Sources = tfinventory.Paths(".")
		}
		paths = nil
		for _, spec := range s.Sources {
			paths = append(paths, spec.Path)
		}
		built, err = s.build(nil)
		return s.withNeighbours(err)
	}
	if err = try(s.args); !lacksHosts(err) || !slices.Equal(paths, []string{"."}) || len(s.args) > 0 {
		return paths, built, err
	}
	nearby := terraformNearby()
	if workdir.HasTerraform(".") { // this one may just not be applied yet, and its own modules are no rivals
		nearby = slices.DeleteFunc(nearby, func(dir string) bool { return !workdir.HasState(dir) })
	}
	if len(nearby) == 1 {
		if err = try(nearby); err == nil {
			return paths, built, nil
		}
		// It has no hosts to give, so the right one may lie deeper.
		if nearby = terraformAmong(workdir.InRepository()); len(nearby) < 2 {
			return paths, nil, err
		}
	}
	switch {
	case len(nearby) > 1:
		return nil, nil, fmt.Errorf("there are several Terraform directories nearby; name one or more, as in: tf-inventory init %s\n  %s",
			nearby[0], strings.Join(nearby, "\n  "))
	case !workdir.HasTerraform(".") && workdir.IsBlank("terraform.tfstate"):
		return nil, nil, errors.New("there is no Terraform directory here or nearby; name a source, as in: tf-inventory init PATH")
	}
	return paths, nil, err
}

func reportHosts(report *strings.Builder, built *outcome) {
	var names []string
	for _, h := range built.Inventory.Hosts {
		names = append(names, h.Name)
	}
	fmt.Fprintf(report, "It gives %s: %s\n", words.Count(len(names), "host"), words.List(names, 20))
	for _, warning := range built.Warnings {
		fmt.Fprintf(report, "Warning: %s\n", warning)
	}
}

// checkPlaybooks reports the nearby plays without hosts, and drafts members lines for their groups.
func checkPlaybooks(report, text *strings.Builder, inv *inventory.Inventory) {
	var book playbook.Book
	book.ReadAll(append([]string{"."}, workdir.Around()...))
	misses := book.Misses(inv)
	if len(misses) == 0 {
		return
	}
	report.WriteString("\nThese plays match no host, so Ansible would skip them:\n")
	var groups []string
	for _, miss := range misses {
		fmt.Fprintf(report, "  %s\n", miss.Play)
		groups = append(groups, miss.Unknown...)
	}
	if slices.Sort(groups); len(groups) == 0 {
		return
	}
	report.WriteString("To fill their groups, check and uncomment the members lines in ./tf-inventory.\n")
	text.WriteString("\n# The playbooks name these groups. Fill each from globs over host and group names.\n# members:\n")
	for _, group := range slices.Compact(groups) {
		globs := playbook.Guess(group, inv)
		for i := range globs {
			globs[i] = fmt.Sprintf("%q", globs[i])
		}
		fmt.Fprintf(text, "#   %s: [%s]\n", config.Quote(group), strings.Join(globs, ", "))
	}
}

// Without this, Ansible only warns when the inventory fails, and a play with no hosts exits 0.
const failLoudly = "[inventory]\nany_unparsed_is_failed = true\n"

// configureAnsible writes an ansible.cfg only where it would switch off no other.
func configureAnsible(report *strings.Builder) error {
	inEffect := setup.ConfigFile()
	_, missing := os.Lstat(setup.ConfigName)
	switch on, _ := yamlfile.Bool(setup.Load().Value("", "inventory.any_unparsed_is_failed")); {
	case on:
		return nil
	case inEffect != "":
		fmt.Fprintf(report, "\nSo that a broken inventory fails the playbook, add to %s:\n\n%s", inEffect, failLoudly)
		return nil
	case missing != nil:
		if err := create(setup.ConfigName, failLoudly, 0o644); err != nil {
			return err
		}
		report.WriteString("\nWrote ./ansible.cfg, so that a broken inventory fails the playbook.\n")
	}
	if setup.IgnoresLocalConfig() {
		report.WriteString("Ansible will ignore ./ansible.cfg, as this folder is world-writable. Run chmod o-w . or set ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED=true.\n")
	}
	return nil
}

func create(name, content string, mode os.FileMode) error {
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = f.WriteString(content)
	return errors.Join(err, f.Close())
}
