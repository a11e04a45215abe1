package initialize

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/ansible/project"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/shell"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// A report is what init tells the user.
type report struct {
	strings.Builder
	hasMisses bool // some play matches no host
}

func (r *report) printf(format string, args ...any) { fmt.Fprintf(r, format, args...) }

func (r *report) wrote(target string, sources []string) {
	r.printf("Wrote %s, which reads '%s'.\n", shown(target), strings.Join(sources, "', '"))
}

func shown(path string) string {
	if filepath.Base(path) == path {
		return "./" + path
	}
	return path
}

func (r *report) choices(choices []choice) {
	if len(choices) > 0 {
		r.printf("Check these lines, which the state needed:\n")
	}
	for _, c := range choices {
		for _, comment := range c.comments {
			r.printf("  # %s\n", strings.Join(strings.Fields(comment), " "))
		}
		r.printf("  %s\n", strings.Join(c.lines, "\n  "))
	}
}

func (r *report) hosts(built *mapping.Result) {
	var names []string
	for _, h := range built.Inventory.Hosts {
		names = append(names, h.Name)
	}
	r.printf("It finds %s: %s\n", words.Count(len(names), "host"), words.List(names, 20))
	if len(built.Unaddressed) > 0 {
		r.printf("The state has no address for %s, which can be reached only by name: %s\n"+
			"Once the machines are up, terraform apply -refresh-only may record one.\n",
			words.Count(len(built.Unaddressed), "host"), words.List(built.Unaddressed, 10))
	}
	for _, warning := range built.Warnings {
		r.printf("Warning: %s\n", warning)
	}
}

func (r *report) misses(misses []playbook.Miss, advice string) {
	if r.hasMisses = len(misses) > 0; r.hasMisses {
		r.WriteString("\nThese plays match no host, so Ansible would skip them:\n")
	}
	for _, miss := range misses {
		r.printf("  %s\n", miss.Play)
	}
	if len(playbook.Unknown(misses)) > 0 {
		r.WriteString(advice + "\n")
	}
}

// oldInventories prints and returns the command that adopts each inventory on disk, or else each that the states render.
func (r *report) oldInventories(here *project.Project, stacks []stack.Stack) (commands []string) {
	old := here.OldInventories(func(path string) bool { return pluginFileAt(path) != nil })
	if len(old) == 0 {
		old = renderedInventories(stacks)
	}
	if len(old) > 0 {
		r.WriteString("\nThere is already an inventory. To keep its names, groups and variables:\n")
	}
	const most = 5
	for _, name := range old[:min(len(old), most)] {
		commands = append(commands, Job{From: name}.command())
		r.printf("  %s\n", commands[len(commands)-1])
	}
	return commands
}

func commandLine(words ...string) string { return strings.Join(lists.Map(words, shell.Quote), " ") }

func asObstacles[T any](problems []T) []string {
	var obstacles []string
	for _, problem := range problems {
		obstacles = append(obstacles, strings.ReplaceAll(fmt.Sprint(problem), "\n", "\n  "))
	}
	return obstacles
}

// next ends with a command that will work, or else with what keeps one from working. built is nil if there are no hosts yet.
// first are the commands that must come before it.
func (r *report) next(here *project.Project, target string, built *build.Outcome, first ...string) {
	var inv *inventory.Inventory
	var obstacles []string
	if built != nil {
		inv = built.Inventory
		obstacles = asObstacles(built.Refusals)
	}
	obstacles = slices.Concat(obstacles, asObstacles(here.Book.Unreadable), asObstacles(here.Obstacles(target, inv)))
	if project.IsPluginFile(target) {
		obstacles = append(here.PluginObstacles(), obstacles...)
	} else if _, err := exec.LookPath(config.ExecutableName); err != nil {
		r.WriteString("\ntf-inventory is not on PATH, and the config's first line needs it there. Install it, or add its directory to PATH.\n")
	}
	if len(obstacles) > 0 {
		r.WriteString("\nBefore your plays can run:\n  " + strings.Join(append(obstacles, first...), "\n  ") + "\n")
		return
	}
	last := commandLine("ansible", "-i", target, "all", "--list-hosts")
	if here.Playbook() != "" {
		last = commandLine("ansible-playbook", "-i", target, here.Playbook())
	}
	if r.hasMisses && here.Playbook() != "" {
		r.printf("\nNext: give those plays hosts, and then run: %s\n", strings.Join(append(first, commandLine("tf-inventory", "check", "-c", target, here.Playbook())), " && "))
		return
	}
	r.printf("\nNext: %s\n", strings.Join(append(first, last), " && "))
}
