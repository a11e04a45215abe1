package config

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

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

func (c *Config) override(flags *pflag.FlagSet) error {
	for i := range Keys {
		k := &Keys[i]
		var fromVariable []string
		if value := os.Getenv(k.Variable()); value != "" {
			fromVariable = k.split([]string{value}, false)
		}
		for _, layer := range []struct {
			origin string
			values []string
		}{{k.Variable(), fromVariable}, {"--" + k.Flag(), k.flagValues(flags)}} {
			if layer.values == nil {
				continue
			}
			field := k.field(c)
			if k.Name == "workspace" { // this one beats a source's own, and the config's does not
				field = &c.Options.Workspace
			}
			if err := set(field, layer.values); err != nil {
				return fmt.Errorf("%s: %w", layer.origin, err)
			}
			for path := range c.origins {
				if strings.HasPrefix(path, k.Name+".") {
					delete(c.origins, path)
				}
			}
			c.origins[k.Name] = layer.origin
		}
	}
	return nil
}

// set stores text in a field. Of several values for a single one, the last counts.
func set(field any, values []string) (err error) {
	last := ""
	if len(values) > 0 {
		last = values[len(values)-1]
	}
	switch f := field.(type) {
	case *string:
		*f = last
	case **string:
		*f = &last
	case *[]string:
		*f = values
	case *bool:
		*f, err = parseBool(last)
	case **bool:
		*f = new(bool)
		**f, err = parseBool(last)
	case *time.Duration:
		*f, err = ParseDuration(last)
	case *int64:
		*f, err = parseSize(last)
	case *[]source.Spec:
		*f = source.Specs(values...)
	case *inventory.Map:
		for _, pair := range values {
			name, value, ok := strings.Cut(pair, "=")
			if !ok || name == "" {
				return errors.New("expected NAME=VALUE")
			}
			f.Set(name, yamlfile.Text(value))
		}
	}
	return err
}

func parseBool(text string) (bool, error) {
	if value, ok := yamlfile.Bool(text); ok || text == "0" || text == "1" {
		return value || text == "1", nil
	}
	return false, fmt.Errorf("%q is neither true nor false", text)
}

// ParseDuration reads a time such as 90s or 5m. A bare number counts seconds.
func ParseDuration(text string) (time.Duration, error) {
	spelt := strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if _, err := strconv.ParseFloat(spelt, 64); err == nil {
		spelt += "s"
	}
	d, err := time.ParseDuration(spelt)
	if err != nil || d < 0 {
		return 0, fmt.Errorf("%q is not a time such as 30s or 5m", text)
	}
	return d, nil
}

func parseSize(text string) (int64, error) {
	spelt := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(text, " ", "")), "b"), "i")
	digits := strings.TrimRight(spelt, "kmgt")
	power := slices.Index([]string{"", "k", "m", "g", "t"}, spelt[len(digits):])
	n, err := strconv.ParseFloat(digits, 64)
	if size := n * math.Pow(1024, float64(power)); err == nil && power >= 0 && size >= 1 && size < 1<<60 {
		return int64(size), nil
	}
	return 0, fmt.Errorf("%q is not a size such as 500MiB or 4GiB", text)
}

// FlagsAsYAML returns the settings that flags gave, as lines of a config.
func FlagsAsYAML(flags *pflag.FlagSet) string {
	var b strings.Builder
	for i := range Keys {
		k := &Keys[i]
		values := k.flagValues(flags)
		if values == nil {
			continue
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
