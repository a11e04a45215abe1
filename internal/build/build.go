// Package build takes a config to an inventory: it reads the sources, and maps their states.
package build

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/ansible/ssh"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/mapper"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Detail says how much of each state to keep.
type Detail uint8

// Plans may be added to either of the others.
const (
	Lean  Detail = 0 // the attributes that the rules need
	Whole Detail = 1
	Plans Detail = 2 // also the changes of a plan, and what tells which state it is of and which addresses it ends
)

// Inventory builds the inventory that Ansible may use. Any refusal is an error.
func Inventory(ctx context.Context, c *config.Config) (*Outcome, error) {
	built, err := ReadAndMap(ctx, c, nil)
	if err != nil {
		return nil, err
	}
	return built, built.Refused()
}

// ReadAndMap builds the inventory of the sources, even one that is refused. tell, which may be nil, is told every decision.
func ReadAndMap(ctx context.Context, c *config.Config, tell func(mapping.Decision)) (*Outcome, error) {
	m, err := compile(c, ansibleSettings(c))
	if err != nil {
		return nil, err
	}
	stacks, err := read(ctx, c, m, Lean, nil)
	if err != nil {
		return nil, WithAdvice(c, err)
	}
	built, err := apply(m, c, stacks, mapper.Trace{Tell: tell})
	return built, WithAdvice(c, err)
}

// Read reads the sources. For pools: live it asks the cloud too.
func Read(ctx context.Context, c *config.Config, detail Detail) ([]stack.Stack, error) {
	m, err := compile(c, inventory.Surroundings{})
	if err != nil {
		return nil, err
	}
	return read(ctx, c, m, detail, nil)
}

// ReadForPlan is Read for a plan, whose state need not exist yet if it is the only one, or the one that planFor names.
func ReadForPlan(ctx context.Context, c *config.Config, detail Detail, planFor []string) ([]stack.Stack, error) {
	m, err := compile(c, inventory.Surroundings{})
	if err != nil {
		return nil, err
	}
	isPlanned := func(s *stack.Stack, isOnly bool) bool { return isOnly || slices.ContainsFunc(planFor, s.IsCalled) }
	return read(ctx, c, m, detail, isPlanned)
}

func read(ctx context.Context, c *config.Config, m *mapper.Mapper, detail Detail, pending func(*stack.Stack, bool) bool) ([]stack.Stack, error) {
	needs := source.Needs{OutputsOnly: m.OutputsOnly(), AllowEmpty: c.Rules.AllowEmpty, BareValues: len(c.Rules.Outputs) == 1, Pending: pending}
	switch detail {
	case Lean:
		needs.Keep = m.Keep()
	case Lean | Plans:
		needs.Keep = m.KeepForPlans()
	case Whole | Plans:
		needs.Keep = &tfstate.Keep{Plans: true}
	}
	stacks, err := source.Load(ctx, Sources(c), c.Options, needs)
	if err != nil || !strings.EqualFold(c.Rules.Pools, "live") || m.OutputsOnly() {
		return stacks, err
	}
	return stacks, askForMembers(ctx, c, m, stacks)
}

// Sources returns the config's sources, or else the working directory.
func Sources(c *config.Config) []source.Spec {
	if len(c.Sources) == 0 {
		return source.Specs(".")
	}
	return c.Sources
}

// Map builds the inventory of stacks, even one that is refused. tell, which may be nil, is told every decision.
func Map(c *config.Config, stacks []stack.Stack, tell func(mapping.Decision)) (*Outcome, error) {
	return mapStacks(c, stacks, ansibleSettings(c), mapper.Trace{Tell: tell})
}

// MapWithProfiles is Map, and gives the hosts' profiles even without tell.
func MapWithProfiles(c *config.Config, stacks []stack.Stack, tell func(mapping.Decision)) (*Outcome, error) {
	return mapStacks(c, stacks, ansibleSettings(c), mapper.Trace{Profiles: true, Tell: tell})
}

func ansibleSettings(c *config.Config) inventory.Surroundings {
	if c.Rules.Bastion != "" || c.Rules.HostKeys != "" {
		return setup.AnsibleSettings(c.Dir(), ".")
	}
	return setup.Endpoints(c.Dir(), ".")
}

// MapIn is MapWithProfiles for a caller who has read what Ansible finds outside the inventory.
func MapIn(ansibleSettings inventory.Surroundings, c *config.Config, stacks []stack.Stack) (*Outcome, error) {
	return mapStacks(c, stacks, ansibleSettings, mapper.Trace{Profiles: true})
}

func mapStacks(c *config.Config, stacks []stack.Stack, ansibleSettings inventory.Surroundings, trace mapper.Trace) (*Outcome, error) {
	m, err := compile(c, ansibleSettings)
	if err != nil {
		return nil, err
	}
	return apply(m, c, stacks, trace)
}

// apply puts refusals in the outcome, and gives every error its line in the config.
func apply(m *mapper.Mapper, c *config.Config, stacks []stack.Stack, trace mapper.Trace) (*Outcome, error) {
	result, err := m.Build(stacks, trace)
	built := &Outcome{Result: result, Config: c, Stacks: stacks}
	refused, isRefused := errors.AsType[*mapping.RefusedError](err)
	if !isRefused {
		return built, c.Origins.Locate(err)
	}
	built.Result = refused.Result
	for _, reason := range refused.Reasons {
		built.Refusals = append(built.Refusals, c.Origins.Locate(reason))
	}
	return built, nil
}

// Validate checks all that can be checked without a state.
func Validate(c *config.Config) error {
	_, err := compile(c, inventory.Surroundings{})
	return err
}

// AllowingEmpty returns the config for a job that must also describe a state without hosts.
func AllowingEmpty(c *config.Config) *config.Config {
	return c.With(func(c *config.Config) { c.Rules.AllowEmpty = true })
}

func compile(c *config.Config, ansibleSettings inventory.Surroundings) (*mapper.Mapper, error) {
	given := c.ForMapper()
	given.AnsibleSettings = ansibleSettings
	given.Locate = func(s *stack.Stack, path string) (string, bool) { return locate(c, s, path) }
	given.IsStrict = ssh.StrictChecker(context.Background())
	m, err := mapper.Compile(given)
	return m, c.Origins.Locate(err)
}

// locate counts a state's paths from where Terraform ran. Where that is unknown, it is the config's directory.
func locate(c *config.Config, s *stack.Stack, path string) (absolute string, exists bool) {
	dir := s.Dir
	if dir == "" && s.Backend == "" {
		dir = filepath.Dir(s.Location)
		if filepath.Base(filepath.Dir(dir)) == "terraform.tfstate.d" {
			dir = filepath.Join(dir, "..", "..")
		}
	}
	if !filepath.IsAbs(path) {
		path, _ = filepath.Abs(filepath.Join(cmp.Or(dir, c.Dir()), path))
	}
	return path, files.IsRegular(path)
}
