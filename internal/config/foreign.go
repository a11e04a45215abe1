package config

import (
	"maps"
	"strconv"

	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/compat"
	"github.com/tf-inventory/tf-inventory/internal/compat/cloudplugin"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
)

// foreign adds the keys of a cloud.terraform plugin's file to ours. It returns
// what to call once they are read, or nil for any other plugin.
func (c *Config) foreign(plugin string, known fields) (finish func() error) {
	known["binary_path"] = &c.Options.Binary
	refuse := func(n *yaml.Node, path string) error {
		if on, isBool := yamlfile.Bool(n.Value); isBool && !on {
			return nil
		}
		return yamlfile.Errorf(n, "%s is not supported, as an inventory script gets no extra variables and caches nothing"+hint.Next+"remove it", path)
	}
	for _, option := range append([]string{"use_extra_vars"}, cacheKeys...) {
		known[option] = refuse
	}
	switch plugin {
	case "cloud.terraform.terraform_provider":
		p := compat.ProviderPlugin{SearchChildModules: true, Dir: c.Dir()}
		maps.Copy(known, fields{"project_path": &p.ProjectPaths, "state_file": &p.StateFile, "search_child_modules": &p.SearchChildModules})
		return func() error { p.Apply(&c.Settings); return nil }
	case "cloud.terraform.terraform_state":
		p := compat.StatePlugin{Dir: c.Dir()}
		maps.Copy(known, fields{
			"backend_type": &p.BackendType, "backend_config": &p.BackendConfig, "backend_config_files": &p.BackendConfigFiles,
			"search_child_modules": &p.SearchChildModules,
			"provider_mapping":     c.providerMapping(&p.Types),
			"hostnames":            c.hostnames(&p.Hostnames),
		})
		return func() error { return p.Apply(&c.Settings) }
	}
	return nil
}

func (c *Config) providerMapping(types *[]string) func(*yaml.Node, string) error {
	return func(n *yaml.Node, path string) error {
		for _, item := range yamlfile.Items(n) {
			var more []string
			if err := c.decodeFields(item, path, fields{"provider_name": new(string), "types": &more}); err != nil {
				return err
			}
			*types = append(*types, more...)
		}
		return nil
	}
}

func (c *Config) hostnames(into *[]compat.Hostname) func(*yaml.Node, string) error {
	return func(n *yaml.Node, path string) error {
		for _, item := range yamlfile.Items(n) {
			h := compat.Hostname{Name: item.Value, Separator: "_"}
			if item.Kind != yaml.ScalarNode {
				if err := c.decodeFields(item, path, fields{"name": &h.Name, "prefix": &h.Prefix, "separator": &h.Separator}); err != nil {
					return err
				}
			}
			if h.Name == "" {
				return yamlfile.Errorf(item, "an entry of hostnames needs a name")
			}
			*into = append(*into, h)
		}
		return nil
	}
}

// addCloudKeys adds the keys of a cloud's plugin, which may be nil, to ours.
func (c *Config) addCloudKeys(plugin *cloudplugin.Plugin, known fields) {
	if plugin == nil {
		return
	}
	for _, key := range plugin.UnusedKeys() {
		known[key] = func(*yaml.Node, string) error { return nil }
	}
	for _, key := range plugin.Keys() {
		known[key] = func(n *yaml.Node, path string) error {
			value, err := yamlfile.Value(n)
			c.Plugin.Options.Set(path, value)
			c.noteLines(n, path)
			return err
		}
	}
}

// noteLines records where each entry of a map or a list stands.
func (c *Config) noteLines(n *yaml.Node, path string) {
	switch n.Kind {
	case yaml.MappingNode:
		_ = c.eachPair(n, path, func(*yaml.Node, *yaml.Node, string) error { return nil })
	case yaml.SequenceNode:
		for i, item := range n.Content {
			c.Origins[path+"."+strconv.Itoa(i)] = Origin{c.File, item.Line}
		}
	}
}
