package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	tfinventory "github.com/tf-inventory/tf-inventory"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/jobs/drift"
	"github.com/tf-inventory/tf-inventory/internal/jobs/render"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/source/cli"
	"github.com/tf-inventory/tf-inventory/internal/source/pattern"
)

var driftCommand = command{
	name: "drift", arguments: "[SOURCE...]", summary: "report what Terraform and Ansible would change",
	help: `
Run terraform plan in each source directory and workspace and, with --playbook,
ansible-playbook --check. It changes nothing. Exit 0 without drift, 2 with drift,
and 1 on an error, an unreachable host included.

Examples:
  tf-inventory drift --workspace '*'
  tf-inventory drift --playbook site.yml --plan-arg=-var-file=prod.tfvars --format json
  tf-inventory drift 'envs/{env}/*' '--plan-arg=-var-file={env}.tfvars' --ignore '*.tags*'`,
	define: defineDrift,
}

type driftFlags struct {
	playbooks, planArgs, playbookArgs, ignored []string
}

func defineDrift(flags *pflag.FlagSet) func(*session) error {
	var f driftFlags
	flags.StringArrayVar(&f.playbooks, "playbook", nil, "also check the playbook `FILE`; may be repeated")
	flags.StringArrayVar(&f.planArgs, "plan-arg", nil, "pass `ARG` to terraform plan, with the state's own {workspace} and {NAME}; may be repeated")
	flags.StringArrayVar(&f.ignored, "ignore", nil, "leave out changes whose ADDRESS or ADDRESS.ATTRIBUTE matches `GLOB`; may be repeated")
	flags.StringArrayVar(&f.playbookArgs, "playbook-arg", nil, "pass `ARG` to ansible-playbook; may be repeated")
	format := flags.String("format", "text", "the `FORMAT`: text or json")
	webhook := flags.String("webhook-url", "", "post drift and errors to this Slack-compatible `URL` ($TF_INVENTORY_WEBHOOK_URL)")

	return func(s *session) (err error) {
		if *format, err = choose("format", *format, "text", "json"); err != nil {
			return err
		}
		if err := s.configure(s.args); err != nil {
			return err
		}
		report := s.checkDrift(f)
		if url := cmp.Or(*webhook, os.Getenv("TF_INVENTORY_WEBHOOK_URL")); url != "" && (report.Drift || len(report.Errors) > 0) {
			ctx, cancel := context.WithTimeout(s.ctx, 30*time.Second)
			defer cancel()
			if err := report.Post(ctx, url); err != nil {
				report.Fail(err.Error(), nil)
			}
		}
		if len(report.Errors) > 0 {
			return errors.New(strings.TrimSpace(report.Text(false)))
		}
		text := []byte(report.Text(colour()))
		if *format == "json" {
			text, err = json.MarshalIndent(report, "", "  ")
			text = append(text, '\n')
		}
		if err = cmp.Or(err, write(text)); err == nil && report.Drift {
			return errDiffers
		}
		return err
	}
}

// checkDrift goes on after a failure, so that one broken directory hides no drift in the others.
func (s *session) checkDrift(f driftFlags) *drift.Report {
	report := drift.NewReport()
	built, err := s.statesToPlan(len(f.playbooks) > 0)
	if err != nil {
		report.Fail("reading the state", err)
		return report
	}
	finder := &cli.Finder{Binary: s.Binary, Install: s.InstallTerraform}
	for _, l := range built.states {
		if err := s.plan(report, finder, l, f.planArgs); err != nil {
			report.Fail(fmt.Sprintf("planning %s (%s)", cmp.Or(l.Dir, l.Location), cmp.Or(l.Workspace, "default")), err)
		}
	}
	report.Ignore(f.ignored)
	for _, playbook := range f.playbooks {
		text, err := render.Render("yaml", built.Inventory, render.Options{})
		if err == nil {
			err = report.Check(s.ctx, drift.Inventory{YAML: text, Dir: filepath.Dir(s.File)}, playbook, f.playbookArgs)
		}
		if err != nil {
			report.Fail("checking "+playbook, err)
		}
	}
	return report
}

// statesToPlan needs an inventory only for playbooks.
func (s *session) statesToPlan(withInventory bool) (*outcome, error) {
	if withInventory {
		return s.inventory()
	}
	s.Rules.AllowEmpty = false // there is nothing to check before the first apply
	states, err := s.LeanStates(s.ctx)
	if err != nil {
		return nil, s.withNeighbours(err)
	}
	return &outcome{states: states}, refusalsOf(states)
}

func (s *session) plan(report *drift.Report, finder *cli.Finder, l tfinventory.State, args []string) error {
	if l.Dir == "" {
		return errors.New("only a Terraform directory can be planned; give that as the source")
	}
	binary, err := finder.Find(s.ctx, l.Programs...)
	if err != nil {
		return err
	}
	plan := report.Plan
	if l.RunsRemotely {
		plan = report.PlanRemotely
	}
	return source.Redact(plan(s.ctx, &cli.Terraform{Binary: binary, Dir: l.Dir, Limit: s.MaxSize}, l.Workspace, argsFor(l, args)))
}

// argsFor fills in a state's own workspace and wildcards.
func argsFor(state tfinventory.State, args []string) []string {
	values := pattern.Values{"workspace": state.Workspace}
	maps.Copy(values, state.Wildcards)
	filled := make([]string, len(args))
	for i, arg := range args {
		filled[i] = pattern.Fill(arg, values)
	}
	return filled
}
