package mapper

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/audit"
	"github.com/tf-inventory/tf-inventory/internal/mapper/claim"
	"github.com/tf-inventory/tf-inventory/internal/mapper/construct"
	"github.com/tf-inventory/tf-inventory/internal/mapper/describe"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/find"
	"github.com/tf-inventory/tf-inventory/internal/mapper/merge"
	"github.com/tf-inventory/tf-inventory/internal/mapper/naming"
	"github.com/tf-inventory/tf-inventory/internal/mapper/route"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/internal/text/hint"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// Build makes one inventory of the stacks, which it does not change. tell, which may be nil, is told every decision.
// An inventory that would be wrong is a *mapping.RefusedError. Without AllowEmpty, no hosts is a *mapping.NoHostsError.
func (m *Mapper) Build(stacks []stack.Stack, tell func(mapping.Decision)) (*mapping.Result, error) {
	sources, err := m.sources(stacks)
	if err != nil {
		return nil, err
	}
	claims := make([]*claim.Set, len(sources))
	for i, source := range sources {
		claims[i], err = find.Claims(source, m.options)
		if err != nil {
			return nil, err
		}
	}
	d, err := m.draft(claims, m.program, tell != nil)
	if err != nil {
		return nil, err
	}
	m.checkAddresses(d)
	inv, err := route.Hosts(d, m.options, m.standby(d, claims))
	if err != nil {
		return nil, err
	}
	audit.States(d, claims, m.options)
	warnOfUnused(d)
	result := &mapping.Result{Inventory: inv, Warnings: d.Warnings, Unaddressed: unaddressed(d)}
	for _, s := range stacks {
		result.Warnings = append(result.Warnings, s.Warnings...)
	}
	if tell != nil {
		report(d, inv, tell)
	}
	if tell != nil || m.GivesProfiles {
		result.Profiles = profiles(d)
	}
	if reasons := append(stack.Refusals(stacks), d.Refusals()...); len(reasons) > 0 {
		return nil, &mapping.RefusedError{Reasons: reasons, Result: result}
	}
	if len(inv.Hosts) == len(m.options.StaticHosts) && !m.options.AllowEmpty {
		return nil, noHosts(d, claims)
	}
	return result, nil
}

// draft takes claims to settled hosts and groups.
func (m *Mapper) draft(claims []*claim.Set, program *construct.Program, tracing bool) (*draft.Draft, error) {
	d := draft.New(tracing)
	d.GroupFiles = m.options.Surroundings.Groups
	if err := merge.Claims(d, claims, m.options); err != nil {
		return nil, err
	}
	program.AddGroups(d)
	if err := describe.Hosts(d, m.options); err != nil {
		return nil, err
	}
	merge.JoinTwins(d)
	naming.Hosts(d, program)
	program.SetHostVars(d)
	program.Apply(d)
	naming.SeparateFromGroups(d)
	describe.Disarm(d)
	program.AddStaticHosts(d)
	d.Sort()
	if err := program.FillMembers(d); err != nil {
		return nil, err
	}
	if err := d.Settle(); err != nil {
		return nil, err
	}
	naming.Check(d)
	naming.CheckHostVars(d, m.options.Surroundings.Hosts)
	return d, nil
}

// standby finds the bastions that the filter may have left out, with the groups and variables that they would have had.
func (m *Mapper) standby(d *draft.Draft, claims []*claim.Set) route.Standby {
	isFiltered := func(h *draft.Host) bool { return h.Exclusion.Verdict == mapping.Filtered }
	if m.options.Bastion == "" || !slices.ContainsFunc(d.Candidates, isFiltered) {
		return route.Standby{}
	}
	unfiltered, err := m.draft(claims, m.program.Unfiltered(), false)
	if err != nil { // the filter is there to leave out what fails
		return route.Standby{}
	}
	return route.FindStandby(unfiltered, m.options)
}

func (m *Mapper) checkAddresses(d *draft.Draft) {
	i := slices.IndexFunc(d.Hosts(), func(h *draft.Host) bool { return h.LacksAddress && !h.HasAddress() })
	if i < 0 {
		return
	}
	h := d.Hosts()[i]
	d.RefuseRule("address", hint.Errorf("%s (%s) has no address that is %s", h.Name, h.Origin.Subject(), strings.Join(m.options.Address, " or ")).
		Hint(`add another kind to "address", such as name, or leave the host out with "filter"`))
}

// warnOfUnused is silent where the names may be meant for hosts that were not asked for, or do not exist yet.
func warnOfUnused(d *draft.Draft) {
	if len(d.Hosts()) == 0 || d.IsNarrowed() {
		return
	}
	setting := func(u draft.Unused) string { return strings.TrimSuffix(u.Key, "."+u.Name) }
	for _, alike := range lists.Partition(d.Unused, setting) {
		names := lists.Map(alike, func(u draft.Unused) string { return u.Name })
		d.Warn("%s: nothing matches %s. Correct or remove it, unless an apply is about to create it", setting(alike[0]), words.List(names, 5))
	}
}
