package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"

	tfinventory "github.com/tf-inventory/tf-inventory"
	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/ansible/project"
	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/text/shell"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/mapping"
)

func reportHosts(report *strings.Builder, built *mapping.Result) {
	var names []string
	for _, h := range built.Inventory.Hosts {
		names = append(names, h.Name)
	}
	fmt.Fprintf(report, "It gives %s: %s\n", words.Count(len(names), "host"), words.List(names, 20))
	if len(built.Unaddressed) > 0 {
		fmt.Fprintf(report, "The state has no address for %s, which can be reached only by name: %s\n"+
			"Once the machines are up, terraform apply -refresh-only may record one.\n",
			words.Count(len(built.Unaddressed), "host"), words.List(built.Unaddressed, 10))
	}
	for _, warning := range built.Warnings {
		fmt.Fprintf(report, "Warning: %s\n", warning)
	}
}

func reportMisses(report *strings.Builder, misses []playbook.Miss, advice string) {
	if len(misses) > 0 {
		report.WriteString("\nThese plays match no host, so Ansible would skip them:\n")
	}
	for _, miss := range misses {
		fmt.Fprintf(report, "  %s\n", miss.Play)
	}
	if len(playbook.Unknown(misses)) > 0 {
		report.WriteString(advice + "\n")
	}
}

// pointToOldInventories prints the command that adopts each inventory on disk, or else each that the states render.
func pointToOldInventories(report *strings.Builder, here *project.Project, states []tfinventory.State) {
	old := here.OldInventories(func(path string) bool { return pluginFileAt(path) != nil })
	if len(old) == 0 {
		old = renderedInventories(states)
	}
	if len(old) > 0 {
		report.WriteString("\nThere is an inventory already. To keep its names, groups and variables:\n")
	}
	const most = 5
	for _, name := range old[:min(len(old), most)] {
		fmt.Fprintf(report, "  %s\n", commandLine("tf-inventory", "init", "--from", name))
	}
}

func commandLine(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = shell.Quote(word)
	}
	return strings.Join(quoted, " ")
}

func asObstacles(refusals []error) []string {
	var obstacles []string
	for _, refusal := range refusals {
		obstacles = append(obstacles, strings.ReplaceAll(refusal.Error(), "\n", "\n  "))
	}
	return obstacles
}

// reportNext ends with a command that will work, or else with what keeps one from working.
func reportNext(report *strings.Builder, here *project.Project, target string, obstacles []string) {
	if project.IsPluginFile(target) {
		obstacles = append(here.PluginObstacles(), obstacles...)
	} else if _, err := exec.LookPath(config.ExecutableName); err != nil {
		report.WriteString("\ntf-inventory is not on PATH, and the config's first line needs it there. Install it, or add its folder to PATH.\n")
	}
	switch {
	case len(obstacles) > 0:
		report.WriteString("\nBefore your plays can run:\n  " + strings.Join(obstacles, "\n  ") + "\n")
	case here.Playbook() != "":
		fmt.Fprintf(report, "\nNext: %s\n", commandLine("ansible-playbook", "-i", target, here.Playbook()))
	default:
		fmt.Fprintf(report, "\nNext: %s\n", commandLine("ansible", "-i", target, "all", "--list-hosts"))
	}
}

// Without this, Ansible only warns when it cannot start the inventory at all, and a play with no hosts exits 0.
const failLoudly = "[inventory]\nany_unparsed_is_failed = true\n"

// configureAnsible writes an ansible.cfg only where it would switch off no other.
func configureAnsible(report *strings.Builder) error {
	_, missing := os.Lstat(setup.ConfigName)
	if setup.ConfigFile() != "" || missing == nil || setup.IgnoresLocalConfig() {
		return nil
	}
	if err := create(setup.ConfigName, failLoudly, 0o644); err != nil {
		return err
	}
	report.WriteString("\nWrote ./ansible.cfg, so that a play also fails where tf-inventory is not installed.\n")
	return nil
}
