// Package config finds, reads and checks the settings: the config file, then
// the environment, then the flags, each beating the one before.
package config

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/config/compat"
	"github.com/tf-inventory/tf-inventory/internal/config/settings"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/text/yamlfile"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// Config is every setting of one run.
type Config struct {
	settings.Settings
	File    string // empty if there is none
	Compat  string
	Origins Origins

	compatFlags compat.Flags
}

// Load returns the settings, with the compat mode applied. file may be empty.
func Load(file string, overrides []Override) (*Config, error) {
	c := &Config{Settings: settings.Defaults(), File: file, Origins: Origins{}, compatFlags: compat.Flags{}}
	var defaults, final []Override
	for _, o := range overrides {
		if o.IsDefault {
			defaults = append(defaults, o)
		} else {
			final = append(final, o)
		}
	}
	if err := c.override(defaults); err != nil {
		return nil, err
	}
	if err := checkVariableNames(); err != nil {
		return nil, err
	}
	final = append(environment(), final...)
	if file != "" {
		if err := c.readFile(modeIn(final)); err != nil {
			return nil, yamlfile.In(file, err)
		}
	}
	if err := c.override(final); err != nil {
		return nil, err
	}
	if err := compat.Apply(c.Compat, &c.Settings, c.compatFlags); err != nil {
		return nil, c.Origins.Locate(err)
	}
	if len(c.Sources) == 0 && os.Getenv("TF_STATE") != "" {
		c.Sources = source.Specs(os.Getenv("TF_STATE"))
	}
	return c, nil
}

// modeIn returns the compat mode that the overrides choose, or "".
func modeIn(overrides []Override) (mode string) {
	for _, o := range overrides {
		if o.Key == "compat" {
			_ = set(&mode, o.Values) // text cannot fail
		}
	}
	return mode
}

// Origins say where each key, and each path below one, was set.
type Origins map[string]origin

type origin struct {
	name string // of a file, a flag or a variable
	line int    // in a file
}

// Locate adds to an error about a rule the place where that rule was set.
func (o Origins) Locate(err error) error {
	var rule *mapping.RuleError
	if !errors.As(err, &rule) {
		return err
	}
	for key := rule.Key; key != ""; key = parentKey(key) {
		at, isKnown := o[key]
		switch {
		case !isKnown:
		case at.line > 0:
			return fmt.Errorf("%s:%d: %w", at.name, at.line, err)
		case key == rule.Key: // a flag or a variable names the key already
			return fmt.Errorf("%s: %w", at.name, rule.Err)
		default:
			return fmt.Errorf("%s: %w", at.name, err)
		}
	}
	return err
}

func parentKey(key string) string { return key[:max(strings.LastIndexByte(key, '.'), 0)] }
