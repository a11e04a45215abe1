package run

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"

	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/jobs/diff"
	"github.com/tf-inventory/tf-inventory/internal/record"
	"github.com/tf-inventory/tf-inventory/internal/text/hint"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// A comparison is the present inventory beside an earlier one, or beside what a plan will leave.
type comparison struct {
	built *build.Outcome

	before     *inventory.Inventory // of --since, or else of the file that --save replaces; empty if there is neither
	record     *record.Record       // the fingerprints that came with it; nil if none did
	isFirstRun bool

	report *diff.Report
	doomed map[string]string // the hosts that --removed-by selects, each as removed or replaced
}

// hasBaseline reports whether there is anything to compare with.
func (r *run) hasBaseline() bool { return r.RemovedBy != "" || (r.Since != "" && !r.isFirstRun) }

func (r *run) compare(ctx context.Context, c *config.Config) (err error) {
	r.before, r.report = &inventory.Inventory{}, &diff.Report{}
	r.isFirstRun = r.isNewRecord()
	switch {
	case r.RemovedBy != "":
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

// read takes an input and the present inventory. With plans, its hosts have profiles.
func (r *run) read(ctx context.Context, c *config.Config, arg string) (*diff.Input, *diff.Estate, error) {
	in, err := diff.ReadInput(ctx, c, arg)
	if errors.Is(err, fs.ErrNotExist) && r.Since != "" {
		err = hint.For(err).Hint("correct the path. For a first run, give the same file to --since and --save")
	}
	if err != nil {
		return nil, nil, err
	}
	estate, err := diff.ReadEstate(ctx, c, r.PlanFor, in)
	if err != nil {
		return nil, nil, err
	}
	var tell func(mapping.Decision)
	if in.Plans != nil {
		tell = func(mapping.Decision) {}
	}
	if r.built, err = build.Map(c, estate.Stacks, tell); err != nil {
		return nil, nil, build.WithAdvice(c, err)
	}
	return in, estate, r.built.Refused()
}

func (r *run) compareWithOld(ctx context.Context, c *config.Config) error {
	older, estate, err := r.read(ctx, c, r.Since)
	if err != nil {
		return err
	}
	if r.record, err = r.parseRecord(older.Saved); err != nil {
		return fmt.Errorf("%s: %w", r.Since, err)
	}
	replaced := map[string]bool{}
	for _, p := range older.Plans {
		applied, err := locate(p, estate, r.built)
		if err != nil {
			return err
		}
		if err := applied.checkApplied(); err != nil {
			return err
		}
		maps.Copy(replaced, applied.replacedHosts())
	}
	before, err := estate.Before(older, nil)
	if err != nil {
		return err
	}
	r.before = before.Inventory
	r.report = diff.Compare(r.before, r.built.Inventory)
	r.report.MarkReplaced(replaced) // a new machine may have the old one's id
	return nil
}

func (r *run) previewPlans(ctx context.Context, c *config.Config) error {
	in, estate, err := r.read(ctx, build.AllowingEmpty(c), r.RemovedBy)
	if err != nil {
		return err
	}
	if err := in.RequirePlans("--removed-by", r.RemovedBy); err != nil {
		return err
	}
	before, err := estate.Before(in, func(mapping.Decision) {})
	if err != nil {
		return err
	}
	after, err := estate.After(in.Plans, nil)
	if err != nil {
		return err
	}
	r.report = diff.Compare(before.Inventory, after.Inventory)
	r.doomed = map[string]string{}
	for _, p := range in.Plans {
		pending, err := locate(p, estate, r.built)
		if err != nil {
			return err
		}
		doomed, err := pending.doomedHosts(before, r.report)
		if err != nil {
			return err
		}
		maps.Copy(r.doomed, doomed)
	}
	return nil
}
