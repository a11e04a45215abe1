package find

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

func (f *finder) findMachines() error {
	machines := f.listMachines()
	if err := describeMachines(machines, f.found.Source.State); err != nil {
		return err
	}
	takeCurrentAddresses(machines, f.found.Source)
	skip := func(m *Machine, verdict mapping.Verdict, reason string) {
		f.found.MachinesSkipped = append(f.found.MachinesSkipped, m.Origin.Decide(verdict, reason))
	}
	hasOthers := slices.ContainsFunc(machines, func(m Machine) bool { return !m.Origin.Type.Container })
	f.found.Machines = machines[:0]
	for i := range machines {
		m := &machines[i]
		f.hideCopies(m.Facts.Tags)
		switch {
		case m.Origin.Type.Container && hasOthers && !f.Mode.ListsContainers():
			skip(m, mapping.Container, "containers count only in a state with no other machines")
			continue
		case f.found.Uses.Machines:
			m.Exclusion = f.judge(m)
		case len(f.HostsFrom) > 0:
			skip(m, mapping.NotChosen, "hosts_from leaves resources out")
		default:
			skip(m, mapping.NotChosen, `the state declares its hosts ("hosts_from: [declared, resources]" adds machines)`)
		}
		f.found.Machines = append(f.found.Machines, *m)
	}
	return nil
}

func (f *finder) listMachines() []Machine {
	source := f.found.Source
	resources := source.State.Resources
	count := 0
	for i := range resources {
		r := &resources[i]
		switch {
		case f.machineType(r) != nil:
			count++
		case !r.Data:
			f.found.Others = append(f.found.Others, r)
		}
	}
	machines := make([]Machine, 0, count)
	for i := range resources {
		r := &resources[i]
		machineType := f.machineType(r)
		if machineType == nil {
			continue
		}
		origin := draft.Origin{Source: source, Kind: mapping.FromResource, Resource: r, Type: machineType}
		if machineType.Split == nil {
			machines = append(machines, Machine{Origin: origin})
			continue
		}
		for _, part := range machineType.Split(r) {
			member := origin
			member.Resource = part
			member.Entry, _ = machineType.Name.First(part)
			if member.Entry != "" {
				member.Kind = mapping.FromPool
			}
			machines = append(machines, Machine{Origin: member})
		}
	}
	return machines
}

var undescribed = &catalog.Machine{}

// machineType returns nil for a resource that is not a machine.
func (f *finder) machineType(r *tfstate.Resource) *catalog.Machine {
	if r.Data {
		return nil
	}
	known := f.Catalog.Machine(r.Type)
	if known != nil && !known.Describes(r) {
		known = nil
	}
	if known == nil && f.Mode.ListsUnknownType(r.Type) {
		return undescribed
	}
	return known
}

func describeMachines(machines []Machine, state *tfstate.State) error {
	shared := catalog.NewIndex(state)
	return lists.InParallel(len(machines), func(from, to int) error {
		index := shared.Fork()
		for i := from; i < to; i++ {
			m := &machines[i]
			if err := index.Describe(m.Origin.Type, m.Origin.Resource, &m.Facts); err != nil {
				return fmt.Errorf("%s: %w", m.Origin.Subject(), err)
			}
		}
		return nil
	})
}

// takeCurrentAddresses lets every later reader of a machine's attributes see the address that was attached to it, and not the one that it lost.
func takeCurrentAddresses(machines []Machine, source *draft.Source) {
	current := map[*tfstate.Resource]*tfstate.Resource{}
	for i := range machines {
		if m := &machines[i]; m.Facts.Extras != nil && m.Facts.Current != nil {
			current[m.Origin.Resource] = m.Facts.Current
			m.Origin.Resource = m.Facts.Current
		}
	}
	source.Current = current
}

// judge returns why a machine is not a host, if it is none.
func (f *finder) judge(m *Machine) draft.Exclusion {
	required := f.RequireTags
	if required == nil {
		required = m.Origin.Type.OptIn
	}
	missing := missingTag(m.Facts.Tags, required)
	switch {
	case m.Facts.Template:
		return draft.Exclusion{Verdict: mapping.Template, Reason: "a template is never a host"}
	case m.Facts.Terminated:
		return draft.Exclusion{Verdict: mapping.Terminated, Reason: "the state records it as terminated"}
	case missing != "":
		return draft.Exclusion{Verdict: mapping.Untagged, Reason: "it lacks the tag " + missing + ` (add it, or change "require_tags")`}
	case m.Facts.Stopped && !f.IncludeStopped:
		return draft.Exclusion{Verdict: mapping.Stopped, Reason: `the state records it as stopped ("include_stopped: true" keeps it)`}
	}
	return draft.Exclusion{}
}

// missingTag returns the first of the required tags, each KEY or KEY=VALUE, that is not among tags.
func missingTag(tags []catalog.Tag, required []string) string {
	for _, wanted := range required {
		key, value, hasValue := strings.Cut(wanted, "=")
		satisfies := func(t catalog.Tag) bool {
			isPair := hasValue && t.Key == key && t.Value == value
			return isPair || t.Key == wanted
		}
		if !slices.ContainsFunc(tags, satisfies) {
			return wanted
		}
	}
	return ""
}
