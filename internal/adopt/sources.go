package adopt

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// A setting is a key of the config, with its value and the reason for it.
type setting struct {
	key     string
	value   any
	comment string
}

// inclusiveSettings let in the machines that are left out by default.
func inclusiveSettings(old *oldInventory) []setting {
	return []setting{
		{"include_stopped", true, old.name + " has machines that the state records as stopped."},
		{"require_tags", []any{}, old.name + " has machines without the tag that is required by default."},
	}
}

// chooseSources chooses the settings under which the states give the paired machines, and as little else as they can.
func chooseSources(t *trial, old *oldInventory) (*machineSet, error) {
	for _, s := range inclusiveSettings(old) {
		t.config.Remove(s.key)
		if err := t.build(); err != nil {
			return nil, err
		}
		if t.lostMachine(old) != nil {
			t.config.Set(s.key, s.value, s.comment)
		}
	}
	if err := t.buildWithAllMachines(old); err != nil {
		return nil, err
	}
	for _, s := range restrictiveSettings(t, old) {
		if err := tryRestriction(t, old, s); err != nil {
			return nil, err
		}
	}
	dropPoolMembers(old, t.stacks)
	set := newMachineSet(describeMachines(t), old)
	chooseAddresses(old)
	return set, nil
}

// restrictiveSettings keep out the variables and the outputs' hosts that the old inventory lacks.
func restrictiveSettings(t *trial, old *oldInventory) []setting {
	var settings []setting
	machines := old.machines()
	if slices.ContainsFunc(machines, func(m *machine) bool { return gainsUser(t, old, m) }) {
		kinds := lists.Without(options.GroupKinds, []string{"login"})
		settings = append(settings, setting{"auto_groups", jsonvar.List(kinds...), `Without "login", which would set an ansible_user where ` + old.name + " sets none."})
	}
	others := lists.Filter(describeMachines(t), func(m *machine) bool { return !m.IsMachine })
	switch {
	case lists.Every(machines, func(m *machine) bool { return m.IsMachine }):
		if len(others) > 0 || slices.ContainsFunc(machines, func(m *machine) bool { return gainsFields(t, old, m) }) {
			settings = append(settings, setting{"hosts_from", jsonvar.List("resources"), "The outputs would add hosts or variables that " + old.name + " lacks."})
		}
	case lists.Every(machines, isFromOutput):
		wanted := outputNames(machines)
		if len(wanted) < len(outputNames(lists.Filter(others, isFromOutput))) {
			settings = append(settings, setting{"outputs", jsonvar.List(wanted...), old.name + " lacks the hosts of the other outputs."})
		}
	}
	return settings
}

func gainsUser(t *trial, old *oldInventory, m *machine) bool {
	const user = "ansible_user"
	wasSet := m.old.userInAddress || old.view.Pick(m.old.Host, user) != nil
	return !wasSet && t.view.Pick(t.host(m), user) != nil
}

func gainsFields(t *trial, old *oldInventory, m *machine) bool {
	for _, f := range t.host(m).Vars {
		if f.Key != "tf" && f.Key != "ansible_host" && old.view.Pick(m.old.Host, f.Key) == nil {
			return true
		}
	}
	return false
}

func isFromOutput(m *machine) bool { return m.Kind == mapping.FromOutput }

func outputNames(machines []*machine) []string {
	var names []string
	for _, m := range machines {
		if !slices.Contains(names, m.Block) {
			names = append(names, m.Block)
		}
	}
	return names
}

// tryRestriction keeps a setting unless a paired machine would be lost, or would lose the address at which it was reached.
func tryRestriction(t *trial, old *oldInventory, s setting) error {
	reached := lists.Filter(old.machines(), func(m *machine) bool { return t.address(m) == m.old.was.Address })
	t.config.Set(s.key, s.value, s.comment)
	if err := t.build(); err != nil {
		return err
	}
	keepsAddress := func(m *machine) bool {
		isOld := func(a mapping.Address) bool { return a.Text == m.old.was.Address }
		return t.address(m) == m.old.was.Address || slices.ContainsFunc(t.built.Profiles[t.host(m).Name].Addresses, isOld)
	}
	if t.lostMachine(old) == nil && lists.Every(reached, keepsAddress) {
		return nil
	}
	t.config.Remove(s.key)
	return t.build()
}
