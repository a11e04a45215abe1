package describe

import (
	"fmt"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/hosts/reference"
	"github.com/tf-inventory/tf-inventory/internal/text/hint"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/mapping/internal/claim"
	"github.com/tf-inventory/tf-inventory/mapping/internal/draft"
	"github.com/tf-inventory/tf-inventory/mapping/internal/trace"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A StateVar is a variable whose value is in a state.
type StateVar struct {
	Name      string
	Reference *reference.Reference
}

// setStateVars gives each of the hosting states' groups its values.
func setStateVars(d *draft.Draft, hosting []*claim.Source, groups *stateGroups, o *Options) {
	for _, v := range o.StateVars {
		holders := slices.DeleteFunc(slices.Clone(d.Sources), func(s *claim.Source) bool { return !v.Reference.IsIn(s.State) })
		for _, source := range hosting {
			if err := v.set(d, source, holders, groups.of(source), o); err != nil {
				d.Refuse("state_vars."+v.Name, trace.Blame("state_vars."+v.Name, err))
				break
			}
		}
	}
}

func (v StateVar) set(d *draft.Draft, source *claim.Source, holders []*claim.Source, g *draft.Group, o *Options) error {
	holder, err := v.holderFor(source, holders, d.Sources)
	if err != nil {
		return err
	}
	found, err := v.Reference.Resolve(holder.State, o.Catalog)
	if err != nil {
		return fmt.Errorf("%s: %w", holder.Name, err)
	}
	from := v.Reference.String() + " in " + holder.Name
	g.Set(v.Name, found.Value, from)
	if found.IsSensitive {
		g.Sensitive = append(g.Sensitive, []string{v.Name})
	}
	d.Remark(trace.Remark{Source: source.Name, Subject: v.Name, Verdict: trace.Value, Reason: from})
	return nil
}

// holderFor returns a state itself if it has the value, or else the one other that has it and agrees with it.
func (v StateVar) holderFor(source *claim.Source, holders, all []*claim.Source) (*claim.Source, error) {
	if slices.Contains(holders, source) {
		return source, nil
	}
	agreeing := source.Agreeing(holders)
	switch {
	case len(agreeing) == 1:
		return agreeing[0], nil
	case len(agreeing) > 1:
		return nil, hint.Errorf("the hosts of %s could take %s from any of %s", source.Name, v.Reference, names(agreeing)).
			Hint(`tell the states apart with a named wildcard in "sources", such as envs/{env}/*`)
	case len(holders) > 0:
		return nil, fmt.Errorf("the hosts of %s have no %s: it is only in %s, of another environment or workspace", source.Name, v.Reference, names(holders))
	}
	var states []*tfstate.State
	for _, s := range all {
		states = append(states, s.State)
	}
	return nil, v.Reference.NotFound(states)
}

func names(sources []*claim.Source) string {
	var list []string
	for _, s := range sources {
		list = append(list, s.Name)
	}
	return words.List(list, 4)
}

// borrowOutputs lets the hosting states see the outputs of their neighbours without hosts, such as a database's state.
func borrowOutputs(d *draft.Draft, hosting []*claim.Source) {
	lenders := slices.DeleteFunc(slices.Clone(d.Sources), func(s *claim.Source) bool { return slices.Contains(hosting, s) })
	for _, source := range hosting {
		var offered claim.Outputs
		offers := map[string]int{}
		for _, lender := range lenders {
			if lender.IsNear(source) && lender.AgreesWith(source) {
				offered = append(offered, lender.Outputs...)
			}
		}
		for _, out := range slices.Concat(source.Outputs, offered) {
			offers[out.Name]++
		}
		d.Lend(source, slices.DeleteFunc(offered, func(out tfstate.Output) bool { return offers[out.Name] > 1 }))
	}
}
