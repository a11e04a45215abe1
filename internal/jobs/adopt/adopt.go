// Package adopt writes the config under which an old inventory's plays see what
// they saw before, and the next machine joins by itself.
//
// It works in steps: pair, addresses, names, groups, variables. Each adds to the
// config, and looks at the inventory that the config gives so far. The last one
// compares that inventory with the old one, and trusts none of the others.
package adopt

import (
	"fmt"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A Job is an old inventory and the states that are to replace it.
type Job struct {
	Name   string // of the old inventory, for messages
	Old    *inventory.Inventory
	States []*tfstate.State

	// Config is the config so far, which Adopt completes. A pinned key is left as it is.
	Config *config.Document
	// Vars go into the config's vars, and beat the old inventory's.
	Vars inventory.Map
	// Build returns the inventory, with its profiles, that a config gives for the states. It may be empty.
	Build func(*config.Document) (*mapping.Result, error)

	// Around is what Ansible finds outside the inventory, and FileVars names the variables of each group in group_vars/.
	Around   inventory.Surroundings
	FileVars map[string][]string
	// Idle names the groups that plays ask for and that the old inventory lacks.
	Idle []string
}

// An Outcome is the config, what it gives, and what its user should know.
type Outcome struct {
	Config     *config.Document
	Result     *mapping.Result
	Report     string
	MeantEmpty []string // the groups that the config leaves without hosts on purpose
}

// A plan is a job under way.
type plan struct {
	Job
	oldView *inventory.View

	machines  []*machine
	pairs     []*pair          // in the old inventory's order
	pairOf    map[string]*pair // by old name, aliases included
	leftovers []string         // old hosts without a machine
	extras    []*machine       // machines without an old host
	jump      *jump            // nil unless it becomes the bastion

	built *mapping.Result // of the config so far
	view  *inventory.View // of that

	templates *templates
	notes     notes
}

var paragraphs = [][]string{
	{"include_stopped", "require_tags", "filter"},
	{"address", "bastion"},
	{"hostnames", "rename"},
	{"auto_groups", "members", "children"},
	{"vars", "state_vars", "compose"},
	{"group_vars"},
	{"host_vars"},
}

// Adopt does the job. It writes nothing.
func Adopt(job Job) (*Outcome, error) {
	job.Config.Paragraphs = paragraphs
	p := &plan{Job: job, oldView: inventory.NewView(job.Old, inventory.Surroundings{})}
	steps := []func() error{p.pairHosts, p.leaveOutExtras, p.keepAddresses, p.keepNames, p.keepGroups, p.keepVariables}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return &Outcome{Config: p.Config, Result: p.built, Report: p.report(p.differences()), MeantEmpty: p.meantEmpty()}, nil
}

// rebuild looks at what the config gives so far.
func (p *plan) rebuild() error {
	built, err := p.Build(p.Config)
	if err != nil {
		return err
	}
	p.built = built
	p.view = inventory.NewView(built.Inventory, inventory.Surroundings{})
	hostOf := make(map[identity]*inventory.Host, len(built.Inventory.Hosts))
	for _, h := range built.Inventory.Hosts {
		hostOf[identityOf(built.Profiles[h.Name])] = h
	}
	for _, m := range p.machines {
		m.host = hostOf[identityOf(m.Profile)]
	}
	return nil
}

// rebuildWhole is rebuild where every paired machine must be a host.
func (p *plan) rebuildWhole() error {
	if err := p.rebuild(); err != nil {
		return err
	}
	for _, pr := range p.pairs {
		if pr.host == nil {
			return fmt.Errorf("the settings leave out %s, which is %s in %s; run init without them", pr.Subject, pr.name, p.Name)
		}
	}
	return nil
}

func (p *plan) nothingPairs() error {
	var old, current []string
	for _, h := range p.Old.Hosts {
		old = append(old, h.Name)
	}
	for _, m := range p.machines {
		current = append(current, m.firstName)
	}
	return fmt.Errorf("no host of %s has the address or the name of a machine in the state, so nothing was written\n  %s has: %s\n  the state has: %s\n"+
		"Name the right Terraform directory, or bring the addresses up to date", p.Name, p.Name, listOrNone(old), listOrNone(current))
}

func listOrNone(names []string) string {
	if len(names) == 0 {
		return "no hosts"
	}
	return words.List(names, 10)
}
