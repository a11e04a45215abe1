package mapping

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/hosts/address"
	"github.com/tf-inventory/tf-inventory/internal/hosts/catalog"
	"github.com/tf-inventory/tf-inventory/internal/hosts/reference"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/mapping/internal/audit"
	"github.com/tf-inventory/tf-inventory/mapping/internal/claim"
	"github.com/tf-inventory/tf-inventory/mapping/internal/construct"
	"github.com/tf-inventory/tf-inventory/mapping/internal/describe"
	"github.com/tf-inventory/tf-inventory/mapping/internal/draft"
	"github.com/tf-inventory/tf-inventory/mapping/internal/find"
	"github.com/tf-inventory/tf-inventory/mapping/internal/merge"
	"github.com/tf-inventory/tf-inventory/mapping/internal/route"
)

// Compile checks rules and compiles their expressions. Its errors are of type *RuleError.
func Compile(rules Rules) (*Mapper, error) {
	m := &Mapper{addressKinds: slices.Clone(rules.Address), allowEmpty: rules.AllowEmpty}
	var err error
	if m.finding, err = rules.finding(); err != nil {
		return nil, err
	}
	if m.describing, err = rules.describing(); err != nil {
		return nil, err
	}
	if m.routing, err = rules.routing(); err != nil {
		return nil, err
	}
	if m.program, err = rules.program(); err != nil {
		return nil, asRuleError(err)
	}
	m.describing.Catalog = m.finding.Catalog
	m.auditing = audit.Options{
		Catalog:       m.finding.Catalog,
		Outputs:       m.finding.Outputs,
		HostsFrom:     m.finding.HostsFrom,
		OnlyDescribed: m.finding.OnlyDescribed(),
	}
	m.merging = merge.Options{Preference: m.describing.Preference, OnlyDescribed: m.finding.OnlyDescribed()}
	if m.merging.Preference == nil {
		m.merging.Preference = address.Default
	}
	return m, nil
}

func (r *Rules) finding() (find.Options, error) {
	hostsFrom, err := choose("hosts_from", r.HostsFrom, "declared", "resources", "outputs", "files")
	if err != nil {
		return find.Options{}, err
	}
	if len(r.Outputs) > 0 && len(hostsFrom) > 0 && !slices.Contains(hostsFrom, "outputs") {
		return find.Options{}, &RuleError{"outputs", errors.New("it names outputs, and hosts_from leaves outputs out")}
	}
	if _, err := choose("pools", []string{r.Pools}, find.PoolModes...); err != nil {
		return find.Options{}, err
	}
	o := find.Options{
		Pools:          strings.ToLower(r.Pools),
		Catalog:        catalog.New(),
		HostsFrom:      hostsFrom,
		Outputs:        slices.Clone(r.Outputs),
		RequireTags:    slices.Clone(r.RequireTags),
		IncludeStopped: r.IncludeStopped,
		AllowTemplates: r.AllowTemplates,
		JSONVars:       r.JSONVars,
	}
	wanted, err := choose("ssh_from_state", r.SSHFromState, "login", "key")
	if err != nil {
		return o, err
	}
	o.Catalog.Want(catalog.SignIn{Logins: slices.Contains(wanted, "login"), Keys: slices.Contains(wanted, "key")})
	for name, t := range r.ResourceTypes {
		o.Catalog.Set(name, t.over(o.Catalog.Machine(name)))
	}
	if r.Style != nil {
		o.AllContainers = true
		o.Adopts = r.Style.Adopts
	}
	return o, nil
}

func (r *Rules) describing() (describe.Options, error) {
	o := describe.Options{
		Attributes:     claim.Select(r.Attributes),
		OutputVars:     claim.Select(r.OutputVars),
		AllowTemplates: r.AllowTemplates,
	}
	if _, err := choose("group_names", []string{r.GroupNames}, "safe", "verbatim"); err != nil {
		return o, err
	}
	if r.keepsGroupNames() {
		o.TagSpelling = draft.Verbatim
	}
	var err error
	if o.AutoGroups, err = r.autoGroups(); err != nil {
		return o, err
	}
	o.WantsLogins = slices.ContainsFunc(r.SSHFromState, func(what string) bool { return strings.EqualFold(what, "login") })
	if o.Preference, err = address.ParsePreference(r.Address); err != nil {
		return o, &RuleError{"address", err}
	}
	if o.StateVars, err = r.stateVars(); err != nil {
		return o, err
	}
	if r.Style == nil {
		return o, nil
	}
	if r.Style.Describe == nil {
		return o, &RuleError{"compat", errors.New("a Style needs Describe")}
	}
	o.Style = r.Style.forStage()
	return o, nil
}

