// Package cloudplugin stands in for the clouds' own inventory plugins. Each is a
// table from a state's attributes to that plugin's variables, with its filters and host names.
package cloudplugin

import (
	"errors"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/config/settings"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/style"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// A Plugin is one that has a mode of its name.
type Plugin struct {
	Name        string
	collections string // that it has been in
	keys        string // its own
	unused      string // those that say how to reach the cloud
	newMode     func(*options, *mapping.Rules) mode
}

var plugins = []*Plugin{&awsPlugin, &azurePlugin, &googlePlugin, &hetznerPlugin, &proxmoxPlugin}

// Names returns the plugins' short names.
func Names() []string {
	return lists.Map(plugins, func(p *Plugin) string { return p.Name })
}

// Find returns the plugin of a short or full name, or nil.
func Find(name string) *Plugin {
	for _, p := range plugins {
		collection, isIt := strings.CutSuffix("."+strings.ToLower(name), "."+p.Name)
		if isIt && (collection == "" || slices.Contains(strings.Fields(p.collections), collection[1:])) {
			return p
		}
	}
	return nil
}

// Keys returns the keys that the plugin has and we have not, or that mean something else there.
func (p *Plugin) Keys() []string { return strings.Fields(p.keys) }

// UnusedKeys returns the keys that are accepted and never read: credentials, endpoints and the cache.
func (p *Plugin) UnusedKeys() []string {
	return strings.Fields(p.unused + " use_extra_vars cache cache_plugin cache_timeout cache_connection cache_prefix")
}

// A mode is a plugin with its options.
type mode interface {
	// outline says what holds for all machines.
	outline() outline
	// variables returns the plugin's variables, under their plain names.
	variables(m *machine) inventory.Map
	// choose returns the host's name and groups, or a leftOut error.
	choose(m *machine, vars inventory.Map) (name string, groups []string, err error)
	// spell returns the variables as the host has them, and those that only rules see.
	spell(vars inventory.Map) (own, forRules inventory.Map)
}

type outline struct {
	machines map[string]bool   // the types that it lists
	reads    map[string]string // the attributes that it needs, by type
	groups   []string          // that exist even if they are empty
	records  []string          // the variables whose keys are the plugin's, not the user's
	optional []string          // globs over the variables and RECORD.KEY that a machine may lack, so that their absence is an answer

	skippedPools []string
}

// leftOut holds the key whose filter a machine fails.
type leftOut string

func (l leftOut) Error() string { return "it does not satisfy " + string(l) }

// Apply adjusts the settings to the plugin, with the values of its Keys.
func (p *Plugin) Apply(s *settings.Settings) error {
	rules := &s.Rules
	o := &options{given: slices.Clone(s.PluginOptions)}
	if rules.Hostnames != nil && slices.Contains(p.Keys(), "hostnames") { // from a flag
		o.given.Set("hostnames", jsonvar.List(rules.Hostnames...))
		rules.Hostnames = nil
	}
	if s.IsPluginsOwn {
		p.dropIgnored(rules, o)
	}
	keepsDashes := o.flag("use_contrib_script_compatible_sanitization", false)
	chosen := p.newMode(o, rules)
	if o.err != nil {
		return o.err
	}
	if rules.HostsFrom == nil {
		rules.HostsFrom = []string{"resources"}
	}
	rules.IncludeStopped = true
	s.Style = newStyle(chosen, len(rules.Address) > 0)
	if keepsDashes {
		s.Style.Plugin.CleanGroup = withDashes
	}
	return nil
}

// Ignores reports whether the plugin accepts a key of constructed and does nothing with it. has tells the file's other keys.
func (p *Plugin) Ignores(key string, has func(key string) bool) bool {
	return p == &azurePlugin && (key == "groups" || (key == "compose" && has("hostvar_expressions")))
}

func (p *Plugin) dropIgnored(rules *mapping.Rules, o *options) {
	if p.Ignores("groups", o.has) {
		rules.Groups = nil
	}
	if p.Ignores("compose", o.has) {
		rules.Compose = nil
	}
}

// withDashes spells a group's name as the plugins' predecessors did.
func withDashes(name string) string {
	return strings.Join(lists.Map(strings.Split(name, "-"), asWord), "-")
}

func newStyle(chosen mode, addressIsChosen bool) *style.Style {
	whole := chosen.outline()
	states := &indexes{}
	describe := func(shown style.Machine) (style.Look, bool) {
		if !whole.machines[shown.Resource.Type] {
			return style.Look{}, false
		}
		look, err := present(chosen, newMachine(shown, states))
		var filter leftOut
		if errors.As(err, &filter) {
			return style.Look{Filtered: err.Error()}, false
		}
		if addressIsChosen {
			look.Vars = withAddress(look.Vars, shown.Address)
		}
		look.Err = err
		return look, true
	}
	reads := func(resourceType, attribute string) bool {
		return slices.Contains(strings.Fields(whole.reads[resourceType]), attribute)
	}
	plugin := &style.Plugin{Reads: reads, Records: whole.records, Optional: whole.optional, SkippedPools: whole.skippedPools}
	return &style.Style{Describe: describe, Groups: whole.groups, Plugin: plugin}
}

// present lets filters and names see the secrets, and leaves them out of the variables.
func present(chosen mode, m *machine) (style.Look, error) {
	vars := chosen.variables(m)
	name, groups, err := chosen.choose(m, vars)
	if err != nil {
		return style.Look{}, err
	}
	if m.hasShownSecret {
		m.hidesSecrets = true
		vars = chosen.variables(m)
	}
	own, forRules := chosen.spell(vars)
	return style.Look{Name: name, Groups: groups, Vars: own, RuleVars: forRules}, nil
}

func withAddress(vars inventory.Map, address string) inventory.Map {
	vars = slices.DeleteFunc(slices.Clone(vars), func(f inventory.Field) bool { return f.Key == "ansible_host" })
	if address != "" {
		vars.Set("ansible_host", address)
	}
	return vars
}

// An affix goes round the names of variables.
type affix struct{ prefix, suffix string }

func (a affix) name(plain string) string {
	if plain == "ansible_host" {
		return plain
	}
	return a.prefix + plain + a.suffix
}

func (a affix) names(plain string) []string {
	return lists.Map(strings.Fields(plain), a.name)
}

func (a affix) vars(plain inventory.Map) inventory.Map {
	if a == (affix{}) {
		return plain
	}
	renamed := make(inventory.Map, len(plain))
	for i, f := range plain {
		renamed[i] = inventory.Field{Key: a.name(f.Key), Value: f.Value}
	}
	return renamed
}

func setOf(words string) map[string]bool { return lists.Set(strings.Fields(words)) }

// allows reports whether a list is empty or holds the value.
func allows(list []string, value string) bool { return len(list) == 0 || slices.Contains(list, value) }
