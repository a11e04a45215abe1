package run

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"

	"github.com/tf-inventory/tf-inventory/internal/ansible/ssh"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/diff"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/record"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A comparison is the present inventory beside an earlier one, or beside what a plan will leave.
type comparison struct {
	built *build.Outcome

	before     *inventory.Inventory // of --since, or else of the file that --save replaces; empty if there is neither
	record     *record.Record       // the fingerprints that came with it; nil if none did
	hostKeys   ssh.HostKeys
	isFirstRun bool

	report *diff.Report
	doomed map[string]string // the hosts that --removed-by selects, each as removed or replaced
}

// hasBaseline reports whether there is anything to compare with.
func (r *run) hasBaseline() bool { return len(r.RemovedBy) > 0 || (len(r.Since) > 0 && !r.isFirstRun) }

func (r *run) compare(ctx context.Context, c *config.Config) (err error) {
	r.before, r.report = &inventory.Inventory{}, &diff.Report{}
	r.isFirstRun = r.isNewRecord()
	switch {
	case len(r.RemovedBy) > 0:
		err = r.previewPlans(ctx, c)
	case r.hasBaseline():
		err = r.compareWithOld(ctx, c)
	default:
		r.built, err = build.Inventory(ctx, c)
	}
	if err != nil {
		return err
	}
	if r.isFirstRun {
		r.report = diff.Compare(r.before, r.built.Inventory)
	}
	if err := r.readSaveTarget(); err != nil {
		return fmt.Errorf("--save: %w", err)
	}
	return nil
}

// readPresent builds the present inventory beside an input. With plans, its hosts have profiles.
func (r *run) readPresent(ctx context.Context, c *config.Config, in *diff.Input) (*diff.States, error) {
	states, err := diff.ReadStates(ctx, c, r.PlanFor, in)
	if err != nil {
		return nil, err
	}
	mapStacks := build.Map
	if in.Plans != nil {
		mapStacks = build.MapWithProfiles
	}
	if r.built, err = mapStacks(c, states.Stacks, nil); err != nil {
		return nil, build.WithAdvice(c, err)
	}
	return states, r.built.Refused()
}

// readOld keeps every attribute, as any of them may be the only sign that a plan was applied.
func (r *run) readOld(ctx context.Context, c *config.Config) (*diff.Input, error) {
	if len(r.Since) > 1 {
		return diff.ReadPlans(ctx, c, build.Whole, "--since may be repeated only for plans", r.Since)
	}
	older, err := diff.ReadInput(ctx, c, build.Whole, r.since())
	if errors.Is(err, fs.ErrNotExist) {
		err = hint.For(err).Hint("correct the path. For a first run, give the same file to --since and --save")
	}
	return older, err
}

func (r *run) compareWithOld(ctx context.Context, c *config.Config) error {
	older, err := r.readOld(ctx, c)
	if err != nil {
		return err
	}
	states, err := r.readPresent(ctx, c, older)
	if err != nil {
		return err
	}
	if r.record, err = r.parseRecord(older.Saved); err != nil {
		return fmt.Errorf("%s: %w", r.since(), err)
	}
	for _, p := range older.Plans {
		if err := checkApplied(p, states.StackOf(p), r.built); err != nil {
			return err
		}
	}
	before, err := states.Before(older, nil)
	if err != nil {
		return err
	}
	r.before = before.Inventory
	r.report = diff.Compare(r.before, r.built.Inventory)
	if older.Plans == nil {
		return nil
	}
	// A new machine may have the old one's id and address.
	wiped, err := states.Doomed(older.Plans, before, r.report)
	maps.DeleteFunc(wiped, func(_, fate string) bool { return fate != diff.Replaced })
	r.report.Mark(wiped)
	return err
}

func (r *run) previewPlans(ctx context.Context, c *config.Config) error {
	c = build.AllowingEmpty(c)
	in, err := diff.ReadPlans(ctx, c, build.Lean, "--removed-by", r.RemovedBy)
	if err != nil {
		return err
	}
	states, err := r.readPresent(ctx, c, in)
	if err != nil {
		return err
	}
	before, err := states.Before(in, nil)
	if err != nil {
		return err
	}
	after, err := states.After(in.Plans, nil)
	if err != nil {
		return err
	}
	r.report = diff.Compare(before.Inventory, after.Inventory)
	doomed, err := states.Doomed(in.Plans, before, r.report)
	if err != nil {
		return err
	}
	r.built.Warnings = append(r.built.Warnings, states.ShrinkingPools(in.Plans)...)
	planOf := map[string]string{} // by location
	for _, p := range in.Plans {
		planOf[states.StackOf(p).Location] = p.Name
	}
	r.doomed, err = presentHosts(doomed, planOf, before, r.built)
	return err
}
