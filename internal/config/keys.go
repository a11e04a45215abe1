package config

import (
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/compat"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
)

// A Key is a setting. One table gives the config's keys, the flags, the
// variables and the reference in the docs.
type Key struct {
	Name  string
	Value string // a placeholder for help; empty for a switch
	Help  string
	field func(*Config) any
}

// A Topic is a heading of the help and of the reference.
type Topic struct {
	Title string
	Keys  []Key
}

// Topics has every setting but plugin. The first has those that most people need.
var Topics = []Topic{
	{"Common", []Key{
		{"sources", "LIST", "files, directories, globs, URLs or backends to read", func(c *Config) any { return &c.Sources }},
		{"workspace", "NAME", "the workspace to read, or a glob of them", func(c *Config) any { return &c.Options.DefaultWorkspace }},
		{"address", "LIST", "the kinds of address for ansible_host, in order: public, private, ipv6, dns, name, id, forwarded, or a CIDR range",
			func(c *Config) any { return &c.Rules.Address }},
		{"vars", "NAME=VALUE", "variables of the group all", func(c *Config) any { return &c.Rules.Vars }},
		{"ssh_from_state", "LIST", "detect each machine's SSH user, its key file, or both: login, key",
			func(c *Config) any { return &c.Rules.SSHFromState }},
		{"bastion", "NAME", "reach the other hosts through this host, this group's first host, or USER@HOST[:PORT]",
			func(c *Config) any { return &c.Rules.Bastion }},
		{"members", "MAP", "fill each group from globs over host and group names, where !GLOB removes hosts",
			func(c *Config) any { return &c.Rules.Members }},
		{"filter", "EXPRESSION", "keep only hosts that satisfy this", func(c *Config) any { return &c.Rules.Filter }},
	}},
	{"Reading state", []Key{
		{"select", "NAME=VALUE", "read only the states whose wildcard {NAME} has this value",
			func(c *Config) any { return &c.Options.Select }},
		{"backend_config", "KEY=VALUE|FILE", "more backend arguments, as for terraform init",
			func(c *Config) any { return &c.Options.BackendConfig }},
		{"lock", "", "refuse a state that an apply has locked (true)", func(c *Config) any { return negated{&c.Options.IgnoreLocks} }},
		{"lock_timeout", "DURATION", "how long to wait for that lock (0s)", func(c *Config) any { return &c.Options.LockTimeout }},
		{"timeout", "DURATION", "the total time allowed for a backend (30s)", func(c *Config) any { return timeLimit{&c.Options.Timeout} }},
		{"max_size", "SIZE", "the largest state to read, after decompression (1GiB)", func(c *Config) any { return &c.Options.MaxSize }},
		{"via_cli", "", "read directories and backends through Terraform", func(c *Config) any { return &c.Options.ViaCLI }},
		{"binary", "PROGRAM", "the terraform, tofu or terragrunt to run", func(c *Config) any { return &c.Options.Binary }},
		{"install_terraform", "VERSION", "download this Terraform if one is needed, and keep it",
			func(c *Config) any { return &c.Options.InstallTerraform }},
	}},
	{"Choosing hosts", []Key{
		{"hosts_from", "LIST", "the kinds of host to take: declared, resources, outputs, files",
			func(c *Config) any { return &c.Rules.HostsFrom }},
		{"outputs", "NAME", "take hosts only from these outputs", func(c *Config) any { return &c.Rules.Outputs }},
		{"require_tags", "LIST", "keep only machines with all these tags, each TAG or KEY=VALUE",
			func(c *Config) any { return &c.Rules.RequireTags }},
		{"include_stopped", "", "keep machines that the state records as stopped", func(c *Config) any { return &c.Rules.IncludeStopped }},
		{"pools", "MODE", "the machines of autoscaling groups: live to query AWS, state, ignore or warn",
			func(c *Config) any { return &c.Rules.Pools }},
		{"allow_empty", "", "permit an inventory with no hosts, also before the first apply",
			func(c *Config) any { return &c.Rules.AllowEmpty }},
		{"static_hosts", "MAP", "the variables of each host that Terraform does not manage", func(c *Config) any { return &c.Rules.StaticHosts }},
		{"resource_types", "MAP", "define a machine type, or change a built-in one", func(c *Config) any { return &c.Rules.ResourceTypes }},
	}},
	{"Names and groups", []Key{
		{"hostnames", "EXPRESSION", "name hosts by the first of these expressions, or tag:KEY, that is not empty",
			func(c *Config) any { return &c.Rules.Hostnames }},
		{"rename", "MAP", "a new name for each host, or for the machine at a Terraform address",
			func(c *Config) any { return &c.Rules.Rename }},
		{"auto_groups", "LIST", "the groups to derive: resource, tags, type, zone, module, workspace, login, windows, or none (all)",
			func(c *Config) any { return &c.Rules.AutoGroups }},
		{"group_names", "STYLE", "safe, or verbatim to keep tags as they are (safe)", func(c *Config) any { return &c.Rules.GroupNames }},
		{"groups", "MAP", "a group from each condition", func(c *Config) any { return &c.Rules.Groups }},
		{"keyed_groups", "LIST", "a group for each value of an expression", func(c *Config) any { return &c.Rules.KeyedGroups }},
		{"leading_separator", "", "start a keyed group without a prefix with the separator (true)",
			func(c *Config) any { return &c.Rules.LeadingSeparator }},
		{"children", "MAP", "the child groups of each group", func(c *Config) any { return &c.Rules.Children }},
		{"strict", "", "make an expression that fails on a host an error", func(c *Config) any { return &c.Rules.Strict }},
		{"compat", "TOOL", "use the names of aws_ec2, azure_rm, gcp_compute, hcloud, proxmox, sacloud, terraform-inventory, nbering or kubespray",
			func(c *Config) any { return &c.Compat }},
	}},
	{"Variables", []Key{
		{"group_vars", "MAP", "variables for each group", func(c *Config) any { return &c.Rules.GroupVars }},
		{"host_vars", "MAP", "variables for each host", func(c *Config) any { return &c.Rules.HostVars }},
		{"compose", "MAP", "a host variable from each expression", func(c *Config) any { return &c.Rules.Compose }},
		{"state_vars", "MAP", "a variable from each reference to a value of a state", func(c *Config) any { return &c.Rules.StateVars }},
		{"attributes", "LIST", "attributes to add as tf.attributes, or all", func(c *Config) any { return &c.Rules.Attributes }},
		{"output_vars", "LIST", "outputs to add as tf_outputs, or all", func(c *Config) any { return &c.Rules.OutputVars }},
		{"allow_templates", "", "let Ansible evaluate templates in declared variables and outputs",
			func(c *Config) any { return &c.Rules.AllowTemplates }},
		{"json_vars", "", "turn a declared variable that contains a JSON list or object into that value",
			func(c *Config) any { return &c.Rules.JSONVars }},
		{"host_keys", "MODE", "per_address, or per_machine so that a rebuilt machine connects (per_address)",
			func(c *Config) any { return &c.Rules.HostKeys }},
	}},
}

