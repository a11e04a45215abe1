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
	PlanFor  string
}

// Run returns the differences, and the warnings of the new side.
func (j Job) Run(ctx context.Context, c *config.Config) (_ *Report, warnings []string, err error) {
	older, err := ReadInput(ctx, c, j.Old)
	if err != nil {
		return nil, nil, err
	}
	newer := older
	if j.New != "" {
		if newer, err = ReadInput(ctx, c, j.New); err != nil {
			return nil, nil, err
		}
	}
	estate := &Estate{} // two inputs that are whole need no other
	switch {
	case newer.Plans != nil:
		estate, err = EstateForPlans(ctx, c, j.PlanFor, newer)
	case j.New == "":
		estate, err = ReadEstate(ctx, c, j.PlanFor, older)
	case older.Plans != nil:
		estate = &Estate{Config: older.config, Stacks: older.stacks}
	}
	if err != nil {
		return nil, nil, err
	}
	oldRoles, newRoles := Roles{}, Roles{}
	before, err := estate.Before(older, oldRoles.noting(older.value))
	if err != nil {
		return nil, nil, err
	}
	var after *build.Outcome
	switch {
	case newer.Plans != nil:
		after, err = estate.After(newer.Plans, nil)
	case j.New == "":
		after, err = build.Map(build.AllowingEmpty(c), estate.Stacks, nil) // before the first apply, or after a destroy
	case newer.inventory != nil:
		after, err = newer.outcome()
	default:
		after, err = build.Map(build.AllowingEmpty(newer.config), newer.stacks, newRoles.noting(newer.value))
	}
	if err != nil {
		return nil, nil, err
	}
	report := CompareEnvironments(before.Inventory, after.Inventory, oldRoles, newRoles)
	for _, p := range newer.Plans {
		report.Unknown = append(report.Unknown, p.Unknown...)
		report.markUnknownAddresses()
	}
	for _, warning := range after.Warnings {
		warnings = append(warnings, plan.ShowUnknown(warning))
	}
	return report, warnings, after.Refused()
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
