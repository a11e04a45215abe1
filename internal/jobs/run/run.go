// Package run is the Ansible half of a pipeline. It leaves every machine as a full run would, and plays only on the hosts that a change can reach.
//
// It reads the state and what to compare it with (comparison.go), selects the hosts whose fingerprints differ (selection.go),
// starts Ansible once with a limit (play.go), and records the hosts on which every play ran to its end (save.go).
package run

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/ansible/project"
	"github.com/tf-inventory/tf-inventory/internal/ansible/scan"
	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/diff"
	"github.com/tf-inventory/tf-inventory/internal/finding"
	"github.com/tf-inventory/tf-inventory/internal/fingerprint"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/runner"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/internal/wait"
)

// A Job is what the user asked for.
type Job struct {
	Playbooks []string
	Args      []string // for ansible-playbook

	Since, RemovedBy, PlanFor []string // only plans can be several
	Only, Also                []string
	Save                      string

	DryRun, NoWait, NoFacts bool
	Waiting                 wait.Job

	Tell func(line string) // reports to the user, on stderr
}

// A run is a job with what it has found out so far.
type run struct {
	*Job
	options runner.Options
	ansible setup.Config
	book    *playbook.Book

	comparison
	inventories *project.Inventories
	project     *scan.Project
	graph       *fingerprint.Graph
	fingerprints
	selection
}

// Run returns the selected hosts, by name. If Ansible fails, the error is a *child.ExitError.
func (j *Job) Run(ctx context.Context, c *config.Config) ([]string, error) {
	r := &run{Job: j, ansible: setup.Load()}
	var err error
	if r.options, err = runner.ParseOptions(j.Args); err != nil {
		return nil, err
	}
	if err := r.checkOptions(); err != nil {
		return nil, err
	}
	if r.book, err = playbook.ReadBook(r.ansible, j.Playbooks); err != nil {
		return nil, err
	}
	// The lock comes before the state, so that a run that had to wait works from the latest one.
	unlock, err := r.lockRecord(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()

	err = r.compare(ctx, j.Waiting.Config(c))
	j.Waiting.Status("")
	if err != nil {
		return nil, err
	}
	for _, warning := range append(r.built.Warnings, stack.UncheckedLocks(r.built.Stacks)...) {
		j.Tell("warning: " + warning)
	}
	if err := r.readProject(ctx); err != nil {
		return nil, err
	}
	if err := r.selectHosts(); err != nil {
		return nil, err
	}
	j.Tell(r.summary())
	if !j.DryRun {
		err = r.playAndSave(ctx)
	}
	return slices.Sorted(maps.Keys(r.selected)), err
}

// since returns the argument of --since, unless that is several plans.
func (j *Job) since() string {
	if len(j.Since) != 1 {
		return ""
	}
	return j.Since[0]
}

// isUsersChoice reports whether the user chose the hosts by their kind of change, so that none is added.
func (j *Job) isUsersChoice() bool { return len(j.RemovedBy) > 0 || len(j.Only) > 0 }

func (r *run) checkOptions() error {
	selects := len(r.Since) > 0 || len(r.RemovedBy) > 0
	switch {
	case len(r.Playbooks) == 0:
		return hint.Errorf("run requires a playbook").Hint("see tf-inventory run --help")
	case len(r.Since) > 0 && len(r.RemovedBy) > 0:
		return hint.Errorf("--since and --removed-by cannot be combined").Hint("run with --removed-by before the apply, and with --since after it")
	case !selects && (len(r.Only)+len(r.Also) > 0 || len(r.PlanFor) > 0):
		return errors.New("--only, --also and --plan-for need --since or --removed-by")
	case len(r.Since) > 0 && slices.Contains(r.Only, diff.Removed):
		return hint.Errorf("--only removed cannot be combined with --since, as those hosts are gone").Hint("run with --removed-by before the apply")
	case r.Save == "":
		return nil
	}
	var conflict string
	switch partial := r.options.With(runner.Narrows, runner.Tries, runner.Lists); {
	case len(r.RemovedBy) > 0:
		conflict = "removed-by"
	case r.DryRun:
		conflict = "dry-run"
	case len(partial) > 0:
		conflict = partial[0].Name
	default:
		return nil
	}
	return hint.Errorf("--save cannot be combined with --%s, as the next run would skip what this one leaves undone", conflict).Hint("omit one of them")
}

// readProject finds the other inventories, and what each play uses.
func (r *run) readProject(ctx context.Context) (err error) {
	c := r.built.Config
	r.inventories, err = project.LoadInventories(r.ansible, runner.InventoryPath(c), r.built.Inventory, r.options.Values("inventory"))
	if err != nil {
		return err
	}
	// allow_empty says that there may be nothing to do, and only Ansible knows the hosts of a dynamic inventory.
	if len(r.built.Inventory.Hosts) > 0 && len(r.inventories.Dynamic) == 0 {
		if err := finding.Refuse(finding.PlaysWithoutHosts(r.book, r.inventories.Whole, r.built)); err != nil {
			return err
		}
	}
	getter := &build.Getter{Config: c, Detail: build.Whole}
	r.project = scan.Request{
		Book:             r.book,
		Ansible:          r.ansible,
		Inventory:        r.built.Inventory,
		Static:           r.inventories.Static,
		Dynamic:          r.inventories.Dynamic,
		InventorySources: r.inventories.Sources,
		Arguments:        r.options.With(runner.Configures, runner.Narrows).Words(),
		ExtraVars:        r.options.Values("extra-vars"),
		ModulePaths:      r.options.Values("module-path"),
		Ignored:          slices.Concat(r.Since, r.RemovedBy, []string{r.Save}),
		Lookup: func(reference string) ([]byte, error) {
			found, err := getter.Get(ctx, reference)
			return jsonvar.Plain(found.Value), err
		},
	}.Run()
	r.graph = fingerprint.New(r.project, r.inventories.Whole, r.dynamic())
	return nil
}

func (r *run) dynamic() fingerprint.Dynamic {
	if len(r.inventories.Dynamic) == 0 {
		return fingerprint.Dynamic{}
	}
	return fingerprint.Dynamic{File: r.inventories.Dynamic[0], Regroups: r.inventories.Regroups}
}

func (r *run) playAndSave(ctx context.Context) error {
	if !r.startsAnsible() {
		return r.save(ctx, nil)
	}
	ansible, err := runner.New(r.built.Config, r.built.Inventory, r.inventories.Sources)
	if err != nil {
		return err
	}
	defer ansible.Close()
	args, err := r.arguments(ansible)
	if err != nil {
		return err
	}
	if len(r.options.With(runner.Lists)) > 0 {
		return ansible.Play(ctx, args...)
	}
	learnKeys, err := r.pinKeys(ctx, ansible)
	if err != nil {
		return err
	}
	r.awaitHostsWithoutShell(ctx)
	// A change that fails halfway is then repaired, even if it is reverted first.
	if err := r.save(ctx, nil); err != nil {
		return err
	}
	report, failure := ansible.Run(ctx, r.ansibleJob(), r.Waiting.Status, args...)
	learnKeys()
	undone := r.findUndone(report)
	r.reportOutcome(report, undone)
	if err := r.save(context.WithoutCancel(ctx), r.doneBut(undone)); err != nil {
		return fmt.Errorf("the plays have run, but %w", err)
	}
	return exitError(report, failure)
}