// Keys goes through the keys of all topics.
func Keys(yield func(*Key) bool) {
	for _, topic := range Topics {
		for i := range topic.Keys {
			if !yield(&topic.Keys[i]) {
				return
			}
		}
	}
}

// FindKey returns the key of that name that a config has in every mode, or nil.
func FindKey(name string) *Key {
	for k := range Keys {
		if k.Name == name {
			return k
		}
	}
	return nil
}

// Choices returns the words that a shell can offer as the key's value.
func (k *Key) Choices() []string {
	switch k.Name {
	case "compat":
		return compat.Names()
	case "address":
		return address.KindNames()
	}
	return options.Choices[k.Name]
}

// isFlat reports whether the key holds one value or a plain list.
func (k *Key) isFlat() bool { return k.Value != "MAP" && k.Name != "keyed_groups" }

// Flag returns the key's flag without its dashes, or "" if it has none.
func (k *Key) Flag() string {
	switch {
	case !k.isFlat() || k.Name == "sources":
		return ""
	case k.Name == "vars" || k.Name == "outputs":
		return strings.TrimSuffix(k.Name, "s")
	}
	return strings.ReplaceAll(k.Name, "_", "-")
}

// Variable returns the key's environment variable, or "" if it has none.
func (k *Key) Variable() string {
	if !k.isFlat() {
		return ""
	}
	return variablePrefix + strings.ToUpper(k.Name)
}
