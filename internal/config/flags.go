package config

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/config/compat"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/text/yamlfile"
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

// AddFlags adds a flag for each key that has one, unless the command has its own of that name.
func AddFlags(flags *pflag.FlagSet) {
	for i := range Keys {
		k := &Keys[i]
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
	default:
		whole = true
	}
	if whole || k.Name == "hostnames" {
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
	for i := range Keys {
		k := &Keys[i]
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

// FlagsAsYAML returns the settings that flags gave, as lines of a config.
// rebase is given each path of a file, which the config counts from its own folder.
func FlagsAsYAML(flags *pflag.FlagSet, rebase func(path string) string, except ...string) string {
	var b strings.Builder
	for i := range Keys {
		k := &Keys[i]
		values := k.flagValues(flags)
		if values == nil || slices.Contains(except, k.Name) {
			continue
		}
		values = slices.Clone(values)
		for i, item := range values {
			isFile := k.Name == "backend_config" && !strings.Contains(item, "=") || k.Name == "binary" && strings.Contains(item, "/")
			if isFile {
				values[i] = rebase(item)
			}
		}
		var value string
		switch k.field(&Config{}).(type) {
		case *[]string:
			value = "[" + strings.Join(quoteAll(values), ", ") + "]"
		case *inventory.Map:
			var vars inventory.Map
			_ = set(&vars, values) // Load has checked them
			var pairs []string
			for _, f := range vars {
				pairs = append(pairs, Quote(f.Key)+": "+strconv.Quote(vars.Text(f.Key)))
			}
			value = "{" + strings.Join(pairs, ", ") + "}"
		default:
			value = Quote(values[len(values)-1])
		}
		fmt.Fprintf(&b, "%s: %s\n", k.Name, value)
	}
	return b.String()
}

// LinesAsFlags returns the flags that set what lines of a config do, or nil if a key has no flag.
func LinesAsFlags(lines []string) []string {
	root, err := yamlfile.Parse([]byte(strings.Join(lines, "\n")))
	if err != nil {
		return nil
	}
	pairs, _ := yamlfile.Pairs(root)
	var flags []string
	for _, pair := range pairs {
		i := slices.IndexFunc(Keys, func(k Key) bool { return k.Name == pair.Key.Value })
		if i < 0 || Keys[i].Flag() == "" {
			return nil
		}
		var values []string
		for _, item := range yamlfile.Items(pair.Value) {
			values = append(values, item.Value)
		}
		flags = append(flags, "--"+Keys[i].Flag()+"="+strings.Join(values, ","))
	}
	return flags
}

func quoteAll(texts []string) []string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = Quote(text)
	}
	return quoted
}

// Quote writes text as a YAML value for a key that takes text.
func Quote(text string) string {
	if text == "" || text[0] == '-' || strings.EqualFold(text, "null") ||
		strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./-") != "" {
		return strconv.Quote(text)
	}
	return text
}
