package adopt

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// An estate is the machines that the states give, whether or not the old inventory has them.
type estate struct {
	machines []*machine
	paired   []*machine // in the old inventory's order
	families []*family

	// groupsOf has the groups that a condition may ask about, the best first.
	groupsOf map[*machine][]*selector
	// addressOf is the expression for a host's Terraform address.
	addressOf string
}

// A family is the machines of one resource block, or the hosts of one output.
type family struct {
	address  string // without keys
	machines []*machine
	paired   []*machine
	// heirs are the machines whose groups, names and variables the next machine should follow. There may be none.
	heirs []*machine
	next  *machine // one that could be added, or nil

	grows       bool // it has count or for_each, or its module has
	isCount     bool // and all its keys are indexes, in one state
	hasOwnNames bool // its machines' names tell them apart
}

// newEstate moves the old hosts' pairs over to machines, which describe the same hosts under the final settings.
func newEstate(machines []*machine, old *oldInventory) *estate {
	e := &estate{machines: machines, addressOf: "tf.address"}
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
			e.addressOf = "(tf.address | default(''))"
		}
	}
	e.paired = old.machines()
	for _, part := range lists.Partition(machines, func(m *machine) string { return draft.WithoutKeys(m.Subject) }) {
		e.families = append(e.families, newFamily(part))
	}
	return e
}

func newFamily(machines []*machine) *family {
	first := machines[0]
	f := &family{address: draft.WithoutKeys(first.Subject), machines: machines}
	for _, m := range machines {
		m.family = f
	}
	f.paired = lists.Filter(machines, func(m *machine) bool { return m.old != nil })
	f.grows = first.index != nil || first.Kind == mapping.FromPool
	f.isCount = lists.Every(machines, func(m *machine) bool {
		return m.index != nil && m.Source == first.Source && !strings.Contains(m.Subject, `["`)
	})
	f.hasOwnNames = lists.Every(machines, func(m *machine) bool { return m.hasOwnName })
	if len(machines) == 1 && f.grows { // the next may well get the same name
		key, isKey := first.index.(string)
		f.hasOwnNames = f.hasOwnNames && (isNumbered(first.Name) || (isKey && strings.Contains(first.Name, key)))
	}
	f.heirs = heirsOf(f)
	return f
}

// heirsOf applies the rule for a count that is split in two: the part that does not lead takes the next machine.
func heirsOf(f *family) []*machine {
	roles := byRole(f.paired)
	if len(roles) <= 1 {
		return f.paired
	}
	leaders := leadersByName(f.paired)
	followers := lists.Without(f.paired, leaders)
	switch {
	case !f.grows || len(byRole(followers)) > 2:
		return nil
	case len(leaders) > 0 && len(byRole(followers)) == 1:
		return followers
	case len(leaders) > 0 || !f.isCount:
		return nil
	}
	first, rest := roles[0], roles[1]
	isStart := slices.Equal(first, f.paired[:len(first)])
	// A few machines at the end that only have a group more are an exception, and not the rule.
	isException := len(rest) <= len(first) && len(lists.Without(strings.Fields(first[0].role), strings.Fields(rest[0].role))) == 0
	if !isStart || isException {
		return nil
	}
	return rest
}

// leadersByName returns the machines in a group whose name says that it leads, and that does not have them all.
func leadersByName(machines []*machine) []*machine {
	counts := map[string]int{}
	for _, m := range machines {
		for group := range strings.FieldsSeq(m.role) {
			counts[group]++
		}
	}
	return lists.Filter(machines, func(m *machine) bool {
		return slices.ContainsFunc(strings.Fields(m.role), func(group string) bool { return leads(group) && counts[group] < len(machines) })
	})
}

func byRole(machines []*machine) [][]*machine {
	return lists.Partition(machines, func(m *machine) string { return m.role })
}

func byFamily(machines []*machine) [][]*machine {
	return lists.Partition(machines, func(m *machine) *family { return m.family })
}

// hasHeirs reports whether part, which is of one family, has all that family's heirs.
func hasHeirs(part []*machine) bool {
	heirs := part[0].family.heirs
	return len(heirs) > 0 && len(heirs) <= len(part) && len(lists.Without(heirs, part)) == 0
}

// eachPart offers ever smaller sets of the machines to take, which reports whether it has a rule for one.
func eachPart(machines []*machine, take func(part []*machine) bool) {
	type kin struct {
		family *family
		role   string
	}
	splits := []func([]*machine) [][]*machine{
		func(all []*machine) [][]*machine { return [][]*machine{all} },
		byFamily,
		byRole,
		func(all []*machine) [][]*machine {
			return lists.Partition(all, func(m *machine) kin { return kin{m.family, m.role} })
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
