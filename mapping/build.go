package mapping

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping/internal/claim"
	"github.com/tf-inventory/tf-inventory/mapping/internal/construct"
	"github.com/tf-inventory/tf-inventory/mapping/internal/describe"
	"github.com/tf-inventory/tf-inventory/mapping/internal/draft"
	"github.com/tf-inventory/tf-inventory/mapping/internal/find"
	"github.com/tf-inventory/tf-inventory/mapping/internal/merge"
	"github.com/tf-inventory/tf-inventory/mapping/internal/naming"
	"github.com/tf-inventory/tf-inventory/mapping/internal/route"
	"github.com/tf-inventory/tf-inventory/mapping/internal/trace"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Input is one state and where it came from.
type Input struct {
	State     *tfstate.State
	Source    string // for messages
	Label     string // the source's folder or file name, which tells hosts of one name apart
	Workspace string // empty if unknown
	Place     *Place // may be nil
	// Members holds, by a pool's address, the machines that its cloud says are running in it.
	// Each has the attributes of that provider's machine type.
	Members map[string][]tfstate.Resource
	// Locate returns the absolute path of a file that the state names, and whether it is there. It may be nil.
	Locate func(path string) (absolute string, exists bool)
}

// Place says how a state lies among the others, which decides whose values its hosts may take.
type Place struct {
	Folder    string            // that holds its source
	Wildcards map[string]string // the value of each {NAME} in its source
}

// Result is an inventory and what its user should know about it.
type Result struct {
	Inventory *inventory.Inventory
	Warnings  []string
	// Unaddressed are the hosts that fall back on their names, although their types should have an address.
	Unaddressed []string
	Profiles    map[string]Profile // by host; only a build with a trace has them
}

// Build makes one inventory of the inputs, which it does not change. trace, which
// may be nil, is told every decision. Without AllowEmpty, no hosts is a *NoHostsError.
func (m *Mapper) Build(in []Input, trace func(Decision)) (*Result, error) {
	result, err := m.build(in, trace)
	return result, asRuleError(err)
}

func (m *Mapper) build(in []Input, tell func(Decision)) (*Result, error) {
	sources, err := m.sources(in)
	if err != nil {
		return nil, err
	}
	claims := make([]*claim.Set, len(sources))
	for i, source := range sources {
		claims[i], err = find.Claims(source, &m.finding)
		if err != nil {
			return nil, err
		}
	}
	d, err := m.draft(claims, m.program, tell != nil)
	if err != nil {
		return nil, err
	}
	if err := m.checkAddresses(d); err != nil {
		return nil, err
	}
	inv, err := route.Hosts(d, m.routing, m.standby(d, claims))
	if err != nil {
		return nil, err
	}
	m.remarkOnOverlooked(d, claims)
	result := &Result{Inventory: inv, Warnings: d.Warnings, Unaddressed: unaddressed(d)}
	if tell != nil {
		report(d, inv, tell)
		result.Profiles = profiles(d)
	}
	if len(inv.Hosts) == 0 && !m.allowEmpty {
		return nil, noHosts(d, claims)
	}
	return result, nil
}

// draft takes claims to settled hosts and groups.
func (m *Mapper) draft(claims []*claim.Set, program *construct.Program, tracing bool) (*draft.Draft, error) {
	merging := m.merging
	merging.Tracing = tracing
	d, err := merge.Claims(claims, merging)
	if err != nil {
		return nil, err
	}
	program.AddGroups(d)
	if err := describe.Hosts(d, &m.describing); err != nil {
		return nil, err
	}
	if err := program.NameHosts(d); err != nil {
		return nil, err
	}
	naming.TellApart(d)
	program.Rename(d)
	program.SetHostVars(d)
	if err := program.Apply(d); err != nil {
		return nil, err
	}
	if err := naming.SeparateFromGroups(d); err != nil {
		return nil, err
	}
	d.Sort()
	if err := program.FillMembers(d); err != nil {
		return nil, err
	}
	if err := d.Settle(); err != nil {
		return nil, err
	}
	return d, naming.CheckChosen(d)
}

// standby finds the bastions that the filter may have left out, with the groups and variables that they would have had.
func (m *Mapper) standby(d *draft.Draft, claims []*claim.Set) route.Standby {
	isFiltered := func(h *draft.Host) bool { return h.Exclusion.Verdict == trace.Filtered }
	if m.routing.Bastion == "" || !slices.ContainsFunc(d.Candidates, isFiltered) {
		return route.Standby{}
	}
	unfiltered, err := m.draft(claims, m.program.Unfiltered(), false)
	if err != nil { // the filter is there to leave out what fails
		return route.Standby{}
	}
	return route.FindStandby(unfiltered, m.routing)
}

func (m *Mapper) checkAddresses(d *draft.Draft) error {
	i := slices.IndexFunc(d.Hosts(), func(h *draft.Host) bool { return h.LacksAddress && !h.HasAddress() })
	if i < 0 {
		return nil
	}
	h := d.Hosts()[i]
	return &RuleError{"address", fmt.Errorf("%s (%s) has no address that is %s; add another kind, such as name, or leave it out with filter",
		h.Name, h.Origin.Subject(), strings.Join(m.addressKinds, " or "))}
}

func (m *Mapper) remarkOnOverlooked(d *draft.Draft, claims []*claim.Set) {
	reached := reachedByOutputs(d)
	for _, set := range claims {
		remarks, warnings := find.Overlooked(set, &m.finding, reached[set.Source], d.Tracing())
		d.Remark(remarks...)
		d.Warnings = append(d.Warnings, warnings...)
	}
}

// reachedByOutputs returns the names and addresses of the hosts that each state's outputs gave.
func reachedByOutputs(d *draft.Draft) map[*claim.Source]map[string]bool {
	bySource := map[*claim.Source]map[string]bool{}
	for _, h := range d.Candidates {
		if h.Origin.Kind != claim.FromOutput {
			continue
		}
		reached := bySource[h.Origin.Source]
		if reached == nil {
			reached = map[string]bool{}
			bySource[h.Origin.Source] = reached
		}
		reached[h.Origin.Entry] = true
		reached[h.Written.Text("ansible_host")] = true
		for _, a := range h.Facts.Addresses {
			reached[a.Text] = true
		}
	}
	return bySource
}
