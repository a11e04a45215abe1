package mapper

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/mapper/describe"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/find"
	"github.com/tf-inventory/tf-inventory/internal/mapper/merge"
	"github.com/tf-inventory/tf-inventory/internal/mapper/naming"
	"github.com/tf-inventory/tf-inventory/internal/mapper/route"
	"github.com/tf-inventory/tf-inventory/internal/mapper/rules"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// A Trace asks a build for more than the inventory. The zero value asks for nothing, and costs nothing.
type Trace struct {
	Profiles bool                   // where each host came from, in the result
	Tell     func(mapping.Decision) // every decision, and the profiles too
}

// Build makes one inventory of the stacks, which it does not change.
// An inventory that would be wrong is a *mapping.RefusedError. Without AllowEmpty, no hosts is a *mapping.NoHostsError.
func (m *Mapper) Build(stacks []stack.Stack, trace Trace) (*mapping.Result, error) {
	sources, err := m.sources(stacks)
	if err != nil {
		return nil, err
	}
	candidates := make([]*find.Candidates, len(sources))
	for i, source := range sources {
		candidates[i], err = find.In(source, m.options)
		if err != nil {
			return nil, err
		}
	}
	d, err := m.draft(candidates, m.program, trace.Tell != nil)
	if err != nil {
		return nil, err
	}
	inv, err := route.Hosts(d, m.options, func() *draft.Draft { return m.withoutFilter(d, candidates) })
	if err != nil {
		return nil, err
	}
	audit(d, candidates, m.options)

	result := &mapping.Result{Inventory: inv, Warnings: d.Warnings, Unaddressed: unaddressed(d), GroupOrigins: groupOrigins(d, inv)}
	for _, s := range stacks {
		result.Warnings = append(result.Warnings, s.Warnings...)
	}
	if trace.Tell != nil {
		report(d, inv, trace.Tell)
	}
	if trace.Tell != nil || trace.Profiles {
		result.Profiles = profiles(d)
	}
	if reasons := append(stack.Refusals(stacks), d.Refusals()...); len(reasons) > 0 {
		return nil, &mapping.RefusedError{Reasons: reasons, Result: result}
	}
	if len(inv.Hosts) == len(m.options.StaticHosts) && !m.options.AllowEmpty {
		return nil, noHosts(d, candidates)
	}
	return result, nil
}

// draft takes what the states contain to settled hosts and groups. Each step runs once.
func (m *Mapper) draft(candidates []*find.Candidates, program *rules.Program, tracing bool) (*draft.Draft, error) {
	d := draft.New(m.options.AnsibleSettings, tracing)
	if err := merge.Hosts(d, candidates, m.options); err != nil {
		return nil, err
	}
	if err := describe.Hosts(d, m.options); err != nil {
		return nil, err
	}
	joinDuplicates(d)
	naming.Hosts(d, program)
	program.Apply(d)
	return d, settle(d, program)
}

// settle finishes the draft, now that the rules have said which hosts and groups there are.
func settle(d *draft.Draft, program *rules.Program) error {
	naming.AvoidGroups(d)
	program.AddStaticHosts(d)
	d.Sort()
	if err := program.FillMembers(d); err != nil {
		return err
	}
	if err := d.Settle(); err != nil {
		return err
	}
	naming.Check(d)
	return nil
}

// withoutFilter returns the draft as it would be without "filter", or nil if that is no different.
// A bastion that the filter leaves out is still the way in, with the groups and variables that it would have had.
func (m *Mapper) withoutFilter(d *draft.Draft, candidates []*find.Candidates) *draft.Draft {
	isFiltered := func(h *draft.Host) bool { return h.Exclusion.Verdict == mapping.Filtered }
	if !slices.ContainsFunc(d.Candidates, isFiltered) {
		return nil
	}
	unfiltered, err := m.draft(candidates, m.program.Unfiltered(), false)
	if err != nil { // the filter is there to leave out what fails
		return nil
	}
	return unfiltered
}
