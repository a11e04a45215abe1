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
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// ErrNoState is in the error of a source that has no state, as before its first apply.
var ErrNoState = source.ErrNoState

// State is one state and where it came from.
type State struct {
	State        *tfstate.State
	Location     string // safe to print
	Label        string // the shortest name that tells its source from the others
	Backend      string // empty for a file
	Workspace    string
	Folder       string            // that holds its source, to tell its neighbours by
	Wildcards    map[string]string // the value of each {NAME} in its source
	Dir          string            // its working directory, if it has one
	Programs     []string          // those that could run in Dir, the likeliest first
	RunsRemotely bool              // HCP Terraform or the like may run its plans
	PassedOver   []string          // on the first state: the directories that a glob matched and that have no state
	Narrowed     bool              // select or a workspace left out other states of its source
	Refusals     []error           // why it may not be the latest state, or not whole; Map fails with them
	// Members holds, by a pool's address, the machines that its cloud says are running. Only pools: live asks.
	Members map[string][]tfstate.Resource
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
	mapper, err := c.compile(c.Rules)
	if err != nil {
		return nil, err
	}
	return c.readWithMembers(ctx, mapper, tfstate.Reader{})
}

// LeanStates is States with only the attributes that the rules need, which takes far less memory.
func (c *Config) LeanStates(ctx context.Context) ([]State, error) {
	mapper, err := c.compile(c.Rules)
	if err != nil {
		return nil, err
	}
	return c.readWithMembers(ctx, mapper, mapper.Reader())
}

func (c *Config) read(ctx context.Context, mapper *mapping.Mapper, reader tfstate.Reader) ([]State, error) {
	options := c.sourceOptions()
	options.Reader = reader
	options.OutputsOnly = mapper.OutputsOnly()
	loaded, err := source.Load(ctx, c.specs(), options)
	if err != nil {
		return nil, err
	}
	states := make([]State, len(loaded))
	for i, l := range loaded {
		states[i] = State{
			State: l.State, Location: l.Location, Label: l.Label, Backend: l.Backend, Workspace: l.Workspace,
			Folder: l.Folder, Wildcards: l.Wildcards, Dir: l.Dir, Programs: l.Programs,
			RunsRemotely: l.RunsRemotely, PassedOver: l.PassedOver, Narrowed: l.Narrowed, Refusals: l.Refusals,
		}
	}
	return states, nil
}

// Map returns the inventory of states, which it does not change. trace, which may be nil, is told every decision.
func (c *Config) Map(states []State, trace func(mapping.Decision)) (*mapping.Result, error) {
	rules := c.Rules
	isRouted := rules.Bastion != "" || rules.HostKeys != ""
	switch {
	case !reflect.ValueOf(rules.Surroundings).IsZero():
		break
	case isRouted:
		rules.Surroundings = c.Surroundings()
	default:
		rules.Surroundings = setup.Endpoints(filepath.Dir(c.File), ".")
	}
	mapper, err := c.compile(rules)
	if err != nil {
		return nil, err
	}
	result, err := mapper.Build(c.inputs(states), trace)
	var refused *mapping.RefusedError
	if !errors.As(err, &refused) {
		return result, c.origins.Locate(err)
	}
	for i, reason := range refused.Reasons {
		refused.Reasons[i] = c.origins.Locate(reason)
	}
	return nil, refused
}

// Get reads the sources, and returns the value that a reference such as output.api_url
// names, in the types of an inventory.Map. It needs no hosts. Exactly one state must have the value.
func (c *Config) Get(ctx context.Context, reference string) (value any, warnings []string, err error) {
	mapper, err := mapping.Compile(mapping.Rules{
		HostsFrom:     []string{"outputs"},
		ResourceTypes: c.Rules.ResourceTypes,
		StateVars:     map[string]string{reference: reference},
	})
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", reference, errors.Unwrap(err))
	}
	states, err := c.read(ctx, mapper, mapper.Reader())
	if err != nil {
		return nil, nil, err
	}
	for _, s := range states {
		if len(s.Refusals) > 0 {
			return nil, nil, s.Refusals[0]
		}
	}
	value, err = mapper.Get(c.inputs(states), reference)
	return value, nil, err
}

func (c *Config) inputs(states []State) []mapping.Input {
	inputs := make([]mapping.Input, len(states))
	for i, s := range states {
		inputs[i] = mapping.Input{
			State:     c.visible(s.State),
			Source:    s.Location,
			Label:     s.Label,
			Workspace: s.Workspace,
			Members:   s.Members,
			Narrowed:  s.Narrowed,
			Refusals:  s.Refusals,
			Locate:    c.locator(s),
			Place:     &mapping.Place{Folder: s.Folder, Wildcards: s.Wildcards},
		}
	}
	return inputs
}

// locator counts a state's paths from where Terraform ran. Where that is unknown, it is the config's folder.
func (c *Config) locator(s State) func(string) (string, bool) {
	dir := s.Dir
	if dir == "" && s.Backend == "" {
		dir = filepath.Dir(s.Location)
		if filepath.Base(filepath.Dir(dir)) == "terraform.tfstate.d" {
			dir = filepath.Join(dir, "..", "..")
		}
	}
	return func(path string) (string, bool) {
		if !filepath.IsAbs(path) {
			path, _ = filepath.Abs(filepath.Join(cmp.Or(dir, filepath.Dir(c.File)), path))
		}
		info, err := os.Stat(path)
		return path, err == nil && info.Mode().IsRegular()
	}
}

// Surroundings returns the connection variables that Ansible finds outside the inventory:
// in its own config, and in group_vars and host_vars beside File or in the working directory.
func (c *Config) Surroundings() inventory.Surroundings {
	return setup.Surroundings(filepath.Dir(c.File), ".")
}

func (c *Config) compile(rules mapping.Rules) (*mapping.Mapper, error) {
	mapper, err := mapping.Compile(rules)
	return mapper, c.origins.Locate(err)
}

// visible returns the part of a state that the config looks at.
func (c *Config) visible(state *tfstate.State) *tfstate.State {
	if !c.rootModuleOnly || state == nil {
		return state
	}
	root := *state
	root.Resources = slices.DeleteFunc(slices.Clone(state.Resources), func(r tfstate.Resource) bool { return r.Module != "" })
	return &root
}
