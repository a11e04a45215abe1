// Package run is the Ansible half of a pipeline: it selects the hosts that changed, waits for them, and plays on those alone.
package run

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/ansible/project"
	"github.com/tf-inventory/tf-inventory/internal/ansible/runner"
	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/jobs/check"
	"github.com/tf-inventory/tf-inventory/internal/jobs/diff"
	"github.com/tf-inventory/tf-inventory/internal/jobs/probe"
	"github.com/tf-inventory/tf-inventory/internal/text/hint"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A Job is what the user asked for.
type Job struct {
	Playbooks []string
	Args      []string // for ansible-playbook

	Since, RemovedBy, PlanFor string
	Only, Also                []string
	Save                      string

	DryRun, NoWait, NoFacts bool
	Waiting                 probe.Job

	Tell func(line string) // reports to the user, on stderr
}

// Run returns the selected hosts, by name. If Ansible fails, the error is a *child.ExitError.
func (j *Job) Run(ctx context.Context, c *config.Config) ([]string, error) {
	options, rest := runner.Split(j.Args)
	if err := j.checkOptions(options); err != nil {
		return nil, err
	}
	book, err := playbook.ReadBook(setup.Load(), j.Playbooks)
	if err != nil {
		return nil, err
	}
	s, err := j.selectHosts(ctx, j.Waiting.Config(c))
	j.Waiting.Status("")
	if err != nil {
		return nil, err
	}
	for _, warning := range s.built.Warnings {
		j.Tell("warning: " + warning)
	}
	if err := checkPlays(book, s.built, options); err != nil {
		return nil, err
	}
	if err := cmp.Or(s.addAlso(j.Also), s.narrow(options), j.checkTarget(s.built)); err != nil {
		return nil, err
	}
	selected := s.selected()
	j.Tell(s.summary(selected))
	if len(selected) > 0 && !j.DryRun {
		if err := j.play(ctx, s, book, options, rest); err != nil {
			return nil, err
		}
	}
	return slices.Sorted(slices.Values(selected)), j.save(ctx, s.built)
}

func has(options []runner.Option, names ...string) bool {
	return slices.ContainsFunc(options, func(o runner.Option) bool { return slices.Contains(names, o.Name) })
}

// dryOptions make Ansible run no task.
var dryOptions = []string{"syntax-check", "list-hosts", "list-tasks", "list-tags", "help", "version"}

func (j *Job) checkOptions(options []runner.Option) error {
	selects := j.Since != "" || j.RemovedBy != ""
	switch {
	case len(j.Playbooks) == 0:
		return hint.Errorf("run requires a playbook").Hint("see tf-inventory run --help")
	case j.Since != "" && j.RemovedBy != "":
		return hint.Errorf("--since and --removed-by cannot be combined").Hint("run with --removed-by before the apply, and with --since after it")
	case !selects && (len(j.Only)+len(j.Also) > 0 || j.PlanFor != ""):
		return errors.New("--only, --also and --plan-for need --since or --removed-by")
	case j.Since != "" && slices.Contains(j.Only, diff.Removed):
		return hint.Errorf("--only removed cannot be combined with --since, as those hosts are gone").Hint("run with --removed-by before the apply")
	case selects && has(options, "inventory"):
		return hint.Errorf("another -i cannot be combined with a selection, as the plays would run on all its hosts").Hint(`put its hosts under "static_hosts"`)
	}
	return j.checkSave(options)
}

// checkSave refuses to record hosts as done that were not, or not wholly.
func (j *Job) checkSave(options []runner.Option) error {
	var reason string
	switch {
	case j.Save == "":
		// Nothing is saved, so nothing conflicts.
	case j.RemovedBy != "":
		reason = "removed-by"
	case len(j.Only) > 0:
		reason = "only"
	case j.DryRun:
		reason = "dry-run"
	}
	for _, o := range options {
		if j.Save != "" && o.Name != "inventory" && o.Name != "flush-cache" {
			reason = cmp.Or(reason, o.Name)
		}
	}
	if reason == "" {
		return nil
	}
	return hint.Errorf("--save cannot be combined with --%s, as the next run would skip what this one leaves undone", reason).Hint("omit one of them")
}

// checkPlays counts the hosts of further inventories too. Where one is not static, it cannot tell.
func checkPlays(book *playbook.Book, built *build.Outcome, options []runner.Option) error {
	inventories := []*inventory.Inventory{built.Inventory}
	for _, o := range options {
		if o.Name != "inventory" {
			continue
		}
		further, err := static.Load(o.Value)
		if err != nil {
			return nil //nolint:nilerr // only Ansible can read it
		}
		inventories = append(inventories, further.Inventory)
	}
	if len(built.Inventory.Hosts) == 0 { // allow_empty says that there may be nothing to do
		return nil
	}
	return check.Refuse(check.PlaysWithoutHosts(book, project.Join(inventories...), built.Config))
}

// checkTarget fails before the plays, not after them.
func (j *Job) checkTarget(built *build.Outcome) error {
	if j.Save == "" {
		return nil
	}
	target, err := built.Target(j.Save)
	if err != nil {
		return fmt.Errorf("--save: %w", err)
	}
	if old, _ := os.ReadFile(target); len(bytes.TrimSpace(old)) > 0 && !diff.IsSavedInventory(old) {
		return hint.Errorf("--save: %s is not a saved inventory", j.Save).Hint("choose another file")
	}
	return nil
}

func (j *Job) play(ctx context.Context, s *selection, book *playbook.Book, options []runner.Option, rest []string) error {
	ansible, err := runner.New(s.built.Config, s.built.Inventory)
	if err != nil {
		return err
	}
	defer ansible.Close()
	limit, err := s.limit(ansible)
	if err != nil {
		return err
	}
	runsTasks := !has(options, dryOptions...)
	if runsTasks && !j.NoWait {
		if err := j.Waiting.Await(ctx, s.built, s.played(book), book.Dirs()...); err != nil {
			return err
		}
	}
	args := runner.Join(options, "limit")
	if runsTasks && !j.NoFacts && s.isPartial {
		gathered, err := j.gatherFacts(ctx, ansible, s, book, rest)
		if err != nil {
			return err
		}
		if gathered {
			args = runner.Join(options, "limit", "flush-cache")
		}
	}
	return ansible.Play(ctx, slices.Concat(limit, args, j.playbookPaths(), rest)...)
}

// playbookPaths keeps a name that starts with a dash from passing for an option.
func (j *Job) playbookPaths() []string {
	paths := slices.Clone(j.Playbooks)
	for i, path := range paths {
		if strings.HasPrefix(path, "-") {
			paths[i] = "./" + path
		}
	}
	return paths
}

func (j *Job) save(ctx context.Context, built *build.Outcome) error {
	if j.Save == "" {
		return nil
	}
	var listing bytes.Buffer
	if err := built.Inventory.WriteJSON(&listing); err != nil {
		return err
	}
	if err := built.Save(ctx, j.Save, listing.Bytes()); err != nil {
		return fmt.Errorf("--save: %w", err)
	}
	return nil
}
