// Package mapping turns Terraform states into an Ansible inventory.
//
// [Compile] checks a set of [Rules]. The resulting [Mapper] tells tfstate.Read
// which attributes to keep, and then builds the inventory:
//
//	m, err := mapping.Compile(mapping.Rules{})
//	state, err := tfstate.Read(file, m.Keep)
//	result, err := m.Build([]mapping.Input{{State: state}}, nil)
//
// The package does no I/O and knows no provider by name.
package mapping

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/hosts/address"
	"github.com/tf-inventory/tf-inventory/internal/hosts/catalog"
	"github.com/tf-inventory/tf-inventory/internal/hosts/declared"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
)

// A Mapper applies one set of rules. Keep may be called concurrently; Build may not.
type Mapper struct {
	rules      Rules
	catalog    *catalog.Catalog
	preference address.Preference
	auto       map[string]bool
	verbatim   bool
	perMachine bool
	named      map[string]bool // the attributes that rules and expressions name

	hostnames, compose, conditions []*rule
	filter                         *rule
	keyed                          []keyedRule
}

var autoGroupKinds = []string{"resource", "tags", "type", "zone", "module", "workspace", "login", "windows"}

// Compile checks rules and compiles their expressions. Its errors are of type *RuleError.
func Compile(rules Rules) (*Mapper, error) {
	m := &Mapper{rules: rules, catalog: catalog.New(), preference: address.Default, auto: map[string]bool{}, named: map[string]bool{}}
	if err := m.checkChoices(); err != nil {
		return nil, err
	}
	if len(rules.Address) > 0 {
		var err error
		if m.preference, err = address.ParsePreference(rules.Address); err != nil {
			return nil, &RuleError{"address", err}
		}
	}
	for _, name := range sortedKeys(rules.Members) {
		for _, glob := range rules.Members[name] {
			if _, err := path.Match(glob, ""); err != nil {
				return nil, &RuleError{"members." + name, fmt.Errorf("%q is not a valid glob", glob)}
			}
		}
	}
	for name, t := range rules.ResourceTypes {
		m.catalog.Set(name, t.over(m.catalog.Machine(name)))
	}
	for _, name := range rules.Attributes {
		first, _, _ := strings.Cut(name, ".")
		m.named[first] = true
	}
	if err := m.compileExpressions(); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Mapper) checkChoices() (err error) {
	choose := func(key string, given []string, choices ...string) []string {
		var chosen []string
		for _, item := range given {
			if item == "" {
				continue
			}
			if !slices.Contains(choices, strings.ToLower(item)) && err == nil {
				err = &RuleError{key, fmt.Errorf("%q is not one of %s", item, words.List(choices, len(choices)))}
			}
			chosen = append(chosen, strings.ToLower(item))
		}
		return chosen
	}
	r := &m.rules
	r.HostsFrom = choose("hosts_from", r.HostsFrom, "declared", "resources", "outputs")
	m.verbatim = slices.Contains(choose("group_names", []string{r.GroupNames}, "safe", "verbatim"), "verbatim")
	m.perMachine = slices.Contains(choose("host_keys", []string{r.HostKeys}, "per_address", "per_machine"), "per_machine")
	kinds := choose("auto_groups", r.AutoGroups, append([]string{"all", "none"}, autoGroupKinds...)...)
	if r.AutoGroups == nil || slices.Contains(kinds, "all") {
		kinds = autoGroupKinds
	}
	for _, kind := range kinds {
		m.auto[kind] = true
	}
	if err == nil && len(r.Outputs) > 0 && len(r.HostsFrom) > 0 && !slices.Contains(r.HostsFrom, "outputs") {
		err = &RuleError{"outputs", errors.New("it names outputs, and hosts_from leaves outputs out")}
	}
	return err
}

// over returns base, which may be nil, with t's changes.
func (t *ResourceType) over(base *catalog.Machine) *catalog.Machine {
	if t == nil {
		return nil
	}
	var m catalog.Machine
	if base != nil {
		m = *base
	}
	if t.IP != nil {
		m.Static, m.Reported, m.Spare = nil, nil, nil
	}
	if t.PublicIP != nil || t.PrivateIP != nil {
		m.Static, m.Spare = nil, slices.Concat(m.Static, m.Spare) // the user's path comes first
	}
	for field, paths := range map[*catalog.Paths][]string{
		&m.Name: t.Name, &m.ID: t.ID, &m.Zone: t.Zone, &m.Login: t.Login, &m.Tags: t.Tags,
		&m.Public: t.PublicIP, &m.Private: t.PrivateIP, &m.IP: t.IP, &m.DNS: t.DNS,
	} {
		if paths != nil {
			*field = paths
		}
	}
	for field, match := range map[*catalog.Match]catalog.Match{&m.Stopped: t.Stopped, &m.Template: t.Template, &m.Windows: t.Windows} {
		if match != nil {
			*field = match
		}
	}
	m.IP, m.Secret = slices.Concat(t.IPv6, m.IP), slices.Concat(m.Secret, t.Secret)
	return &m
}

// Keep reports whether Build needs an attribute. Pass it to tfstate.Read.
func (m *Mapper) Keep(resourceType, attribute string) bool {
	if m.rules.Style != nil || declared.Reads(resourceType) || m.catalog.Suspects(resourceType) {
		return true
	}
	if m.catalog.Machine(resourceType) != nil && (m.named[attribute] || isAll(m.rules.Attributes)) {
		return true
	}
	return m.catalog.Keep(resourceType, attribute)
}

// OutputsOnly reports whether Build needs nothing but the states' outputs.
func (m *Mapper) OutputsOnly() bool { return slices.Equal(m.rules.HostsFrom, []string{"outputs"}) }

func isAll(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, "all") })
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
