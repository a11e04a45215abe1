package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/plan"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// An Input is what an argument of diff names: an inventory, plans, or states.
type Input struct {
	Plans []*plan.Plan
	Saved []byte // the text of a saved inventory

	// inventory returns a saved or a static one. It is nil for any other input.
	inventory func() (*inventory.Inventory, error)

	config *config.Config // that read the stacks
	detail build.Detail
	stacks []stack.Stack
	isCopy bool   // it is one state, perhaps an older copy of a present one
	value  string // of @NAME=VALUE
}

// ReadPlans reads the plans that the user gave to a flag.
func ReadPlans(ctx context.Context, c *config.Config, detail build.Detail, flag string, args []string) (*Input, error) {
	var all *Input
	for _, arg := range args {
		in, err := ReadInput(ctx, c, detail, arg)
		switch {
		case err != nil:
			return nil, err
		case in.Plans == nil:
			return nil, hint.Errorf("%s: %s is not a plan", flag, arg).Hint("save one with: terraform show -json tfplan > plan.json")
		case all == nil:
			all = in
		default:
			all.Plans = append(all.Plans, in.Plans...)
			all.stacks = append(all.stacks, in.stacks...)
		}
	}
	return all, nil
}

// ReadInput reads SOURCE, SOURCE@WORKSPACE, @WORKSPACE, @NAME=VALUE or an inventory.
func ReadInput(ctx context.Context, c *config.Config, detail build.Detail, arg string) (*Input, error) {
	path, workspace := splitArgument(arg)
	c = c.With(func(c *config.Config) {
		c.Rules.AllowEmpty = c.Rules.AllowEmpty && path == ""
		if path != "" {
			c.Sources = source.Specs(path)
		}
	})
	in := &Input{config: c, detail: detail | build.Plans}
	wildcard, value, isPair := strings.Cut(workspace, "=")
	if isPair && len(source.Wildcards(build.Sources(c), c.Options)) > 0 {
		c.Options.Select = slices.DeleteFunc(slices.Clone(c.Options.Select), func(item string) bool { return strings.HasPrefix(item, wildcard+"=") })
		c.Options.Select = append(c.Options.Select, workspace)
		in.value = value
		return in, in.readStacks(ctx)
	}
	c.Options.Workspace = cmp.Or(workspace, c.Options.Workspace)

	info, err := os.Stat(path)
	switch {
	case path == "-" || (err == nil && !info.IsDir()):
		c.Options.Workspace, c.Options.DefaultWorkspace, c.Options.Select = workspace, "", nil // the config's are for its own sources
		return in, in.readFile(ctx, path)
	case err == nil && holdsStaticInventories(path):
		loaded, err := static.Load(path)
		return given(loaded.Inventory), err
	}
	return in, in.readStacks(ctx)
}

// splitArgument reads SOURCE@WORKSPACE, of which either may be left out.
func splitArgument(arg string) (path, workspace string) {
	at := strings.LastIndexByte(arg, '@')
	if at < 0 || files.Exists(arg) || strings.ContainsAny(arg[at:], "/:") {
		return arg, ""
	}
	return arg[:at], arg[at+1:]
}

// readStacks gives each plan in a file a stack of its own.
func (in *Input) readStacks(ctx context.Context) error {
	stacks, err := build.Read(ctx, in.config, in.detail)
	if err != nil {
		return build.WithAdvice(in.config, err)
	}
	for _, s := range stacks {
		if s.State.Plans == nil {
			in.stacks = append(in.stacks, s)
		}
		for i, document := range s.State.Plans {
			own := s
			if len(s.State.Plans) > 1 {
				own.Location = fmt.Sprintf("%s (plan %d)", s.Location, i+1)
				own.Label = fmt.Sprintf("%s_%d", s.Label, i+1)
			}
			p, err := plan.New(own.Location, document)
			if err != nil {
				return err
			}
			own.State = p.Saved
			in.Plans = append(in.Plans, p)
			in.stacks = append(in.stacks, own)
		}
	}
	return errors.Join(stack.Refusals(in.stacks)...)
}

func given(inv *inventory.Inventory) *Input {
	return &Input{inventory: func() (*inventory.Inventory, error) { return inv, nil }}
}

// outcome is for an input that is an inventory.
func (in *Input) outcome() (*build.Outcome, error) {
	inv, err := in.inventory()
	return &build.Outcome{Result: &mapping.Result{Inventory: inv}}, err
}

func holdsStaticInventories(dir string) bool {
	return workdir.KindOf(dir) == workdir.Other && static.IsNamedLike(dir) && len(static.FilesIn(dir)) > 0
}
