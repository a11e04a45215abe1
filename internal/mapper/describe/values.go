package describe

import (
	"fmt"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/internal/reference"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// setStateVars gives each of the hosting states' groups its values.
func setStateVars(d *draft.Draft, hosting []*draft.Source, groups *stateGroups, o *options.Options) {
	if len(o.References) == 0 {
		return
	}
	indexes := map[*draft.Source]*reference.Index{}
	for _, source := range d.Sources {
		indexes[source] = reference.NewIndex(source.State, source.Current, source.Secrets)
	}
	for _, v := range o.References {
		holders := lists.Filter(d.Sources, func(s *draft.Source) bool { return v.Reference.IsIn(indexes[s]) })
		for _, source := range hosting {
			holder, err := holderOf(v.Reference, source, holders, d.Sources)
			if err == nil {
				err = setStateVar(d, v, source, holder, indexes[holder], groups.of(source), o)
			}
			if err != nil {
				d.RefuseRule("state_vars."+v.Name, err)
				break
			}
		}
	}
}

func setStateVar(d *draft.Draft, v options.StateVar, source, holder *draft.Source, index *reference.Index, g *draft.Group, o *options.Options) error {
	found, err := v.Reference.Resolve(index, o.Catalog)
	if err != nil {
		return fmt.Errorf("%s: %w", holder.Location, err)
	}
	from := v.Reference.String() + " in " + holder.Location
	g.Set(v.Name, found.Value, from)
	if found.IsSensitive {
		g.Sensitive = append(g.Sensitive, []string{v.Name})
	}
	d.AddVerdicts(source.Decide(v.Name, mapping.Value, from))
	return nil
}

// holderOf returns a state itself if it has the value, or else the one other that has it and agrees with it.
func holderOf(ref *reference.Reference, source *draft.Source, holders, all []*draft.Source) (*draft.Source, error) {
	if slices.Contains(holders, source) {
		return source, nil
	}
	agreeing := source.Agreeing(holders)
	switch {
	case len(agreeing) == 1:
		return agreeing[0], nil
	case len(agreeing) > 1:
		return nil, hint.Errorf("the hosts of %s could take %s from any of %s", source.Location, ref, names(agreeing)).
			Hint(`distinguish the states with a named wildcard in "sources", such as envs/{env}/*`)
	case len(holders) > 0:
		return nil, fmt.Errorf("the hosts of %s have no %s: it is only in %s, of another environment or workspace", source.Location, ref, names(holders))
	}
	return nil, ref.NotFound(lists.Map(all, func(s *draft.Source) *tfstate.State { return s.State }))
}

func names(sources []*draft.Source) string {
	return words.List(lists.Map(sources, func(s *draft.Source) string { return s.Location }), 4)
}

// borrowOutputs lets the hosting states see the outputs of their neighbours without hosts, such as a database's state.
func borrowOutputs(d *draft.Draft, hosting []*draft.Source) {
	lenders := lists.Filter(lists.Without(d.Sources, hosting), func(s *draft.Source) bool { return len(s.Outputs) > 0 })
	offers := map[string]draft.Outputs{} // states in one place get the same
	for _, source := range hosting {
		place := fmt.Sprintf("%q %q %q", source.Folder, source.Workspace, source.Environment)
		offered, isKnown := offers[place]
		if !isKnown {
			offered = offeredTo(source, lenders)
			offers[place] = offered
		}
		isOwn := map[string]bool{}
		for _, out := range source.Outputs {
			isOwn[out.Name] = true
		}
		d.Lend(source, slices.DeleteFunc(slices.Clone(offered), func(out tfstate.Output) bool { return isOwn[out.Name] }))
	}
}

// offeredTo returns the outputs that just one of a state's neighbours has.
func offeredTo(source *draft.Source, lenders []*draft.Source) draft.Outputs {
	var offered draft.Outputs
	for _, lender := range lenders {
		if lender.IsNear(source) && lender.AgreesWith(source) {
			offered = append(offered, lender.Outputs...)
		}
	}
	counts := map[string]int{}
	for _, out := range offered {
		counts[out.Name]++
	}
	return slices.DeleteFunc(offered, func(out tfstate.Output) bool { return counts[out.Name] > 1 })
}
