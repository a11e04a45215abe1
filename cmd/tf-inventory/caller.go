package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// stoppingInventory is an inventory on which Ansible exits with an error. If a script merely fails, Ansible warns
// and plays on no hosts, with exit code 0. It rejects a loop of groups outside that leniency, and quotes the name.
const stoppingInventory = `{"tf_inventory_failed_with_the_error_above": {"children": ["all"]}, "_meta": {"hostvars": {}}}` + "\n"

// isCalledByAnsible reports whether Ansible's script plugin started this process with these arguments, the program's name first.
func isCalledByAnsible(args []string) bool {
	if !isScriptCall(args) {
		return false
	}
	command, grandparent := process(os.Getppid())
	if !isAnsible(command) {
		return false
	}
	// A worker is a fork of Ansible. It runs lookups such as pipe, which must get the exit code.
	above, _ := process(grandparent)
	return !slices.Equal(command, above)
}

// isScriptCall recognises "/PROGRAM --list", and "PROGRAM /CONFIG --list" from a config's #! line.
func isScriptCall(args []string) bool {
	last := len(args) - 1
	return (last == 1 || last == 2) && args[last] == "--list" && filepath.IsAbs(args[last-1])
}

var programs = []string{"ansible", "ansible-playbook", "ansible-inventory", "ansible-console", "ansible-pull"}

// isAnsible looks at a command line such as "python3 -sP /usr/bin/ansible-playbook" or "python3 -m ansible playbook".
func isAnsible(command []string) bool {
	if len(command) > 0 && strings.Contains(strings.ToLower(filepath.Base(command[0])), "python") {
		command = withoutOptions(command[1:])
	}
	if len(command) == 0 {
		return false
	}
	name := strings.Trim(filepath.Base(command[0]), "._")
	return slices.Contains(programs, strings.TrimSuffix(name, "-wrapped")) || strings.HasPrefix(name, "ansible.cli.")
}

// withoutOptions skips Python's own.
func withoutOptions(args []string) []string {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		takesValue := args[0] == "-W" || args[0] == "-X"
		args = args[1:]
		if takesValue && len(args) > 0 {
			args = args[1:]
		}
	}
	return args
}
