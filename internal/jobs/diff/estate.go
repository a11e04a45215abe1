package diff

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/plan"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// An Estate is the states that the config's sources have now. A plan, or an older copy of a state, replaces one of them.
type Estate struct {
	Config  *config.Config
	Stacks  []stack.Stack
	PlanFor string // the source that it replaces; empty to work that out
}

// ReadEstate reads the present states, in as much detail as the inputs need.
func ReadEstate(ctx context.Context, c *config.Config, planFor string, inputs ...*Input) (*Estate, error) {
	e := &Estate{Config: c, PlanFor: planFor}
	var err error
	switch {
	case slices.ContainsFunc(inputs, func(in *Input) bool { return in.Plans != nil }):
		e.Stacks, err = build.ReadForPlan(ctx, c, planFor)
	case slices.ContainsFunc(inputs, func(in *Input) bool { return in.isCopy }):
		e.Stacks, err = build.Read(ctx, c, build.Whole)
	default:
		e.Stacks, err = build.Read(ctx, c, build.Lean)
	}
	if err != nil {
		return nil, build.WithAdvice(c, err)
	}
	return e, errors.Join(stack.Refusals(e.Stacks)...)
}

// EstateForPlans is ReadEstate for a preview. Without configured sources, the plans stand alone unless their state is at hand.
func EstateForPlans(ctx context.Context, c *config.Config, planFor string, plans *Input) (*Estate, error) {
	alone := &Estate{Config: plans.config, Stacks: plans.stacks}
	if len(c.Sources) == 0 && !workdir.HasState(".") {
		return alone, nil
	}
	e, err := ReadEstate(ctx, c, planFor, plans)
	if err == nil {
		_, err = e.with(plans.Plans, saved)
	}
	if err != nil && len(c.Sources) == 0 && planFor == "" && c.Options.Workspace+c.Options.DefaultWorkspace == "" {
		return alone, nil
	}
	return e, err
}

func saved(p *plan.Plan) *tfstate.State   { return p.Saved }
func planned(p *plan.Plan) *tfstate.State { return p.Planned }

// with returns the stacks, with a state of each plan in place of the one that it was made from.
func (e *Estate) with(plans []*plan.Plan, stateOf func(*plan.Plan) *tfstate.State) ([]stack.Stack, error) {
	stacks := slices.Clone(e.Stacks)
	for _, p := range plans {
		i, err := e.StackOf(p)
		if err != nil {
			return nil, err
		}
		if stacks[i].State != e.Stacks[i].State {
			return nil, fmt.Errorf("%s and another plan both belong to %s", p.Name, stacks[i].Location)
		}
		stacks[i].State = stateOf(p)
		stacks[i].IsPlanned = stacks[i].State == p.Planned
	}
	return stacks, nil
}

// StackOf returns the place of a plan's stack.
func (e *Estate) StackOf(p *plan.Plan) (int, error) {
	if itself := slices.IndexFunc(e.Stacks, func(s stack.Stack) bool { return s.Location == p.Name }); itself >= 0 {
		return itself, nil
	}
	return p.Stack(e.Stacks, e.PlanFor)
}

// Before returns the inventory as it was at an input. It counts even if it would be refused, or the run after a repair would fail.
func (e *Estate) Before(in *Input, tell func(mapping.Decision)) (*build.Outcome, error) {
	c, stacks := in.config, in.stacks
	switch {
	case in.inventory != nil:
		return in.outcome()
	case in.Plans != nil:
		var err error
		c = e.Config
		if stacks, err = e.with(in.Plans, saved); err != nil {
			return nil, err
		}
	case in.isCopy && len(e.Stacks) > 0:
		i, err := plan.StackOfCopy(in.stacks[0], e.Stacks, e.PlanFor)
		if err != nil {
			return nil, err
		}
		c, stacks = e.Config, slices.Clone(e.Stacks)
		stacks[i].State = in.stacks[0].State
	}
	c, stacks = withoutNewOutputs(c, stacks)
	return build.Map(build.AllowingEmpty(c), stacks, tell)
}

// withoutNewOutputs lets the rules name outputs that the stacks do not have yet.
func withoutNewOutputs(c *config.Config, stacks []stack.Stack) (*config.Config, []stack.Stack) {
	if len(stacks) == 0 {
		return c, stacks
	}
	has := map[string]bool{}
	for _, s := range stacks {
		for _, out := range s.State.Outputs {
			has[out.Name] = true
		}
	}
	first := *stacks[0].State
	first.Outputs = slices.Clip(first.Outputs)
	for _, name := range c.Rules.Outputs {
		if !has[name] && !has[""] { // an empty one, so that still only the named outputs give hosts
			first.Outputs = append(first.Outputs, tfstate.Output{Name: name})
		}
	}
	stacks = slices.Clone(stacks)
	stacks[0].State = &first
	isNew := func(path string) bool {
		name, _, _ := strings.Cut(path, ".")
		return !has[name] && !strings.EqualFold(path, "all")
	}
	return c.With(func(c *config.Config) {
		c.Rules.OutputVars = slices.DeleteFunc(slices.Clone(c.Rules.OutputVars), isNew)
	}), stacks
}

// After returns the inventory that plans would leave. tell, which may be nil, is told every decision.
func (e *Estate) After(plans []*plan.Plan, tell func(mapping.Decision)) (*build.Outcome, error) {
	stacks, err := e.with(plans, planned)
	if err != nil {
		return nil, err
	}
	// An address that is not known yet is in no range, and a rule may fail on a value that is not known yet.
	c := build.AllowingEmpty(e.Config)
	c.Rules.Strict = false
	if len(c.Rules.Address) > 0 {
		c.Rules.Address = append(slices.Clip(c.Rules.Address), "private", "public", "name")
	}
	after, err := build.Map(c, stacks, tell)
	if err != nil {
		return nil, err
	}
	hasUnknowns := slices.ContainsFunc(plans, func(p *plan.Plan) bool { return p.HasUnknowns })
	after.Refusals = slices.DeleteFunc(after.Refusals, func(err error) bool { return hasUnknowns && errors.As(err, new(*mapping.RuleError)) })
	return after, nil
}
