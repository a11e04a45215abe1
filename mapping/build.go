package mapping

import (
	"errors"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/text/hint"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping/internal/audit"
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
	Narrowed  bool   // other states were left out, which a rule may be meant for
	// Refusals say why the state may not be the latest, or not whole.
	Refusals []error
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

// Build makes one inventory of the inputs, which it does not change. trace, which may be nil, is told
// every decision. An inventory that would be wrong is a *RefusedError. Without AllowEmpty, no hosts is a *NoHostsError.
func (m *Mapper) Build(in []Input, trace func(Decision)) (*Result, error) {
	result, err := m.build(in, trace)
	var refused *RefusedError
	if !errors.As(err, &refused) {
		return result, asRuleError(err)
	}
	for i, reason := range refused.Reasons {
		refused.Reasons[i] = asRuleError(reason)
	}
	return nil, refused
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
	m.checkAddresses(d)
	inv, err := route.Hosts(d, m.routing, m.standby(d, claims))
	if err != nil {
		return nil, err
	}
	audit.States(d, claims, m.auditing)
	warnOfUnused(d)
	result := &Result{Inventory: inv, Warnings: d.Warnings, Unaddressed: unaddressed(d)}
	if tell != nil {
		report(d, inv, tell)
		result.Profiles = profiles(d)
	}
	var reasons []error
	for _, input := range in {
		reasons = append(reasons, input.Refusals...)
	}
	if reasons = append(reasons, d.Refusals()...); len(reasons) > 0 {
		return nil, &RefusedError{Reasons: reasons, Result: result}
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
	merge.JoinTwins(d)
	program.NameHosts(d)
	naming.TellApart(d)
	program.Rename(d)
	program.SetHostVars(d)
	program.Apply(d)
	naming.SeparateFromGroups(d)
	describe.Disarm(d)
	d.Sort()
	if err := program.FillMembers(d); err != nil {
		return nil, err
	}
	if err := d.Settle(); err != nil {
		return nil, err
	}
	naming.Check(d)
	return d, nil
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

func (m *Mapper) checkAddresses(d *draft.Draft) {
	i := slices.IndexFunc(d.Hosts(), func(h *draft.Host) bool { return h.LacksAddress && !h.HasAddress() })
	if i < 0 {
		return
	}
	h := d.Hosts()[i]
	d.Refuse("address", trace.Blame("address", hint.Errorf("%s (%s) has no address that is %s", h.Name, h.Origin.Subject(), strings.Join(m.addressKinds, " or ")).
		Hint(`add another kind to "address", such as name, or leave the host out with "filter"`)))
}

// warnOfUnused is silent where the names may be meant for hosts that were not asked for, or do not exist yet.
func warnOfUnused(d *draft.Draft) {
	if len(d.Hosts()) == 0 || d.IsNarrowed() {
		return
	}
	var keys []string
	names := map[string][]string{}
	for _, unused := range d.Unused {
		key := strings.TrimSuffix(unused.Key, "."+unused.Name)
		if names[key] == nil {
			keys = append(keys, key)
		}
		names[key] = append(names[key], unused.Name)
	}
	for _, key := range keys {
		d.Warn("%s: nothing matches %s; correct or remove it, unless an apply is about to create it", key, words.List(names[key], 5))
	}
}
