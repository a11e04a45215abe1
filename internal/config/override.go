package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/compat"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// An Override sets a config key, as a flag of the command does.
type Override struct {
	Key    string   // such as "address"; one that holds a map cannot be set
	Values []string // a list's items, or one value
	From   string   // what errors call it; empty is the Key
	// IsDefault makes it yield to the file and the environment, instead of overriding them.
	IsDefault bool
}

func (c *Config) override(overrides []Override) error {
	for _, o := range overrides {
		if compat.IsFlag(o.Key) {
			c.compatFlags[o.Key] = strings.Join(o.Values, "")
			continue
		}
		from := cmp.Or(o.From, o.Key)
		if err := c.setKey(o); err != nil {
			return fmt.Errorf("%s: %w", from, err)
		}
		maps.DeleteFunc(c.Origins, func(path string, _ Origin) bool { return strings.HasPrefix(path, o.Key+".") })
		c.Origins[o.Key] = Origin{Name: from}
	}
	return nil
}

func (c *Config) setKey(o Override) error {
	k := FindKey(o.Key)
	switch {
	case k == nil:
		return errors.New("there is no such key")
	case !k.isFlat():
		return errors.New("only a file can set this key")
	case o.Key == "workspace" && !o.IsDefault: // this one overrides a source's own, and the file's does not
		return set(&c.Options.Workspace, o.Values)
	}
	return set(k.field(c), slices.Clone(o.Values))
}

// negated is the field of a switch that is on by default, which stores the opposite.
type negated struct{ field *bool }

// timeLimit is the field of a duration whose zero is the default, and where the user's zero is no limit.
type timeLimit struct{ field *time.Duration }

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
	case negated:
		var isOn bool
		isOn, err = parseBool(last)
		*f.field = !isOn
	case timeLimit:
		*f.field, err = ParseDuration(last)
		*f.field = cmp.Or(*f.field, -1)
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
				return errors.New("expected NAME=VALUE, such as ansible_user=ubuntu")
			}
			f.Set(name, jsonvar.Trusted(value))
		}
	}
	return err
}

func parseBool(text string) (bool, error) {
	if value, ok := yamlfile.Bool(text); ok || text == "0" || text == "1" {
		return value || text == "1", nil
	}
	return false, fmt.Errorf("%q is not true or false", text)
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
