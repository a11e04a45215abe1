// Package answers spells what rules make of two hosts, so that Ansible's answers can be recorded and ours held to them.
package answers

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// Variations are the lines that the group rules are run with, one at a time.
var Variations = []string{"leading_separator: true", "leading_separator: false"}

// Path returns the place of one of the files.
func Path(name string) string { return filepath.Join(testenv.Root(), "testdata", "constructed", name) }

// Read returns one of the files.
func Read(t testing.TB, name string) string {
	text, err := os.ReadFile(Path(name))
	testenv.Check(t, err)
	return string(text)
}

// Expressions returns the expressions that are compared.
func Expressions(t testing.TB) []string {
	return strings.Split(strings.TrimSpace(Read(t, "expressions.txt")), "\n")
}

// Value returns the line for an expression: what a variable is on each host.
func Value(expression string, inv *inventory.Inventory, variable string) string {
	line := expression
	for _, h := range inv.Hosts {
		value, isSet := h.Vars.Get(variable)
		if isSet {
			line += "\t" + string(jsonvar.Append(nil, jsonvar.Parse(string(jsonvar.Append(nil, value))))) // with sorted keys
		} else {
			line += "\t(skipped)"
		}
	}
	return line
}

// Groups returns a line for each host: its groups, in the order in which their variables apply.
func Groups(variation string, inv *inventory.Inventory) []string {
	view := inventory.NewView(inv, inventory.Surroundings{})
	var lines []string
	for _, h := range inv.Hosts {
		line := variation + "\t" + h.Name + "\t"
		for _, g := range view.Groups(h.Name) {
			line += " " + g.Name
		}
		lines = append(lines, line)
	}
	return lines
}
