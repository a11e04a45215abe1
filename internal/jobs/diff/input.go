package diff

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/plan"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/internal/text/decode"
	"github.com/tf-inventory/tf-inventory/internal/text/hint"
	"github.com/tf-inventory/tf-inventory/internal/text/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// An Input is what an argument of diff names: an inventory, plans, or states.
type Input struct {
	Plans []*plan.Plan
	Saved []byte // the text of a saved inventory

	// inventory returns a saved or a static one. It is nil for any other input.
	inventory func() (*inventory.Inventory, error)

	config *config.Config // that read the stacks
	stacks []stack.Stack
	isCopy bool   // it is one state, perhaps an older copy of a present one
	value  string // of @NAME=VALUE
}

// RequirePlans fails unless the input, which the user gave to a flag as arg, is a plan.
func (in *Input) RequirePlans(flag, arg string) error {
	if in.Plans != nil {
		return nil
	}
	return hint.Errorf("%s: %s is not a plan", flag, arg).Hint("save one with: terraform show -json tfplan > plan.json")
}

// ReadInput reads SOURCE, SOURCE@WORKSPACE, @WORKSPACE, @NAME=VALUE or an inventory.
func ReadInput(ctx context.Context, c *config.Config, arg string) (*Input, error) {
	path, workspace := splitArgument(arg)
	c = c.With(func(c *config.Config) {
		c.Rules.AllowEmpty = c.Rules.AllowEmpty && path == ""
		if path != "" {
			c.Sources = source.Specs(path)
		}
	})
	wildcard, value, isPair := strings.Cut(workspace, "=")
	if isPair && len(source.Wildcards(build.Sources(c), c.Options)) > 0 {
		c.Options.Select = slices.DeleteFunc(slices.Clone(c.Options.Select), func(item string) bool { return strings.HasPrefix(item, wildcard+"=") })
		c.Options.Select = append(c.Options.Select, workspace)
		in := &Input{config: c, value: value}
		return in, in.readStacks(ctx, build.Lean, nil)
	}
	c.Options.Workspace = cmp.Or(workspace, c.Options.Workspace)

	in := &Input{config: c}
	info, err := os.Stat(path)
	switch {
	case path == "-" || (err == nil && !info.IsDir()):
		c.Options.Workspace, c.Options.DefaultWorkspace, c.Options.Select = workspace, "", nil // the config's are for its own sources
		return in, in.readFile(ctx, path)
	case err == nil && holdsStaticInventories(path):
		loaded, err := static.Load(path)
		return given(loaded.Inventory), err
	}
	return in, in.readStacks(ctx, build.Lean, nil)
}

// splitArgument reads SOURCE@WORKSPACE, of which either may be left out.
func splitArgument(arg string) (path, workspace string) {
	at := strings.LastIndexByte(arg, '@')
	if at < 0 || files.Exists(arg) || strings.ContainsAny(arg[at:], "/:") {
		return arg, ""
	}
	return arg[:at], arg[at+1:]
}

func (in *Input) readFile(ctx context.Context, path string) error {
	text, err := readAll(path, source.WithDefaults(in.config.Options))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if IsSavedInventory(text) {
		in.Saved = text
		in.inventory = sync.OnceValues(func() (*inventory.Inventory, error) { return savedInventory(path, text) })
		go func() { _, _ = in.inventory() }() // on another core, while the states are read
		return nil
	}
	if inv, err := staticInventory(path, text); err != nil || inv != nil {
		*in = *given(inv)
		return err
	}
	if !files.IsRegular(path) { // a pipe cannot be read twice
		in.config.Sources = source.Specs("-")
		in.config.Options.Stdin = bytes.NewReader(text)
	}
	in.isCopy = true
	return in.readStacks(ctx, build.Whole, text)
}

// readStacks takes the text of a file that has been read already, or nil.
func (in *Input) readStacks(ctx context.Context, detail build.Detail, text []byte) (err error) {
	in.stacks, err = build.Read(ctx, in.config, detail)
	if err != nil {
		return build.WithAdvice(in.config, err)
	}
	for _, s := range in.stacks {
		if s.State.Format != tfstate.FormatPlan {
			continue
		}
		p, err := readPlan(s.Location, text, source.WithDefaults(in.config.Options))
		if err != nil {
			return err
		}
		in.Plans = append(in.Plans, p)
	}
	return errors.Join(stack.Refusals(in.stacks)...)
}

func readPlan(location string, text []byte, options source.Options) (_ *plan.Plan, err error) {
	if text == nil && !files.IsRegular(location) {
		return nil, hint.Errorf("%s: a plan is previewed only from a file or a pipe", location).Hint("save it first")
	}
	if text == nil {
		if text, err = readAll(location, options); err != nil {
			return nil, fmt.Errorf("%s: %w", location, err)
		}
	}
	return plan.Parse(location, text)
}

func readAll(path string, options source.Options) ([]byte, error) {
	if path == "-" {
		return decode.All(os.Stdin, options.MaxSize)
	}
	file, err := decode.OpenWithin(path, options.Timeout)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return decode.All(file, options.MaxSize)
}

// IsSavedInventory reports whether a text is the JSON of --list.
func IsSavedInventory(text []byte) bool { return gjson.GetBytes(text, "_meta.hostvars").IsObject() }

func given(inv *inventory.Inventory) *Input {
	return &Input{inventory: func() (*inventory.Inventory, error) { return inv, nil }}
}

// outcome is for an input that is an inventory.
func (in *Input) outcome() (*build.Outcome, error) {
	inv, err := in.inventory()
	return &build.Outcome{Result: &mapping.Result{Inventory: inv}}, err
}

func savedInventory(path string, text []byte) (*inventory.Inventory, error) {
	saved, err := inventory.ParseJSON(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return saved, nil
}

// staticInventory returns nil for any other text. It tells an inventory from a damaged state, as almost any text is valid INI.
func staticInventory(path string, text []byte) (*inventory.Inventory, error) {
	isJSON := bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) || gjson.ValidBytes(text)
	isNamed := static.IsNamedLike(filepath.Base(path)) || slices.Contains([]string{".ini", ".yml", ".yaml"}, filepath.Ext(path))
	if isJSON || (!isNamed && !static.LooksLike(text)) {
		return nil, nil
	}
	inv, err := static.Parse(text)
	if err != nil {
		return nil, yamlfile.In(path, err)
	}
	return inv, nil
}

func holdsStaticInventories(dir string) bool {
	return workdir.KindOf(dir) == workdir.Other && static.IsNamedLike(dir) && len(static.FilesIn(dir)) > 0
}
