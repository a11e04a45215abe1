// Package adopt writes the config under which an old inventory's plays see what
// they saw before, and still do after machines are added, moved and replaced.
//
// The oldInventory has an oldHost for each of its hosts. The machineSet has a machine for each host of
// the states, and a block for each resource or output. A trial is the config so far, with the inventory that it gives.
//
// Adopt works in steps: it pairs hosts with machines, and then writes the sources, the address, the names,
// the filter, the groups and the variables. Each step looks at the trial, so it never has to predict the mapper.
//
// Where a step needs a rule, it proposes several, keeps those that are exact for today's machines, and takes the
// one that is likeliest to suit the next machine. A word in a name may rank the exact rules, but never makes one exact.
//
// The proof comes last, and trusts none of the steps: it compares the two inventories. The
// report then shows what differs, and what the next machine of each resource would get.
package adopt

import (
	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A Job is an old inventory and the states that are to replace it.
type Job struct {
	Name    string // of the old inventory, for messages
	Old     *inventory.Inventory
	Retyped []string // its variables that could not be read with their types
	Stacks  []stack.Stack

	// Config is the config so far, which Adopt completes. A pinned key is left as it is.
	Config *config.Document
	// Parse reads a config as it will be read from its file.
	Parse func(*config.Document) (*config.Config, error)
	// Vars go into the config's vars, and override the old inventory's.
	Vars inventory.Map

	// AnsibleSettings has the connection variables that Ansible finds outside the inventory, and Files all of group_vars/ and host_vars/.
	AnsibleSettings inventory.Surroundings
	Files           []setup.VarsEntry
	// Idle names the groups that plays ask for and that the old inventory lacks.
	Idle []string
}

// An Outcome is what the config gives, and what its user should know.
type Outcome struct {
	Built  *build.Outcome
	Report string
}

var paragraphs = [][]string{
	{"hosts_from", "outputs", "include_stopped", "require_tags", "filter"},
	{"address", "bastion"},
	{"hostnames", "rename"},
	{"static_hosts"},
	{"auto_groups", "groups", "members", "children"},
	{"vars", "state_vars", "compose"},
	{"group_vars"},
	{"host_vars"},
}

// Adopt completes the job's config. It writes no file.
func Adopt(job Job) (*Outcome, error) {
	job.Config.Paragraphs = paragraphs
	old := readOld(job)
	t := newTrial(job)
	if err := pairHosts(t, old); err != nil {
		return nil, err
	}
	set, err := chooseSources(t, old)
	if err != nil {
		return nil, err
	}
	jump := findJump(t, old, set)
	if err := writeAddress(t, old, jump); err != nil {
		return nil, err
	}
	if err := writeNames(t, old, set); err != nil {
		return nil, err
	}
	writeFilter(t, old, set)
	if err := writeGroups(t, old, set); err != nil {
		return nil, err
	}
	omitted, err := writeVariables(t, old, set, jump, job.Vars)
	if err != nil {
		return nil, err
	}
	r := report{trial: t, old: old, machineSet: set, omitted: omitted, differences: prove(t, old, set, jump, omitted), preview: preview(t, old, set)}
	return &Outcome{Built: t.built, Report: r.String()}, nil
}

// PairedStates returns the location of each state that has a host of the old inventory. It changes the job's config.
func PairedStates(job Job) (map[string]bool, error) {
	old := readOld(job)
	if err := pairHosts(newTrial(job), old); err != nil {
		return nil, err
	}
	locations := map[string]bool{}
	for _, m := range old.machines() {
		locations[m.Source] = true
	}
	return locations, nil
}
