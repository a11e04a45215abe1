package mapper

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/hosts/reference"
	"github.com/tf-inventory/tf-inventory/internal/mapper/audit"
	"github.com/tf-inventory/tf-inventory/internal/mapper/claim"
	"github.com/tf-inventory/tf-inventory/internal/mapper/construct"
	"github.com/tf-inventory/tf-inventory/internal/mapper/describe"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/find"
	"github.com/tf-inventory/tf-inventory/internal/mapper/merge"
	"github.com/tf-inventory/tf-inventory/internal/mapper/route"
	"github.com/tf-inventory/tf-inventory/internal/mapper/style"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/internal/text/hint"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// Settings are the user's rules, and what a compat mode and the machine add to them.
type Settings struct {
	mapping.Rules

	Style          *style.Style // nil for the built-in rules
	RootModuleOnly bool         // leave out the resources of child modules
	OptInTags      []string     // replace those that some types need by default, unless nil
	// Surroundings let the jump through a bastion use the user, port and key that Ansible finds outside the inventory.
	Surroundings inventory.Surroundings
	Locate       Locator // may be nil
}

// A Locator returns the absolute path of a file that a state names, and whether it is there.
type Locator func(s *stack.Stack, path string) (absolute string, exists bool)

// Compile checks the rules and compiles their expressions. Its errors are of type *mapping.RuleError.
func Compile(rules Settings) (*Mapper, error) {
	m := &Mapper{
		stateVars:      &reference.Set{},
		addressKinds:   slices.Clone(rules.Address),
		allowEmpty:     rules.AllowEmpty,
		staticHosts:    len(rules.StaticHosts),
		rootModuleOnly: rules.RootModuleOnly,
		locate:         rules.Locate,
	}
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
		return nil, err
	}
	for _, v := range m.describing.StateVars {
		m.stateVars.Add(v.Reference)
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

func (r *Settings) finding() (find.Options, error) {
	hostsFrom, err := choose("hosts_from", r.HostsFrom)
	if err != nil {
		return find.Options{}, err
	}
	if len(r.Outputs) > 0 && len(hostsFrom) > 0 && !slices.Contains(hostsFrom, "outputs") {
		return find.Options{}, &mapping.RuleError{Key: "outputs", Err: errors.New(`it names outputs, but "hosts_from" does not include outputs`)}
	}
	if _, err := choose("pools", []string{r.Pools}); err != nil {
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
	wanted, err := choose("ssh_from_state", r.SSHFromState)
	if err != nil {
		return o, err
	}
	o.Catalog.RequireTags(r.OptInTags)
	o.Catalog.Want(catalog.SignIn{Logins: slices.Contains(wanted, "login"), Keys: slices.Contains(wanted, "key")})
	for name, t := range r.ResourceTypes {
		o.Catalog.Set(name, amended(o.Catalog.Machine(name), t))
	}
	if r.Style != nil {
		o.AllContainers = true
		o.Adopts = r.Style.Adopts
		if r.Style.Plugin != nil {
			o.SkippedPools = r.Style.Plugin.SkippedPools
		}
	}
	return o, nil
}

func (r *Settings) describing() (describe.Options, error) {
	o := describe.Options{
		Attributes:     claim.Select(r.Attributes),
		OutputVars:     claim.Select(r.OutputVars),
		AllowTemplates: r.AllowTemplates,
		Style:          r.Style,
	}
	if _, err := choose("group_names", []string{r.GroupNames}); err != nil {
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
		return o, &mapping.RuleError{Key: "address", Err: err}
	}
	o.Port = r.Vars.Text("ansible_port")
	o.StateVars, err = r.stateVars()
	return o, err
}

func (r *Settings) stateVars() ([]describe.StateVar, error) {
	var vars []describe.StateVar
	for _, name := range slices.Sorted(maps.Keys(r.StateVars)) {
		ref, err := reference.Parse(r.StateVars[name])
		if err != nil {
			return nil, &mapping.RuleError{Key: "state_vars." + name, Err: err}
		}
		_, isInVars := r.Vars.Get(name)
		if isInVars {
			return nil, &mapping.RuleError{Key: "state_vars." + name, Err: hint.Errorf(`"vars" sets it too`).Hint("remove one of them")}
		}
		vars = append(vars, describe.StateVar{Name: name, Reference: ref})
	}
	return vars, nil
}

func (r *Settings) keepsGroupNames() bool { return strings.EqualFold(r.GroupNames, "verbatim") }

func (r *Settings) autoGroups() (map[string]bool, error) {
	kinds, err := choose("auto_groups", r.AutoGroups)
	if r.AutoGroups == nil || slices.Contains(kinds, "all") {
		kinds = describe.GroupKinds
	}
	chosen := map[string]bool{}
	for _, kind := range kinds {
		chosen[kind] = true
	}
	return chosen, err
}

func (r *Settings) routing() (route.Options, error) {
	if _, err := choose("host_keys", []string{r.HostKeys}); err != nil {
		return route.Options{}, err
	}
	return route.Options{Bastion: r.Bastion, KeysPerMachine: strings.EqualFold(r.HostKeys, "per_machine"), Surroundings: r.Surroundings}, nil
}

func (r *Settings) program() (*construct.Program, error) {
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
	if r.Style != nil && r.Style.Plugin != nil {
		rules.Plugin = r.Style.Plugin
	}
	for _, k := range r.KeyedGroups {
		k.DefaultValue = clonePointer(k.DefaultValue)
		k.TrailingSeparator = clonePointer(k.TrailingSeparator)
		rules.KeyedGroups = append(rules.KeyedGroups, k)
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
	if rules.StaticHosts, err = plainVarsByName("static_hosts", r.StaticHosts); err != nil {
		return nil, err
	}
	return construct.Compile(rules)
}

// Choices returns the words that a key takes, or nil if it takes others too.
func Choices(key string) []string {
	switch key {
	case "hosts_from":
		return []string{"declared", "resources", "outputs", "files"}
	case "pools":
		return find.PoolModes
	case "ssh_from_state":
		return []string{"login", "key"}
	case "group_names":
		return []string{"safe", "verbatim"}
	case "auto_groups":
		return append([]string{"all", "none"}, describe.GroupKinds...)
	case "host_keys":
		return []string{"per_address", "per_machine"}
	}
	return nil
}

// choose returns what was given in lower case, if each is one of the key's choices.
func choose(key string, given []string) ([]string, error) {
	choices := Choices(key)
	var chosen []string
	for _, item := range given {
		if item == "" {
			continue
		}
		if !slices.Contains(choices, strings.ToLower(item)) {
			return nil, &mapping.RuleError{Key: key, Err: fmt.Errorf("%q is not one of %s", item, words.List(choices, len(choices)))}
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
