package config

import (
	"strings"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/compat"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// given holds a flag's values until the config file has been read.
type given struct {
	key    *Key
	values []string
}

func (g *given) Set(value string) error { g.values = append(g.values, value); return nil }
func (g *given) String() string         { return "" }
func (g *given) Type() string           { return g.key.Value }
func (g *given) Choices() []string      { return g.key.Choices() }

// AddFlags adds a flag for each key that has one, unless the command has its own of that name.
func AddFlags(flags *pflag.FlagSet) {
	for k := range Keys {
		if name := k.Flag(); name != "" && flags.Lookup(name) == nil {
			if flag := flags.VarPF(&given{key: k}, name, "", k.Help); k.Value == "" {
				flag.NoOptDefVal = "true"
			}
		}
	}
}

// flagValues returns what was given for a key's flag.
func (k *Key) flagValues(flags *pflag.FlagSet) []string {
	if flag := flags.Lookup(k.Flag()); flag != nil {
		if g, ok := flag.Value.(*given); ok && g.values != nil {
			return k.split(g.values, k.Name == "backend_config" || k.Name == "vars")
		}
	}
	return nil
}

// split divides a list's values at their commas, unless they may hold commas of their own.
func (k *Key) split(values []string, whole bool) []string {
	switch k.field(&Config{}).(type) {
	case *[]string, *[]source.Spec, *inventory.Map:
		if whole || k.Name == "hostnames" {
			return values
		}
	default:
		return values
	}
	items := []string{}
	for item := range strings.SplitSeq(strings.Join(values, ","), ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// FromFlags returns what the parsed flags set.
func FromFlags(flags *pflag.FlagSet) []Override {
	var overrides []Override
	for k := range Keys {
		values := k.flagValues(flags)
		if values != nil {
			overrides = append(overrides, Override{Key: k.Name, Values: values, From: "--" + k.Flag()})
		}
	}
	for name, value := range compat.Given(flags) {
		overrides = append(overrides, Override{Key: name, Values: []string{value}})
	}
	return overrides
}

// LinesAsSettings returns the keys and values in lines of a config that a hint offers.
func LinesAsSettings(lines []string) inventory.Map {
	root, err := yamlfile.Parse([]byte(strings.Join(lines, "\n")))
	if err != nil {
		return nil
	}
	value, _ := yamlfile.Value(root)
	settings, _ := value.(inventory.Map)
	return settings
}

// LinesAsFlags returns the flags that set what such lines do, or nil if a key has no flag.
func LinesAsFlags(lines []string) []string {
	var flags []string
	for _, setting := range LinesAsSettings(lines) {
		k := FindKey(setting.Key)
		if k == nil || k.Flag() == "" {
			return nil
		}
		values := lists.Map(jsonvar.Items(setting.Value), jsonvar.Text)
		flags = append(flags, "--"+k.Flag()+"="+strings.Join(values, ","))
	}
	return flags
}
