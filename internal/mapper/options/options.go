// Package options holds what every step of the mapper is told: the user's rules, checked once.
package options

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/reference"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// Options are the user's rules, and what a compat mode and the machine add to them.
type Options struct {
	mapping.Rules
	Mode           Mode
	RootModuleOnly bool     // leave out the resources of child modules
	OptInTags      []string // replace those that some types need by default, unless nil

	// AnsibleSettings let the jump through a bastion use the user, port and key that Ansible finds outside the inventory.
	AnsibleSettings inventory.Surroundings
	// Locate, which may be nil, returns the absolute path of a file that a state names, and whether it is there.
	Locate func(s *stack.Stack, path string) (absolute string, exists bool)
	// IsStrict, which may be nil, reports whether the user demands that ssh knows a host's key already.
	IsStrict func(connection.Connection) bool

	// Check makes these of the rules.
	Catalog          *catalog.Catalog
	Preference       address.Preference // nil unless the user gave one
	Port             string             // the ansible_port that the config sets for all hosts
	WantedAttributes draft.Selection
	WantedOutputs    draft.Selection
	References       []StateVar
}

// A StateVar is a variable whose value is in a state.
type StateVar struct {
	Name      string
	Reference *reference.Reference
}

// GroupKinds are the kinds of derived group that auto_groups chooses from.
var GroupKinds = []string{"resource", "tags", "type", "zone", "module", "workspace", "login", "windows"}

// Choices has the words of each key that takes no others.
var Choices = map[string][]string{
	"hosts_from":     {"declared", "resources", "outputs", "files"},
	"pools":          {"warn", "ignore", "state", "live"},
	"ssh_from_state": {"login", "key"},
	"group_names":    {"safe", "verbatim"},
	"auto_groups":    append([]string{"all", "none"}, GroupKinds...),
	"host_keys":      {"per_address", "per_machine"},
}

// Check returns the options as the steps read them: with choices in lower case, variables in the
// types of an inventory.Map, and every kind that auto_groups means. Its errors are of type *mapping.RuleError.
func Check(o Options) (*Options, error) {
	for _, step := range []func() error{o.checkChoices, o.parseAddress, o.parseStateVars, o.makeVarsPlain} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if len(o.Outputs) > 0 && len(o.HostsFrom) > 0 && !slices.Contains(o.HostsFrom, "outputs") {
		return nil, Blame("outputs", errors.New(`it names outputs, but "hosts_from" does not include outputs`))
	}
	o.Port = o.Vars.Text("ansible_port")
	o.WantedAttributes = draft.Select(o.Attributes)
	o.WantedOutputs = draft.Select(o.OutputVars)

	o.Catalog = catalog.New()
	o.Catalog.RequireTags(o.OptInTags)
	o.Catalog.Want(catalog.SignIn{Logins: slices.Contains(o.SSHFromState, "login"), Keys: slices.Contains(o.SSHFromState, "key")})
	for name, t := range o.ResourceTypes {
		o.Catalog.Set(name, amended(o.Catalog.Machine(name), t))
	}
	return &o, nil
}

func (o *Options) checkChoices() (err error) {
	choose := func(key, word string) string {
		if err == nil && word != "" && !slices.Contains(Choices[key], strings.ToLower(word)) {
			err = Blame(key, fmt.Errorf("%q is not one of %s", word, strings.Join(Choices[key], ", ")))
		}
		return strings.ToLower(word)
	}
	chooseEach := func(key string, words []string) []string {
		return lists.Without(lists.Map(words, func(word string) string { return choose(key, word) }), []string{""})
	}
	if o.AutoGroups == nil {
		o.AutoGroups = GroupKinds
	}
	o.HostsFrom = chooseEach("hosts_from", o.HostsFrom)
	o.Pools = choose("pools", o.Pools)
	o.SSHFromState = chooseEach("ssh_from_state", o.SSHFromState)
	o.GroupNames = choose("group_names", o.GroupNames)
	o.AutoGroups = chooseEach("auto_groups", o.AutoGroups)
	o.HostKeys = choose("host_keys", o.HostKeys)
	if slices.Contains(o.AutoGroups, "all") {
		o.AutoGroups = GroupKinds
	}
	return err
}

func (o *Options) parseAddress() (err error) {
	if o.Preference, err = address.ParsePreference(o.Address); err != nil {
		return Blame("address", err)
	}
	return nil
}

func (o *Options) parseStateVars() error {
	for _, name := range slices.Sorted(maps.Keys(o.StateVars)) {
		ref, err := reference.Parse(o.StateVars[name])
		if err != nil {
			return Blame("state_vars."+name, err)
		}
		if _, isInVars := o.Vars.Get(name); isInVars {
			return Blame("state_vars."+name, hint.Errorf(`"vars" sets it too`).Hint("remove one of them"))
		}
		o.References = append(o.References, StateVar{name, ref})
	}
	return nil
}

// OnlyDescribed reports whether a machine is a host only if one of the named outputs speaks of it.
func (o *Options) OnlyDescribed() bool {
	return len(o.Outputs) > 0 && !slices.Contains(o.HostsFrom, "resources")
}

// RuleGroup returns the name of the group that a rule of "groups" or "keyed_groups" makes.
func (o *Options) RuleGroup(name string) string {
	if o.GroupNames == "verbatim" {
		return name
	}
	return o.Mode.GroupName(name)
}

// ConfigGroup returns the group that a name in the config means. If it is a key of "groups" too, that is the group which the rule makes.
func (o *Options) ConfigGroup(name string) string {
	if _, isRule := o.Groups[name]; isRule {
		return o.RuleGroup(name)
	}
	return name
}

// Blame returns err as an error in the rule at key.
func Blame(key string, err error) error { return &mapping.RuleError{Key: key, Err: err} }