func (r *Rules) stateVars() ([]describe.StateVar, error) {
	var vars []describe.StateVar
	for _, name := range slices.Sorted(maps.Keys(r.StateVars)) {
		ref, err := reference.Parse(r.StateVars[name])
		if err != nil {
			return nil, &RuleError{"state_vars." + name, err}
		}
		_, isInVars := r.Vars.Get(name)
		if isInVars {
			return nil, &RuleError{"state_vars." + name, errors.New("vars sets it too; remove one of them")}
		}
		vars = append(vars, describe.StateVar{Name: name, Reference: ref})
	}
	return vars, nil
}

func (r *Rules) keepsGroupNames() bool { return strings.EqualFold(r.GroupNames, "verbatim") }

func (r *Rules) autoGroups() (map[string]bool, error) {
	kinds, err := choose("auto_groups", r.AutoGroups, append([]string{"all", "none"}, describe.GroupKinds...)...)
	if r.AutoGroups == nil || slices.Contains(kinds, "all") {
		kinds = describe.GroupKinds
	}
	chosen := map[string]bool{}
	for _, kind := range kinds {
		chosen[kind] = true
	}
	return chosen, err
}

func (r *Rules) routing() (route.Options, error) {
	if _, err := choose("host_keys", []string{r.HostKeys}, "per_address", "per_machine"); err != nil {
		return route.Options{}, err
	}
	surroundings, err := plainSurroundings(r.Surroundings)
	return route.Options{Bastion: r.Bastion, KeysPerMachine: strings.EqualFold(r.HostKeys, "per_machine"), Surroundings: surroundings}, err
}

func (r *Rules) program() (*construct.Program, error) {
	rules := construct.Rules{
		Children:           cloneLists(r.Children),
		Members:            cloneLists(r.Members),
		Rename:             maps.Clone(r.Rename),
		Hostnames:          r.Hostnames,
		Compose:            r.Compose,
		Filter:             r.Filter,
		Groups:             maps.Clone(r.Groups),
		NoLeadingSeparator: r.LeadingSeparator != nil && !*r.LeadingSeparator,
		VerbatimGroups:     r.keepsGroupNames(),
		Strict:             r.Strict,
	}
	if r.Style != nil && r.Style.Reads != nil {
		rules.Vocabulary = &construct.Vocabulary{Records: slices.Clone(r.Style.Records), Optional: slices.Clone(r.Style.Optional)}
	}
	for _, k := range r.KeyedGroups {
		k.DefaultValue = clonePointer(k.DefaultValue)
		k.TrailingSeparator = clonePointer(k.TrailingSeparator)
		rules.KeyedGroups = append(rules.KeyedGroups, construct.KeyedGroup(k))
	}
	var err error
	if rules.Vars, err = plainVars("vars", r.Vars); err != nil {
		return nil, err
	}
	if rules.GroupVars, err = plainVarsByName("group_vars", r.GroupVars); err != nil {
		return nil, err
	}
	if rules.HostVars, err = plainVarsByName("host_vars", r.HostVars); err != nil {
		return nil, err
	}
	return construct.Compile(rules)
}

// choose returns what was given in lower case, if each is one of the choices.
func choose(key string, given []string, choices ...string) ([]string, error) {
	var chosen []string
	for _, item := range given {
		if item == "" {
			continue
		}
		if !slices.Contains(choices, strings.ToLower(item)) {
			return nil, &RuleError{key, fmt.Errorf("%q is not one of %s", item, words.List(choices, len(choices)))}
		}
		chosen = append(chosen, strings.ToLower(item))
	}
	return chosen, nil
}

func cloneLists(lists map[string][]string) map[string][]string {
	cloned := make(map[string][]string, len(lists))
	for key, list := range lists {
		cloned[key] = slices.Clone(list)
	}
	return cloned
}

func clonePointer[T any](p *T) *T {
	if p == nil {
		return nil
	}
	cloned := *p
	return &cloned
}
