// Package cloudplugin replaces the clouds' own inventory plugins. Each is a
// table from a state's attributes to that plugin's variables, with its filters and host names.
//
// A Plugin checks the keys of that plugin's file, and gives a describe.CloudPlugin. Each cloud implements
// the interface cloud, and reads a machine through a view that notes any secret on the way. A state has less than a
// cloud's API, so a filter or a rule that needs more is an error, and never a silently different result.
package cloudplugin

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/describe"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// A Plugin is one that has a mode of its name.
type Plugin struct {
	Name        string
	collections string // that it has been in
	keys        string // its own
	unused      string // those that say how to reach the cloud
	newCloud    func(*options, *mapping.Rules) cloud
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

// A cloud is a plugin with its options.
type cloud interface {
	// outline says what holds for all machines.
	outline() describe.CloudPlugin
	// variables returns the plugin's variables, under their plain names.
	variables(m *machine) inventory.Map
	// choose returns the host's name and groups, or a describe.FilteredError error.
	choose(m *machine, vars inventory.Map) (name string, groups []string, err error)
	// spell returns the variables as the host has them, and those that only rules see.
	spell(vars inventory.Map) (own, forRules inventory.Map)
}

// A File is what a config says in the plugin's own terms.
type File struct {
	Options inventory.Map // the values of its Keys
	// IsPluginsOwn is set if the file is that plugin's, so that keys which the plugin ignores must be ignored.
	IsPluginsOwn bool
}

// Apply adjusts the rules to the plugin, and returns its mode. env has the environment variables.
func (p *Plugin) Apply(rules *mapping.Rules, file File, env map[string]string) (*describe.CloudPlugin, error) {
	o := &options{given: slices.Clone(file.Options), env: env}
	if rules.Hostnames != nil && slices.Contains(p.Keys(), "hostnames") { // from a flag
		o.given.Set("hostnames", jsonvar.List(rules.Hostnames...))
		rules.Hostnames = nil
	}
	if file.IsPluginsOwn {
		p.dropIgnored(rules, o)
	}
	keepsDashes := o.flag("use_contrib_script_compatible_sanitization", false)
	chosen := p.newCloud(o, rules)
	if o.err != nil {
		return nil, o.err
	}
	if rules.HostsFrom == nil {
		rules.HostsFrom = []string{"resources"}
	}
	rules.IncludeStopped = true
	plugin := newCloudPlugin(chosen, len(rules.Address) > 0)
	if keepsDashes {
		plugin.CleanGroup = withDashes
	}
	return plugin, nil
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

func newCloudPlugin(chosen cloud, addressIsChosen bool) *describe.CloudPlugin {
	states := &indexes{}
	plugin := chosen.outline()
	plugin.Present = func(m describe.Machine) (describe.Listing, error) {
		listing, err := present(chosen, newMachine(m, states))
		if addressIsChosen {
			listing.Vars = withAddress(listing.Vars, m.Address)
		}
		return listing, err
	}
	return &plugin
}

// present lets filters and names see the secrets, and leaves them out of the variables.
func present(chosen cloud, m *machine) (describe.Listing, error) {
	vars := chosen.variables(m)
	name, groups, err := chosen.choose(m, vars)
	if err != nil {
		return describe.Listing{}, err
	}
	if m.hasShownSecret {
		m.hidesSecrets = true
		vars = chosen.variables(m)
	}
	own, forRules := chosen.spell(vars)
	return describe.Listing{Name: name, Groups: groups, Vars: own, RuleVars: forRules}, nil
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
