// Package tfinventory turns Terraform and OpenTofu state or outputs into an Ansible inventory.
//
// Start with [LoadConfig] and [Config.Build], which together do what the
// command tf-inventory does for --list:
//
//	config, err := tfinventory.LoadConfig("tf-inventory")
//	result, err := config.Build(ctx)
//	err = result.Inventory.WriteJSON(os.Stdout)
//
// A [Config] needs no file: give it Sources and Rules. [Config.States] returns
// the states themselves, and [Config.Map] builds an inventory of states that are at hand.
package tfinventory

import (
	"context"

	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// ErrNoState is in the error of a source that has no state, as before its first apply.
var ErrNoState = source.ErrNoState

type (
	// Source is where to find states: a Path (a file, "-", a directory, a glob or a URL), or a Backend with its Config.
	Source = source.Spec
	// Options say how to read the sources. Each field is the config key of the same name, but IgnoreLocks is lock: false.
	Options = source.Options
	// An Override sets a config Key to Values, as a flag of the command does.
	Override = config.Override
	// State is one state, in its field State, and its Location, Workspace and Wildcards.
	State = stack.Stack
)

// Config says which states to read, how to read them, and how they become an
// inventory. The zero value reads the working directory, with every default.
// Its methods do not change it, and may run at once.
type Config struct {
	Sources []Source
	Rules   mapping.Rules
	Options

	loaded config.Config // what LoadConfig found besides
}

// Paths returns a source for each path.
func Paths(paths ...string) []Source { return source.Specs(paths...) }

// LoadConfig reads a config file, and then the TF_INVENTORY_* variables and the
// overrides, each of which takes precedence over what came before. An empty path is no file.
func LoadConfig(path string, overrides ...Override) (*Config, error) {
	loaded, err := config.Load(path, overrides)
	if err != nil {
		return nil, err
	}
	return &Config{Sources: loaded.Sources, Rules: loaded.Rules, Options: loaded.Options, loaded: *loaded}, nil
}

func (c *Config) whole() *config.Config {
	whole := c.loaded
	whole.Sources, whole.Rules, whole.Options = c.Sources, c.Rules, c.Options
	return &whole
}

// Build reads the sources and returns their inventory. If one source fails, it all does.
func (c *Config) Build(ctx context.Context) (*mapping.Result, error) {
	states, err := c.LeanStates(ctx)
	if err != nil {
		return nil, err
	}
	return c.Map(states, nil)
}

// States reads the sources, and returns their states with every attribute, secrets included.
// If the rules take hosts from outputs alone, a state may hold nothing else.
func (c *Config) States(ctx context.Context) ([]State, error) {
	return build.Read(ctx, c.whole(), build.Whole)
}

// LeanStates is States with only the attributes that the rules need, which takes far less memory.
func (c *Config) LeanStates(ctx context.Context) ([]State, error) {
	return build.Read(ctx, c.whole(), build.Lean)
}

// Map returns the inventory of states, which it does not change. trace, which may be nil, is told every decision.
func (c *Config) Map(states []State, trace func(mapping.Decision)) (*mapping.Result, error) {
	built, err := build.Map(c.whole(), states, trace)
	if err != nil {
		return nil, err
	}
	if err := built.Refused(); err != nil {
		return nil, err
	}
	return built.Result, nil
}

// Get reads the sources, and returns the value that a reference such as output.api_url
// names, in the types of an inventory.Map. It needs no hosts. Exactly one state must have the value.
// There are no warnings, as a state that may be out of date is an error.
func (c *Config) Get(ctx context.Context, reference string) (value any, warnings []string, err error) {
	found, err := build.Get(ctx, c.whole(), reference)
	return found.Value, nil, err
}
