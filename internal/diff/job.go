package diff

import (
	"context"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/plan"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// A Job compares two inputs.
type Job struct {
	Old, New string // without New, a plan is previewed, and anything else is compared with the present
	PlanFor  []string
}

// Run returns the differences, and the warnings of the new side.
func (j Job) Run(ctx context.Context, c *config.Config) (_ *Report, warnings []string, err error) {
	older, err := ReadInput(ctx, c, build.Lean, j.Old)
	if err != nil {
		return nil, nil, err
	}
	newer := older
	if j.New != "" {
		if newer, err = ReadInput(ctx, c, build.Lean, j.New); err != nil {
			return nil, nil, err
		}
	}
	states, err := j.states(ctx, c, older, newer)
	if err != nil {
		return nil, nil, err
	}
	roles := [2]Roles{{}, {}}
	before, err := states.Before(older, roles[0].noting(older.value))
	if err != nil {
		return nil, nil, err
	}
	after, err := j.after(c, states, newer, roles[1].noting(newer.value))
	if err != nil {
		return nil, nil, err
	}
	var now *build.Outcome // what the sources mark, for an inventory that has no marks
	if older.inventory != nil || newer.inventory != nil {
		now = after
		if states.Config == nil {
			now, warnings = present(ctx, c)
		}
	}
	report := compare(before.Inventory, after.Inventory, roles, secretsOf(now, before.Stacks, after.Stacks, states.Stacks, newer.stacks))
	if older == newer && newer.Plans != nil {
		doomed, err := states.Doomed(newer.Plans, before, report)
		if err != nil {
			return nil, nil, err
		}
		report.Mark(doomed)
	}
	for _, p := range newer.Plans {
		report.Unknown = append(report.Unknown, p.Unknown...)
		report.markUnknownAddresses()
	}
	for _, warning := range after.Warnings {
		warnings = append(warnings, plan.ShowUnknown(warning))
	}
	return report, warnings, after.Refused()
}

func (j Job) states(ctx context.Context, c *config.Config, older, newer *Input) (*States, error) {
	switch {
	case newer.Plans != nil:
		states, err := StatesForPlans(ctx, c, j.PlanFor, newer)
		if err != nil || older == newer {
			return states, err
		}
		return states, states.place(older.Plans)
	case j.New == "":
		return ReadStates(ctx, c, j.PlanFor, older)
	case older.Plans != nil:
		return alone(older)
	}
	return &States{}, nil // two inputs that are whole need no other
}

func (j Job) after(c *config.Config, states *States, newer *Input, tell func(mapping.Decision)) (*build.Outcome, error) {
	switch {
	case newer.Plans != nil:
		return states.After(newer.Plans, nil)
	case j.New == "":
		return build.Map(build.AllowingEmpty(c), states.Stacks, nil) // before the first apply, or after a destroy
	case newer.inventory != nil:
		return newer.outcome()
	}
	return build.Map(build.AllowingEmpty(newer.config), newer.stacks, tell)
}

// noting returns a trace that fills in the roles of the environment with a wildcard's value, or nil if that is "".
// A host's role is its Terraform address, with its source if several have that address.
func (roles Roles) noting(value string) func(mapping.Decision) {
	if value == "" {
		return nil
	}
	return func(d mapping.Decision) {
		if d.Verdict == mapping.IsHost || d.Verdict == mapping.NameOnly {
			roles[d.Host] = [2]string{d.Subject + " in " + strings.ReplaceAll(d.Source, value, ""), d.Subject}
		}
	}
}
