package initialize

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/adopt"
	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/ansible/project"
	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// adopt is init --from for a static inventory.
func (j Job) adopt(ctx context.Context, report *report) error {
	old, err := readOldFiles(j.From)
	if err != nil {
		return cmp.Or(pluginFileError(j.From), err)
	}
	j.Target = cmp.Or(j.Target, filepath.Join(old.home, config.ExecutableName))
	here := project.Find()
	here.AddBelow(old.home)
	d, err := j.findPairingSources(ctx, old, here)
	if err != nil {
		return err
	}
	earlier, err := d.earlierConfigs(here)
	if err != nil {
		return err
	}
	if err := d.keepPairedStates(old, here); err != nil {
		return err
	}
	job, err := d.adoption(old, here)
	if err != nil {
		return err
	}
	adopted, err := adopt.Adopt(job)
	if err != nil {
		return err
	}
	if err := j.write(ctx, job.Config, earlier.isAtTarget); err != nil {
		return err
	}

	report.wrote(j.Target, d.Sources)
	report.hosts(adopted.Built.Result)
	report.WriteString(adopted.Report)
	if len(old.Skipped) > 0 {
		report.printf("\nThese are programs or plugins' files, and were skipped, so what they add was not compared:\n  %s\n", strings.Join(old.Skipped, "\n  "))
	}
	report.choices(d.choices)
	whole, _ := here.WithCompanions(j.Target, adopted.Built.Inventory) // the last line speaks of the old one
	report.misses(here.Book.Misses(whole, adopted.Built.Config.MeantEmpty()...), "In the config, members fills a group, or with [] says that it is meant to be empty.")
	return j.finishAdoption(ctx, report, adopted.Built, old, earlier, here)
}

// readForAdoption reads the sources that are given, else those of an earlier init, else those that are found.
func (j Job) readForAdoption(ctx context.Context) (*draft, error) {
	if len(j.Sources) == 0 {
		j.Sources = sourcesOf(j.Target, config.ExecutableName)
	}
	return j.findSources(ctx, j.command())
}

func (j Job) command() string { return commandLine("tf-inventory", "init", "--from", j.From) }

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

// adoption returns the job that completes the config.
func (d *draft) adoption(old *oldInventory, here *project.Project) (adopt.Job, error) {
	flagged, err := d.parse(d.document())
	if err != nil {
		return adopt.Job{}, err
	}
	inv, err := old.inventory(d.stacks)
	if err != nil {
		return adopt.Job{}, err
	}
	dirs := append([]string{old.home}, here.Book.Dirs()...)
	job := adopt.Job{
		Name:            filepath.Base(old.name),
		Old:             inv,
		Retyped:         old.Retyped,
		Stacks:          d.stacks,
		Config:          d.document("vars"),
		Vars:            flagged.Rules.Vars,
		AnsibleSettings: setup.AnsibleSettings(dirs...),
		Idle:            idleGroups(here, inv),
	}
	job.Parse = func(document *config.Document) (*config.Config, error) {
		c, err := d.parse(document)
		if err != nil {
			return nil, fmt.Errorf("%s cannot be adopted, and nothing was written: %w", old.name, err)
		}
		return c, nil
	}
	job.Files, err = setup.VarsEntries(dirs...)
	return job, cmp.Or(err, job.AnsibleSettings.Check(inv))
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
func (j Job) finishAdoption(ctx context.Context, report *report, built *build.Outcome, old *oldInventory, earlier earlierConfigs, here *project.Project) error {
	if err := earlier.clear(j.Target, report); err != nil {
		return err
	}
	if err := configureAnsible(ctx, j.Target, report); err != nil {
		return err
	}
	advice, moves := stepsLeft(old, setup.Load(), j.Target)
	if advice != "" {
		report.printf("\n%s\n", advice)
	}
	check := []string{"tf-inventory", "check"}
	if j.Target != config.ExecutableName {
		check = append(check, "--config", j.Target)
	}
	if here.Playbook() != "" {
		check = append(check, here.Playbook())
	}
	report.printf("\nTo check it, now and in CI: %s\n", commandLine(check...))
	report.next(here, j.Target, built, moves...)
	return nil
}
