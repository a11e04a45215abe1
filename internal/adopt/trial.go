package adopt

import (
	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// A trial is the config so far, and the inventory that it gave when it was last built.
type trial struct {
	config          *config.Document
	parse           func(*config.Document) (*config.Config, error)
	stacks          []stack.Stack
	ansibleSettings inventory.Surroundings

	built *build.Outcome
	view  *inventory.View
	hosts map[identity]*inventory.Host
}

// An identity tells a host from every other, under any rules.
type identity struct{ source, subject, entry string }

func identityOf(p mapping.Profile) identity {
	if p.Kind == mapping.FromConfig {
		return staticIdentity(p.Entry)
	}
	return identity{p.Source, p.Subject, p.Entry}
}

// staticIdentity is that of one of static_hosts, which has nothing but its name.
func staticIdentity(name string) identity { return identity{entry: name} }

func newTrial(job Job) *trial {
	return &trial{config: job.Config, parse: job.Parse, stacks: job.Stacks, ansibleSettings: job.AnsibleSettings}
}

func (t *trial) build() error {
	c, err := t.parse(t.config)
	if err != nil {
		return err
	}
	t.built, err = build.MapIn(t.ansibleSettings, build.AllowingEmpty(c), t.stacks)
	if err != nil {
		return err
	}
	t.view = inventory.NewView(t.built.Inventory, inventory.Surroundings{})
	t.hosts = make(map[identity]*inventory.Host, len(t.built.Inventory.Hosts))
	for _, h := range t.built.Inventory.Hosts {
		t.hosts[identityOf(t.built.Profiles[h.Name])] = h
	}
	return nil
}

// buildWithAllMachines is build where every paired machine must be a host.
func (t *trial) buildWithAllMachines(old *oldInventory) error {
	if err := t.build(); err != nil {
		return err
	}
	if lost := t.lostMachine(old); lost != nil {
		return hint.Errorf("the settings leave out %s, which is %s in %s", lost.Subject, lost.old.Name, old.name).Hint("run init without them")
	}
	return nil
}

// lostMachine returns a paired machine that is not a host, or nil.
func (t *trial) lostMachine(old *oldInventory) *machine {
	for _, m := range old.machines() {
		if t.host(m) == nil {
			return m
		}
	}
	return nil
}

// host returns the host of a machine, or nil if the config leaves it out.
func (t *trial) host(m *machine) *inventory.Host { return t.hosts[identityOf(m.Profile)] }

// successor returns what became of an old host, or nil.
func (t *trial) successor(h *oldHost) *inventory.Host {
	if h.machine != nil {
		return t.host(h.machine)
	}
	return t.hosts[staticIdentity(h.name)]
}

// namesNow returns what some old hosts are called now.
func (t *trial) namesNow(hosts []*oldHost) []string {
	var names []string
	for _, h := range hosts {
		if now := t.successor(h); now != nil {
			names = append(names, now.Name)
		}
	}
	return names
}

func (t *trial) address(m *machine) string { return connection.In(t.view, t.host(m)).Address }
