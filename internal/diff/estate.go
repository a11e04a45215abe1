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

// An Estate is the states that the config's sources have now. A plan, or an older copy of a state, replaces one of them.
type Estate struct {
	Config  *config.Config
	Stacks  []stack.Stack
	PlanFor []string // the sources that they replace; empty to work that out

	places map[*plan.Plan]int // in Stacks
}

// ReadEstate reads the present states, in as much detail as an input needs, and finds those of its plans.
func ReadEstate(ctx context.Context, c *config.Config, planFor []string, in *Input) (*Estate, error) {
	e := &Estate{Config: c, PlanFor: planFor, places: map[*plan.Plan]int{}}
	var err error
	switch {
	case in.Plans != nil:
		e.Stacks, err = build.ReadForPlan(ctx, c, in.detail, planFor)
	case in.isCopy:
		e.Stacks, err = build.Read(ctx, c, build.Lean|build.Plans)
	default:
		e.Stacks, err = build.Read(ctx, c, build.Lean)
	}
	if err != nil {
		return nil, build.WithAdvice(c, err)
	}
	if err := errors.Join(stack.Refusals(e.Stacks)...); err != nil {
		return nil, err
	}
	return e, e.place(in.Plans)
}

// EstateForPlans is ReadEstate for a preview. Without configured sources, the plans stand alone unless their state is at hand.
func EstateForPlans(ctx context.Context, c *config.Config, planFor []string, plans *Input) (*Estate, error) {
	if len(c.Sources) == 0 && !workdir.HasState(".") {
		return alone(plans)
	}
	e, err := ReadEstate(ctx, c, planFor, plans)
	if err != nil && len(c.Sources)+len(planFor) == 0 && c.Options.Workspace+c.Options.DefaultWorkspace == "" {
		return alone(plans)
	}
	return e, err
}

func alone(plans *Input) (*Estate, error) {
	e := &Estate{Config: plans.config, Stacks: plans.stacks, places: map[*plan.Plan]int{}}
	return e, e.place(plans.Plans)
}

// place finds the stack of each plan. If each has a --plan-for, they go together in order. Fewer go to the plans that need one.
func (e *Estate) place(plans []*plan.Plan) error {
	if len(e.PlanFor) > max(len(plans), 1) {
		return errors.New("--plan-for is given more often than there are plans")
	}
	owners := map[int]*plan.Plan{}
	unused := e.PlanFor
	for _, p := range plans {
		i := slices.IndexFunc(e.Stacks, func(s stack.Stack) bool { return s.Location == p.Name })
		isNamed := i < 0 && len(e.PlanFor) == len(plans)
		var err error
		if i < 0 && !isNamed {
			i, err = p.Stack(e.Stacks, "")
		}
		if isNamed || (err != nil && len(unused) > 0) {
			i, err = p.Stack(e.Stacks, unused[0])
			unused = unused[1:]
		}
		if err != nil {
			return err
		}
		if owners[i] != nil {
			return fmt.Errorf("%s and %s both belong to %s", owners[i].Name, p.Name, e.Stacks[i].Location)
		}
		e.places[p], owners[i] = i, p
	}
	return nil
}

func saved(p *plan.Plan) *tfstate.State   { return p.Saved }
func planned(p *plan.Plan) *tfstate.State { return p.Planned }

// with returns the stacks, with a state of each plan in place of the one that it was made from.
func (e *Estate) with(plans []*plan.Plan, stateOf func(*plan.Plan) *tfstate.State) []stack.Stack {
	stacks := slices.Clone(e.Stacks)
	for _, p := range plans {
		stacks[e.places[p]].State = stateOf(p)
	}
	return stacks
}

// StackOf returns the stack that a plan was made from.
func (e *Estate) StackOf(p *plan.Plan) stack.Stack { return e.Stacks[e.places[p]] }

// Before returns the inventory as it was at an input. It counts even if it would be refused, or the run after a repair would fail.
func (e *Estate) Before(in *Input, tell func(mapping.Decision)) (*build.Outcome, error) {
	c, stacks := in.config, in.stacks
	switch {
	case in.inventory != nil:
		return in.outcome()
	case in.Plans != nil:
		c, stacks = withoutNewOutputs(e.Config, e.with(in.Plans, saved))
		return build.MapWithProfiles(build.AllowingEmpty(c), stacks, tell)
	case in.isCopy && len(e.Stacks) > 0:
		i, err := plan.StackOfCopy(in.stacks[0], e.Stacks, cmp.Or(e.PlanFor...))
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
	stacks := e.with(plans, planned)
	emptied := e.emptied(plans)
	for _, p := range plans {
		s := &stacks[e.places[p]]
		s.IsPlanned, s.EmptiedPools = true, emptied[s.Location]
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
	after.Warnings = append(after.Warnings, e.ShrinkingPools(plans)...)
	return after, nil
}
