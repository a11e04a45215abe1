package config

import (
	"slices"
	"strings"
)

// A Key is a setting. One table gives the config's keys, the flags, the
// variables and the reference in the docs.
type Key struct {
	Name  string
	Value string // a placeholder for help; empty for a switch
	Help  string
	field func(*Config) any
}

// Keys lists every setting but plugin.
var Keys = []Key{
	{"sources", "LIST", "files, directories, globs, URLs or backends to read", func(c *Config) any { return &c.Sources }},
	{"workspace", "NAME", "the workspace to read, or a glob of them", func(c *Config) any { return &c.Options.DefaultWorkspace }},
	{"select", "NAME=VALUE", "read only the states whose wildcard {NAME} has this value", func(c *Config) any { return &c.Options.Select }},
	{"backend_config", "KEY=VALUE|FILE", "more backend arguments, as for terraform init", func(c *Config) any { return &c.Options.BackendConfig }},
	{"timeout", "DURATION", "the time that a backend gets in all (30s)", func(c *Config) any { return &c.Options.Timeout }},
	{"lock", "", "refuse a state that an apply holds locked (true)", func(c *Config) any { return &c.Options.Lock }},
	{"lock_timeout", "DURATION", "how long to wait for that lock (0s)", func(c *Config) any { return &c.Options.LockTimeout }},
	{"max_size", "SIZE", "the largest state to read, after decompression (1GiB)", func(c *Config) any { return &c.Options.MaxSize }},
	{"via_cli", "", "read directories and backends through Terraform", func(c *Config) any { return &c.Options.ViaCLI }},
	{"binary", "PROGRAM", "the terraform, tofu or terragrunt to run", func(c *Config) any { return &c.Options.Binary }},
	{"install_terraform", "VERSION", "download this Terraform if one is needed, and keep it", func(c *Config) any { return &c.Options.InstallTerraform }},

	{"hosts_from", "LIST", "the kinds of host to take: declared, resources, outputs, files", func(c *Config) any { return &c.Rules.HostsFrom }},
	{"outputs", "NAME", "take hosts from these outputs alone", func(c *Config) any { return &c.Rules.Outputs }},
	{"require_tags", "LIST", "keep only machines with all these tags, each TAG or KEY=VALUE", func(c *Config) any { return &c.Rules.RequireTags }},
	{"include_stopped", "", "keep machines that the state records as stopped", func(c *Config) any { return &c.Rules.IncludeStopped }},
	{"pools", "MODE", "the machines of autoscaling groups: live to query AWS, state, ignore or warn", func(c *Config) any { return &c.Rules.Pools }},
	{"allow_empty", "", "permit an inventory with no hosts, also before the first apply", func(c *Config) any { return &c.Rules.AllowEmpty }},
	{"resource_types", "MAP", "teach a machine type, or change a built-in one", func(c *Config) any { return &c.Rules.ResourceTypes }},

	{"address", "LIST", "what ansible_host is, in order: public, private, ipv6, dns, name, id, or a CIDR range", func(c *Config) any { return &c.Rules.Address }},
	{"auto_groups", "LIST", "the groups to derive: resource, tags, type, zone, module, workspace, login, windows, or none (all)", func(c *Config) any { return &c.Rules.AutoGroups }},
	{"group_names", "STYLE", "safe, or verbatim to keep tags as they are (safe)", func(c *Config) any { return &c.Rules.GroupNames }},
	{"attributes", "LIST", "attributes to add as tf.attributes, or all", func(c *Config) any { return &c.Rules.Attributes }},
	{"output_vars", "LIST", "outputs to add as tf_outputs, or all", func(c *Config) any { return &c.Rules.OutputVars }},
	{"vars", "NAME=VALUE", "variables of the group all", func(c *Config) any { return &c.Rules.Vars }},
	{"group_vars", "MAP", "variables for each group", func(c *Config) any { return &c.Rules.GroupVars }},
	{"host_vars", "MAP", "variables for each host", func(c *Config) any { return &c.Rules.HostVars }},
	{"state_vars", "MAP", "a variable from each reference to a value of a state", func(c *Config) any { return &c.Rules.StateVars }},
	{"allow_templates", "", "let Ansible evaluate templates in declared variables and outputs", func(c *Config) any { return &c.Rules.AllowTemplates }},
	{"json_vars", "", "turn a declared variable that holds a JSON list or object into that value", func(c *Config) any { return &c.Rules.JSONVars }},

	{"hostnames", "EXPRESSION", "name hosts by the first of these expressions, or tag:KEY, that is not empty", func(c *Config) any { return &c.Rules.Hostnames }},
	{"rename", "MAP", "the name that each host, or the machine at a Terraform address, shall have", func(c *Config) any { return &c.Rules.Rename }},
	{"compose", "MAP", "a host variable from each expression", func(c *Config) any { return &c.Rules.Compose }},
	{"filter", "EXPRESSION", "keep only hosts that satisfy this", func(c *Config) any { return &c.Rules.Filter }},
	{"groups", "MAP", "a group from each condition", func(c *Config) any { return &c.Rules.Groups }},
	{"keyed_groups", "LIST", "a group for each value of an expression", func(c *Config) any { return &c.Rules.KeyedGroups }},
	{"leading_separator", "", "start a keyed group without a prefix with the separator (true)", func(c *Config) any { return &c.Rules.LeadingSeparator }},
	{"strict", "", "make an expression that fails on a host an error", func(c *Config) any { return &c.Rules.Strict }},
	{"children", "MAP", "the child groups of each group", func(c *Config) any { return &c.Rules.Children }},
	{"members", "MAP", "fill each group from globs over host and group names; !GLOB takes hosts out", func(c *Config) any { return &c.Rules.Members }},

	{"ssh_from_state", "LIST", "work out each machine's login, its key file, or both: login, key", func(c *Config) any { return &c.Rules.SSHFromState }},
	{"bastion", "NAME", "reach the other hosts through this host, this group's first, or USER@HOST[:PORT]", func(c *Config) any { return &c.Rules.Bastion }},
	{"host_keys", "MODE", "per_address, or per_machine so that a rebuilt machine connects (per_address)", func(c *Config) any { return &c.Rules.HostKeys }},
	{"compat", "TOOL", "use the names of aws_ec2, azure_rm, gcp_compute, hcloud, proxmox, sacloud, terraform-inventory, nbering or kubespray", func(c *Config) any { return &c.Compat }},
}

// IsKey reports whether a config has a key of that name in every mode.
func IsKey(name string) bool {
	return slices.ContainsFunc(Keys, func(k Key) bool { return k.Name == name })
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
	return "TF_INVENTORY_" + strings.ToUpper(k.Name)
}
