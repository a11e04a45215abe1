package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/compat/cloudplugin"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// fields maps the keys of a YAML map to pointers, or to functions of a node.
type fields map[string]any

// The names of the Ansible collection and of its inventory plugin.
const (
	CollectionName = "tf_inventory.core"
	PluginName     = CollectionName + ".state"
)

// HCPPluginName is that of HashiCorp's own plugin.
const HCPPluginName = "hashicorp.terraform.tfc_inv"

// cacheKeys are Ansible's. They are ignored, as a cache would skip the lock and store secrets.
var cacheKeys = []string{"cache", "cache_plugin", "cache_timeout", "cache_connection", "cache_prefix"}

// readText takes the mode that will override the file's own, as a mode brings keys.
func (c *Config) readText(text []byte, mode string) error {
	root, err := yamlfile.Parse(text)
	if err != nil {
		return err
	}
	plugin := yamlfile.Get(root, "plugin")
	if plugin == nil {
		// Without it, Ansible takes the config of a failed run for an empty inventory.
		return yamlfile.Errorf(root, `the key "plugin" is missing`+hint.Next+`start the config with the line "plugin: tf-inventory"`)
	}
	known := fields{"plugin": new(string)}
	for _, name := range cacheKeys {
		known[name] = new(string)
	}
	for k := range Keys {
		known[k.Name] = k.field(c)
	}
	finish := func() error { return nil }
	cloud := cloudplugin.Find(plugin.Value)
	switch {
	case strings.EqualFold(plugin.Value, ExecutableName) || plugin.Value == PluginName:
		// Our own file needs no translation.
	case cloud != nil:
		c.Compat = cloud.Name
		c.Plugin.IsPluginsOwn = true
		yamlfile.KeepLastKeys(root)
	case plugin.Value == HCPPluginName:
		return yamlfile.Errorf(plugin, "this plugin's file must be converted first"+hint.Next+"run tf-inventory init --from %s", c.File)
	default:
		if finish = c.foreign(strings.ToLower(plugin.Value), known); finish == nil {
			return yamlfile.Errorf(plugin, "plugin must be tf-inventory, tf_inventory.core.state, one of cloud.terraform's two, or one of %s",
				strings.Join(cloudplugin.Names(), ", "))
		}
	}
	if own := yamlfile.Get(root, "compat"); own != nil {
		mode = cmp.Or(mode, own.Value)
	}
	for _, key := range []string{"sources", "backend_config"} {
		if err := c.env.expand(key, yamlfile.Get(root, key)); err != nil {
			return err
		}
	}
	c.addCloudKeys(cloudplugin.Find(cmp.Or(mode, c.Compat)), known)
	if err := c.decodeFields(root, "", known); err != nil {
		return err
	}
	for i, item := range c.Options.BackendConfig {
		c.Options.BackendConfig[i] = c.pairOrFile(item)
	}
	if strings.ContainsAny(c.Options.Binary, `/\`) {
		c.Options.Binary, _ = filepath.Abs(files.Resolve(c.Dir(), c.Options.Binary))
	}
	return finish()
}

func (c *Config) pairOrFile(item string) string {
	if strings.Contains(item, "=") {
		return item
	}
	return files.Resolve(c.Dir(), item)
}

func (c *Config) decodeFields(n *yaml.Node, path string, known fields) error {
	return c.eachPair(n, path, func(key, value *yaml.Node, path string) error {
		field, ok := known[key.Value]
		if !ok {
			return yamlfile.Errorf(key, "unknown key %q"+hint.Next+"did you mean %s?", key.Value, words.Nearest(key.Value, slices.Sorted(maps.Keys(known))))
		}
		return c.decode(value, path, field)
	})
}

func (c *Config) eachPair(n *yaml.Node, path string, f func(key, value *yaml.Node, path string) error) error {
	pairs, err := yamlfile.Pairs(n)
	for i := 0; i < len(pairs) && err == nil; i++ {
		below := strings.TrimPrefix(path+"."+pairs[i].Key.Value, ".")
		c.Origins[below] = Origin{c.File, pairs[i].Key.Line}
		err = f(pairs[i].Key, pairs[i].Value, below)
	}
	return err
}

// decodeMap fills a Go map from a YAML one.
func decodeMap[V any](c *Config, n *yaml.Node, path string, into *map[string]V) error {
	*into = map[string]V{}
	return c.eachPair(n, path, func(key, value *yaml.Node, path string) error {
		var v V
		err := c.decode(value, path, &v)
		(*into)[key.Value] = v
		return err
	})
}

// decodeList fills a slice, which is not nil afterwards even if it is empty.
func decodeList[V any](c *Config, n *yaml.Node, path string, into *[]V) error {
	items := yamlfile.Items(n)
	*into = make([]V, len(items))
	for i, item := range items {
		below := path + "." + strconv.Itoa(i)
		c.Origins[below] = Origin{c.File, item.Line}
		if err := c.decode(item, below, &(*into)[i]); err != nil {
			return err
		}
	}
	return nil
}

// decode stores a node in a field. Null leaves the field as it is.
func (c *Config) decode(n *yaml.Node, path string, field any) error {
	if yamlfile.IsNull(n) {
		return nil
	}
	switch f := field.(type) {
	case func(*yaml.Node, string) error:
		return f(n, path)
	case *[]string:
		if n.Kind == yaml.MappingNode && path == "backend_config" {
			return c.backendPairs(n, f)
		}
		return decodeList(c, n, path, f)
	case *[]source.Spec:
		return decodeList(c, n, path, f)
	case *[]mapping.KeyedGroup:
		return decodeList(c, n, path, f)
	case *map[string]string:
		return decodeMap(c, n, path, f)
	case *map[string][]string:
		return decodeMap(c, n, path, f)
	case *map[string]inventory.Map:
		return decodeMap(c, n, path, f)
	case *map[string]*mapping.ResourceType:
		return decodeMap(c, n, path, f)
	case *inventory.Map:
		value, err := yamlfile.Value(n)
		if *f, _ = value.(inventory.Map); *f == nil && err == nil {
			err = yamlfile.Errorf(n, "%s must be a map, such as {name: value}", path)
		}
		return err
	case *map[string]any:
		var m inventory.Map
		if err := c.decode(n, path, &m); err != nil {
			return err
		}
		return json.Unmarshal(jsonvar.Plain(m), f)
	case *source.Spec:
		return c.decodeSource(n, path, f)
	case *mapping.KeyedGroup:
		return c.decodeKeyedGroup(n, path, f)
	case **mapping.ResourceType:
		t := &mapping.ResourceType{}
		*f = t
		return c.decodeFields(n, path, resourceTypeFields(t))
	}
	if n.Kind != yaml.ScalarNode {
		return yamlfile.Errorf(n, "%s takes one value"+hint.Next+"if that is an expression, put it in quotes", path)
	}
	if err := set(field, []string{n.Value}); err != nil {
		return yamlfile.Errorf(n, "%s: %v", path, err)
	}
	return nil
}

// backendPairs lets backend_config be a map too.
func (c *Config) backendPairs(n *yaml.Node, into *[]string) error {
	var args inventory.Map
	err := c.decode(n, "backend_config", &args)
	for _, f := range args {
		value := args.Text(f.Key)
		if value == "" && f.Value != any("") {
			value = string(jsonvar.Append(nil, f.Value))
		}
		*into = append(*into, f.Key+"="+value)
	}
	return err
}

func (c *Config) decodeSource(n *yaml.Node, path string, s *source.Spec) error {
	s.Dir = c.Dir()
	if n.Kind == yaml.ScalarNode {
		s.Path = n.Value
		return nil
	}
	err := c.decodeFields(n, path, sourceFields(s))
	s.Backend = strings.ToLower(s.Backend)
	for i, item := range s.BackendConfig {
		s.BackendConfig[i] = c.pairOrFile(item)
	}
	isBothOrNeither := (s.Path == "") == (s.Backend == "")
	hasStrayConfig := s.Path != "" && s.Config != nil
	if err == nil && (isBothOrNeither || hasStrayConfig) {
		err = yamlfile.Errorf(n, "a source has either a path, or a backend with its config")
	}
	return err
}

func (c *Config) decodeKeyedGroup(n *yaml.Node, path string, k *mapping.KeyedGroup) error {
	err := c.decodeFields(n, path, keyedGroupFields(k))
	if k.Key == "" {
		err = errors.Join(err, yamlfile.Errorf(n, "a keyed group needs a key"))
	}
	return err
}

func resourceTypeFields(t *mapping.ResourceType) fields {
	return fields{
		"name": &t.Name, "id": &t.ID, "zone": &t.Zone, "login": &t.Login, "tags": &t.Tags, "secret": &t.Secret,
		"public_ip": &t.PublicIP, "private_ip": &t.PrivateIP, "ip": &t.IP, "ipv6": &t.IPv6, "dns": &t.DNS,
		"stopped": &t.Stopped, "template": &t.Template, "windows": &t.Windows,
	}
}

func sourceFields(s *source.Spec) fields {
	return fields{
		"path": &s.Path, "workspace": &s.Workspace, "backend": &s.Backend, "config": &s.Config, "backend_config": &s.BackendConfig,
	}
}

func keyedGroupFields(k *mapping.KeyedGroup) fields {
	return fields{
		"key": &k.Key, "prefix": &k.Prefix, "separator": &k.Separator, "parent_group": &k.ParentGroup,
		"default_value": &k.DefaultValue, "trailing_separator": &k.TrailingSeparator,
	}
}
