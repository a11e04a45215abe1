// Package config finds, reads and checks the settings: the config file, then
// the environment, then the flags, each overriding the one before.
//
// Every key is a row of Topics. Its flag, its variable, its help, its completions and the schema all come
// from that row, so they cannot disagree. Parse gives a Config, whose Origins let a later error name the line
// or the flag at fault. A Document is the other direction: the config that init writes, with its comments.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/compat"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// Config is every setting of one run.
type Config struct {
	compat.Settings
	File    string // empty if there is none
	Compat  string
	Origins Origins
	// Overrides are those that it was loaded with.
	Overrides []Override

	compatFlags compat.Flags
	env         Environment
}

// Load is Parse for a file, which may be "" for none, and this process's environment.
func Load(file string, overrides []Override) (*Config, error) {
	var text []byte
	if file != "" {
		var err error
		if text, err = yamlfile.ReadText(file); err != nil {
			return nil, withAdviceOnFile(yamlfile.In(file, err))
		}
	}
	return Parse(text, file, Environ(), overrides)
}

func withAdviceOnFile(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return hint.For(err).Hint("check the config's path, or write one with tf-inventory init")
	}
	return err
}

// Parse returns the settings, with the compat mode applied. The text's paths start at
// the directory of file, which need not exist. If file is "", there is no text.
func Parse(text []byte, file string, env Environment, overrides []Override) (*Config, error) {
	c := &Config{File: file, Origins: Origins{}, compatFlags: compat.Flags{}, Overrides: overrides, env: env}
	fromEnvironment, err := env.overrides()
	if err != nil {
		return nil, err
	}
	defaults := lists.Filter(overrides, func(o Override) bool { return o.IsDefault })
	overFile := lists.Filter(slices.Concat(fromEnvironment, overrides), func(o Override) bool { return !o.IsDefault })
	if err := c.override(defaults); err != nil {
		return nil, err
	}
	if file != "" {
		if err := c.readText(text, modeIn(overFile)); err != nil {
			return nil, yamlfile.In(file, err)
		}
	}
	if err := c.override(overFile); err != nil {
		return nil, err
	}
	c.Env = env
	if err := compat.Apply(c.Compat, &c.Settings, c.compatFlags); err != nil {
		return nil, c.Origins.Locate(err)
	}
	if len(c.Sources) == 0 && env["TF_STATE"] != "" {
		c.Sources = source.Specs(env["TF_STATE"])
	}
	if tags, isSet := env[catalog.OptInVariable]; isSet {
		c.OptInTags = strings.Fields(strings.ReplaceAll(tags, ",", " "))
	}
	return c, nil
}

// With returns a copy of the config that change has adjusted. change must replace slices and maps, not write to them.
func (c *Config) With(change func(*Config)) *Config {
	changed := *c
	change(&changed)
	return &changed
}

// MeantEmpty returns the groups that the config gives no members on purpose.
func (c *Config) MeantEmpty() []string {
	var names []string
	for name, globs := range c.Rules.Members {
		if len(globs) == 0 || slices.Equal(globs, []string{"!*"}) {
			names = append(names, name)
		}
	}
	return names
}

// Dir returns the directory at which the config's paths start.
func (c *Config) Dir() string { return filepath.Dir(c.File) }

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
type Origins map[string]Origin

// An Origin is a line of a file, a flag or a variable.
type Origin struct {
	Name string
	Line int // in a file
}

// Of returns where a key was set, or else the nearest key above it.
func (o Origins) Of(key string) (Origin, bool) {
	for ; key != ""; key = parentKey(key) {
		if at, isKnown := o[key]; isKnown {
			return at, true
		}
	}
	return Origin{}, false
}

// Locate adds to an error about a rule the place where that rule was set.
func (o Origins) Locate(err error) error {
	rule, isRule := errors.AsType[*mapping.RuleError](err)
	if !isRule {
		return err
	}
	at, isKnown := o.Of(rule.Key)
	_, isExact := o[rule.Key]
	switch {
	case !isKnown:
		return err
	case at.Line > 0:
		return fmt.Errorf("%s:%d: %w", at.Name, at.Line, err)
	case isExact: // a flag or a variable names the key already
		return fmt.Errorf("%s: %w", at.Name, rule.Err)
	}
	return fmt.Errorf("%s: %w", at.Name, err)
}

func parentKey(key string) string { return key[:max(strings.LastIndexByte(key, '.'), 0)] }
