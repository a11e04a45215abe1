package adopt

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// A machineSet is the machines that the states give, whether or not the old inventory has them.
type machineSet struct {
	machines []*machine
	paired   []*machine // in the old inventory's order
	blocks   []*block

	// groupsOf has the groups that a condition may ask about, the best first.
	groupsOf map[*machine][]*selector
	// addressOf is the expression for a host's Terraform address.
	addressOf string
}

// A block is the machines of one resource block, or the hosts of one output.
type block struct {
	address  string // without keys
	machines []*machine
	paired   []*machine
	// models are the machines whose groups, names and variables the next machine should follow. There may be none.
	models []*machine
	next   *machine // one that could be added, or nil

	grows       bool // it has count or for_each, or its module has
	isCount     bool // and all its keys are indexes, in one state
	hasOwnNames bool // its machines' names tell them apart
}

// newMachineSet moves the old hosts' pairs over to machines, which describe the same hosts under the final settings.
func newMachineSet(machines []*machine, old *oldInventory) *machineSet {
	set := &machineSet{machines: machines, addressOf: "tf.address"}
	hostOf := map[identity]*oldHost{}
	for _, m := range old.machines() {
		hostOf[identityOf(m.Profile)] = m.old
	}
	byName := indexBy(machines, func(m *machine) []string { return []string{m.Name} })
	bySubject := indexBy(machines, func(m *machine) []string { return []string{m.Subject} })
	for _, m := range machines {
		m.hasOwnName = m.resource != nil && byName[m.Name] == m && !m.isAddress(m.Name)
		m.hasSubject = bySubject[m.Subject] == m
		if m.old = hostOf[identityOf(m.Profile)]; m.old != nil {
			m.old.machine = m
			m.role = strings.Join(old.groupsOf(m.old), " ")
		}
		if !m.IsMachine {
			set.addressOf = "(tf.address | default(''))"
		}
	}
	set.paired = old.machines()
	for _, part := range lists.Partition(machines, func(m *machine) string { return draft.WithoutKeys(m.Subject) }) {
		set.blocks = append(set.blocks, newBlock(part))
	}
	return set
}

func newBlock(machines []*machine) *block {
	first := machines[0]
	b := &block{address: draft.WithoutKeys(first.Subject), machines: machines}
	for _, m := range machines {
		m.block = b
	}
	b.paired = lists.Filter(machines, func(m *machine) bool { return m.old != nil })
	b.grows = first.index != nil || first.Kind == mapping.FromPool
	b.isCount = lists.Every(machines, func(m *machine) bool {
		return m.index != nil && m.Source == first.Source && !strings.Contains(m.Subject, `["`)
	})
	b.hasOwnNames = lists.Every(machines, func(m *machine) bool { return m.hasOwnName })
	if len(machines) == 1 && b.grows { // the next may well get the same name
		key, isKey := first.index.(string)
		b.hasOwnNames = b.hasOwnNames && (isNumbered(first.Name) || (isKey && strings.Contains(first.Name, key)))
	}
	b.models = modelsOf(b)
	return b
}

// modelsOf returns the machines that a next one should be like. If a count is split into a
// primary and its replicas, that is the replicas. It is nil where nothing shows which part is meant.
func modelsOf(b *block) []*machine {
	roles := byRole(b.paired)
	if len(roles) <= 1 {
		return b.paired
	}
	primaries := primariesByName(b.paired)
	replicas := lists.Without(b.paired, primaries)
	switch {
	case !b.grows || len(byRole(replicas)) > 2:
		return nil
	case len(primaries) > 0 && len(byRole(replicas)) == 1:
		return replicas
	case len(primaries) > 0 || !b.isCount:
		return nil
	}
	first, rest := roles[0], roles[1]
	isStart := slices.Equal(first, b.paired[:len(first)])
	// A few machines at the end that only have a group more are an exception, and not the rule.
	isException := len(rest) <= len(first) && len(lists.Without(strings.Fields(first[0].role), strings.Fields(rest[0].role))) == 0
	if !isStart || isException {
		return nil
	}
	return rest
}

// primariesByName returns the machines in a group with a name such as primary or master that does not have them all.
func primariesByName(machines []*machine) []*machine {
	counts := map[string]int{}
	for _, m := range machines {
		for group := range strings.FieldsSeq(m.role) {
			counts[group]++
		}
	}
	return lists.Filter(machines, func(m *machine) bool {
		return slices.ContainsFunc(strings.Fields(m.role), func(group string) bool { return namesPrimary(group) && counts[group] < len(machines) })
	})
}

func byRole(machines []*machine) [][]*machine {
	return lists.Partition(machines, func(m *machine) string { return m.role })
}

func byBlock(machines []*machine) [][]*machine {
	return lists.Partition(machines, func(m *machine) *block { return m.block })
}

// takesNextMachine reports whether part, which is of one block, has all that block's models.
func takesNextMachine(part []*machine) bool {
	models := part[0].block.models
	return len(models) > 0 && len(models) <= len(part) && len(lists.Without(models, part)) == 0
}

// eachPart offers ever smaller sets of the machines to take, which reports whether it has a rule for one.
func eachPart(machines []*machine, take func(part []*machine) bool) {
	type blockAndRole struct {
		block *block
		role  string
	}
	splits := []func([]*machine) [][]*machine{
		func(all []*machine) [][]*machine { return [][]*machine{all} },
		byBlock,
		byRole,
		func(all []*machine) [][]*machine {
			return lists.Partition(all, func(m *machine) blockAndRole { return blockAndRole{m.block, m.role} })
		},
	}
	for _, split := range splits {
		if len(machines) == 0 {
			return
		}
		machines = lists.Without(machines, slices.Concat(lists.Filter(split(machines), take)...))
	}
}

// key returns the machine's for_each key, or "".
func (m *machine) key() string {
	if _, isKey := m.index.(string); !isKey {
		return ""
	}
	return jsonvar.Text(m.index)
}
