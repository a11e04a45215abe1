package initialize

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/ansible/project"
	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/jobs/adopt"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// adopt is init --from for a static inventory.
func (j Job) adopt(ctx context.Context, report *report) error {
	old, err := readOldFiles(j.From)
	if err != nil {
		return cmp.Or(faultOfPluginFile(j.From), err)
	}
	j.Target = cmp.Or(j.Target, filepath.Join(old.home, config.ExecutableName))
	here := project.Find()
	d, replaces, err := j.prepareAdoption(ctx, here)
	if err != nil {
		return err
	}
	if d.stacks == nil {
		return d.noHosts
	}
	if old.Inventory == nil {
		if old.Inventory, err = readRendered(j.From, d.stacks); err != nil {
			return err
		}
	}
	var built *build.Outcome // of the last trial, which is the config
	job, err := d.adoption(old, here, func(trial *build.Outcome) { built = trial })
	if err != nil {
		return err
	}
	adopted, err := adopt.Adopt(job)
	if err != nil {
		return err
	}
	if err := j.write(ctx, job.Config, replaces); err != nil {
		return err
	}

	report.wrote(j.Target, d.Sources)
	report.hosts(adopted.Result)
	report.WriteString(adopted.Report)
	report.choices(d.choices)
	whole, _ := here.WithCompanions(j.Target, adopted.Result.Inventory) // stepLeft speaks of the old one
	report.misses(here.Book.Misses(whole, adopted.MeantEmpty...), "In the config, members fills a group, or with [] says that it is meant to be empty.")
	return j.finishAdoption(ctx, report, built, old, here)
}

// prepareAdoption settles on the sources. The target must be free, or have what a plain init wrote, which may be replaced.
func (j Job) prepareAdoption(ctx context.Context, here *project.Project) (d *draft, replaces bool, err error) {
	if len(j.Sources) == 0 {
		j.Sources = sourcesOf(j.Target, config.ExecutableName)
	}
	d, err = j.findSources(ctx, commandLine("tf-inventory", "init", "--from", j.From))
	if err != nil {
		return nil, false, err
	}
	if info, err := os.Lstat(j.Target); err == nil && info.Mode().IsRegular() {
		text, _ := os.ReadFile(j.Target)
		plain := d.plainDocument(here).String()
		if slices.Contains([]string{d.document().String(), plain, plain + d.signInOffer()}, string(text)) {
			return d, true, nil
		}
	}
	return d, false, checkFree(j.Target)
}

// sourcesOf returns the sources that an earlier init was given, from the first of the configs that has any.
func sourcesOf(configs ...string) []string {
	for _, path := range slices.DeleteFunc(configs, func(path string) bool { return !config.Is(path) }) {
		earlier, err := config.Load(path, nil)
		if err != nil || len(earlier.Sources) == 0 || slices.ContainsFunc(earlier.Sources, func(s source.Spec) bool { return s.Path == "" }) {
			continue
		}
		var sources []string
		for _, s := range earlier.Sources {
			if !strings.Contains(s.Path, "://") && earlier.Dir() != "." {
				s.Path = files.Resolve(s.Dir, s.Path)
			}
			sources = append(sources, s.Path)
		}
		return sources
	}
	return nil
}

// adoption returns the job that completes the config. tried is told of each trial.
func (d *draft) adoption(old *oldInventory, here *project.Project, tried func(*build.Outcome)) (adopt.Job, error) {
	flagged, err := d.parse(d.document())
	if err != nil {
		return adopt.Job{}, err
	}
	dirs := append([]string{old.home}, here.Book.Dirs()...)
	job := adopt.Job{
		Name:   filepath.Base(old.name),
		Old:    old.Inventory,
		Config: d.document("vars"),
		Vars:   flagged.Rules.Vars,
		Around: setup.Surroundings(dirs...),
		Idle:   idleGroups(here, old.Inventory),
	}
	for _, s := range d.stacks {
		job.States = append(job.States, s.State)
	}
	job.Build = func(document *config.Document) (*mapping.Result, error) {
		c, err := d.parse(document)
		if err != nil {
			return nil, fmt.Errorf("%s cannot be adopted, and nothing was written: %w", old.name, err)
		}
		built, err := build.MapWith(build.AllowingEmpty(c), d.stacks, job.Around, func(mapping.Decision) {})
		if err != nil {
			return nil, err
		}
		tried(built)
		return built.Result, nil
	}
	job.FileVars, err = setup.GroupVariables(dirs...)
	return job, cmp.Or(err, job.Around.Check(old.Inventory))
}

// idleGroups returns the groups that plays name and that an inventory does not have at all.
func idleGroups(here *project.Project, inv *inventory.Inventory) []string {
	var known []string
	for _, g := range inv.Groups {
		known = append(known, g.Name)
	}
	return playbook.Unknown(here.Book.Misses(inv, known...))
}

// finishAdoption ends the report with the steps that are left.
func (j Job) finishAdoption(ctx context.Context, report *report, built *build.Outcome, old *oldInventory, here *project.Project) error {
	if err := configureAnsible(ctx, j.Target, report); err != nil {
		return err
	}
	if step := stepLeft(old, here.Ansible, j.Target); step != "" {
		report.printf("\n%s\n", step)
	}
	explain := []string{"tf-inventory", "explain"}
	if j.Target != config.ExecutableName {
		explain = append(explain, "--config", j.Target)
	}
	if here.Playbook() != "" {
		explain = append(explain, "--playbook", here.Playbook())
	}
	report.printf("\nTo check: %s\n", commandLine(explain...))
	report.next(here, j.Target, built)
	return nil
}
