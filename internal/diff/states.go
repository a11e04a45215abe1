package diff

import (
	"cmp"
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

// States are those that the config's sources have now. A plan, or an older copy of a state, replaces one of them.
type States struct {
	Config  *config.Config
	Stacks  []stack.Stack
	PlanFor []string // the sources that they replace; empty to work that out

	places map[*plan.Plan]int // in Stacks
}

// ReadStates reads the present states, in as much detail as an input needs, and finds those of its plans.
func ReadStates(ctx context.Context, c *config.Config, planFor []string, in *Input) (*States, error) {
	now := &States{Config: c, PlanFor: planFor, places: map[*plan.Plan]int{}}
	var err error
	switch {
	case in.Plans != nil:
		now.Stacks, err = build.ReadForPlan(ctx, c, in.detail, planFor)
	case in.isCopy:
		now.Stacks, err = build.Read(ctx, c, build.Lean|build.Plans)
	default:
		now.Stacks, err = build.Read(ctx, c, build.Lean)
	}
	if err != nil {
		return nil, build.WithAdvice(c, err)
	}
	if err := errors.Join(stack.Refusals(now.Stacks)...); err != nil {
		return nil, err
	}
	return now, now.place(in.Plans)
}

// StatesForPlans is ReadStates for a preview. Without configured sources, the plans stand alone unless their state is at hand.
func StatesForPlans(ctx context.Context, c *config.Config, planFor []string, plans *Input) (*States, error) {
	if len(c.Sources) == 0 && !workdir.HasState(".") {
		return alone(plans)
	}
	now, err := ReadStates(ctx, c, planFor, plans)
	if err != nil && len(c.Sources)+len(planFor) == 0 && c.Options.Workspace+c.Options.DefaultWorkspace == "" {
		return alone(plans)
	}
	return now, err
}

func alone(plans *Input) (*States, error) {
	now := &States{Config: plans.config, Stacks: plans.stacks, places: map[*plan.Plan]int{}}
	return now, now.place(plans.Plans)
}

// place finds the stack of each plan. If each has a --plan-for, they go together in order. Fewer go to the plans that need one.
func (now *States) place(plans []*plan.Plan) error {
	if len(now.PlanFor) > max(len(plans), 1) {
		return errors.New("--plan-for is given more often than there are plans")
	}
	owners := map[int]*plan.Plan{}
	unused := now.PlanFor
	for _, p := range plans {
		i := slices.IndexFunc(now.Stacks, func(s stack.Stack) bool { return s.Location == p.Name })
		isNamed := i < 0 && len(now.PlanFor) == len(plans)
		var err error
		if i < 0 && !isNamed {
			i, err = p.Stack(now.Stacks, "")
		}
		if isNamed || (err != nil && len(unused) > 0) {
			i, err = p.Stack(now.Stacks, unused[0])
			unused = unused[1:]
		}
		if err != nil {
			return err
		}
		if owners[i] != nil {
			return fmt.Errorf("%s and %s both belong to %s", owners[i].Name, p.Name, now.Stacks[i].Location)
		}
		now.places[p], owners[i] = i, p
	}
	return nil
}

func saved(p *plan.Plan) *tfstate.State   { return p.Saved }
func planned(p *plan.Plan) *tfstate.State { return p.Planned }

// with returns the stacks, with a state of each plan in place of the one that it was made from.
func (now *States) with(plans []*plan.Plan, stateOf func(*plan.Plan) *tfstate.State) []stack.Stack {
	stacks := slices.Clone(now.Stacks)
	for _, p := range plans {
		stacks[now.places[p]].State = stateOf(p)
	}
	return stacks
}

// StackOf returns the stack that a plan was made from.
func (now *States) StackOf(p *plan.Plan) stack.Stack { return now.Stacks[now.places[p]] }

// Before returns the inventory as it was at an input. It counts even if it would be refused, or the run after a repair would fail.
func (now *States) Before(in *Input, tell func(mapping.Decision)) (*build.Outcome, error) {
	c, stacks := in.config, in.stacks
	switch {
	case in.inventory != nil:
		return in.outcome()
	case in.Plans != nil:
		c, stacks = withoutNewOutputs(now.Config, now.with(in.Plans, saved))
		return build.MapWithProfiles(build.AllowingEmpty(c), stacks, tell)
	case in.isCopy && len(now.Stacks) > 0:
		i, err := plan.StackOfCopy(in.stacks[0], now.Stacks, cmp.Or(now.PlanFor...))
		if err != nil {
			return nil, err
		}
		c, stacks = now.Config, slices.Clone(now.Stacks)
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
func (now *States) After(plans []*plan.Plan, tell func(mapping.Decision)) (*build.Outcome, error) {
	stacks := now.with(plans, planned)
	emptied := now.emptied(plans)
	for _, p := range plans {
		s := &stacks[now.places[p]]
		s.IsPlanned, s.EmptiedPools = true, emptied[s.Location]
	}
	// An address that is not known yet is in no range, and a rule may fail on a value that is not known yet.
	c := build.AllowingEmpty(now.Config)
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
	after.Warnings = append(after.Warnings, now.ShrinkingPools(plans)...)
	return after, nil
}
