package drift

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/plan"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/source/cli"
	"github.com/tf-inventory/tf-inventory/internal/source/pattern"
	"github.com/tf-inventory/tf-inventory/internal/stack"
)

// A Job is what the user asked for.
type Job struct {
	Playbooks, PlanArgs, PlaybookArgs, Ignored []string
	Webhook                                    string // may be empty
}

// Run goes on after a failure, so that one broken directory hides no drift in the others.
func (j Job) Run(ctx context.Context, c *config.Config) (_ *Report, warnings []string) {
	report := NewReport()
	warnings = j.check(ctx, c, report)
	if j.Webhook != "" && (report.Drift || len(report.Errors) > 0) {
		ctx, cancel := backend.WithTimeout(ctx, source.WithDefaults(c.Options).Timeout, 0)
		defer cancel()
		if err := report.Post(ctx, j.Webhook); err != nil {
			report.Fail(err.Error(), nil)
		}
	}
	return report, warnings
}

func (j Job) check(ctx context.Context, c *config.Config, report *Report) (warnings []string) {
	// There is nothing to plan before the first apply.
	stacks, err := build.Read(ctx, c.With(func(c *config.Config) { c.Rules.AllowEmpty = c.Rules.AllowEmpty && j.Playbooks != nil }), build.Lean)
	if err = cmp.Or(build.WithAdvice(c, err), errors.Join(stack.Refusals(stacks)...)); err != nil {
		report.Fail("reading the state", err)
		return nil
	}
	finder := &cli.Finder{Binary: c.Options.Binary, Install: c.Options.InstallTerraform}
	for i, s := range stacks {
		p, err := j.plan(ctx, c, report, finder, s)
		if err != nil {
			report.Fail(fmt.Sprintf("planning %s (%s)", cmp.Or(s.Dir, s.Location), cmp.Or(s.Workspace, "default")), source.Redact(err))
		}
		if p != nil && p.HasDrift {
			report.addChangedMachines(c, stacks, i, p)
		}
	}
	report.Ignore(j.Ignored)
	if len(j.Playbooks) == 0 {
		return nil
	}
	built, err := build.Map(c, stacks, nil)
	if err == nil {
		err = built.Refused()
	}
	if err != nil {
		report.Fail("reading the state", build.WithAdvice(c, err))
		return nil
	}
	for _, playbook := range j.Playbooks {
		if err := report.Check(ctx, built, playbook, j.PlaybookArgs); err != nil {
			report.Fail("checking "+playbook, err)
		}
	}
	return built.Warnings
}

// plan returns no plan for a remote run.
func (j Job) plan(ctx context.Context, c *config.Config, report *Report, finder *cli.Finder, s stack.Stack) (*plan.Plan, error) {
	if s.Dir == "" {
		return nil, hint.Errorf("only a Terraform directory can be planned").Hint("give that as the source")
	}
	binary, err := finder.Find(ctx, s.Programs...)
	if err != nil {
		return nil, err
	}
	values := pattern.Values{"workspace": s.Workspace}
	maps.Copy(values, s.Wildcards)
	args := make([]string, len(j.PlanArgs))
	for i, arg := range j.PlanArgs {
		args[i] = pattern.Fill(arg, values)
	}
	terraform := &cli.Terraform{Binary: binary, Dir: s.Dir, Limit: source.WithDefaults(c.Options).MaxSize}
	if s.RunsRemotely {
		return nil, report.PlanRemotely(ctx, terraform, s.Workspace, args)
	}
	return report.Plan(ctx, terraform, s.Workspace, args)
}
