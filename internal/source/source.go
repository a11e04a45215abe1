// Package source finds states and reads them: from files, working directories,
// URLs and backends. Globs, retries, time limits and lock checks are here, once,
// above the backends. State is never written, cached or copied to disk.
//
// Load expands each Spec into targets, one for each state, and reads them at the same time into stacks.
// If one fails, all do: an inventory that lacks some hosts is worse than none. A backend only has
// to fetch bytes, list workspaces and, if it can, show its lock.
package source

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/source/cli"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Spec is one source as the user gave it: a Path, or a Backend with its Config.
type Spec struct {
	Path      string // a file, "-", a directory, a glob or a URL
	Workspace string

	Backend string
	Config  map[string]any
	// BackendConfig is applied before that of the Options.
	BackendConfig []string
	// Dir is where relative paths start.
	Dir string
}

// Specs returns a source for each path.
func Specs(paths ...string) []Spec {
	var specs []Spec
	for _, path := range paths {
		specs = append(specs, Spec{Path: path})
	}
	return specs
}

// Options say how to read every source. The zero value has every default.
type Options struct {
	Workspace        string            // a name or a glob; it overrides a source's own
	DefaultWorkspace string            // for a source without one
	Select           []string          // each NAME=VALUE: only the states whose wildcard {NAME} has that value
	BackendConfig    []string          // each KEY=VALUE or a file, as for terraform init
	Timeout          time.Duration     // what a backend gets in all; zero is 30 seconds, and negative is no limit
	IgnoreLocks      bool              // read a state even while an apply holds it
	LockTimeout      time.Duration     // how long to wait for that lock
	MaxSize          int64             // of a state, in bytes; zero is 1 GiB
	ViaCLI           bool              // read directories and backends through Terraform
	Binary           string            // the terraform, tofu or terragrunt to run
	InstallTerraform string            // the version to download if one is needed
	Stdin            io.Reader         // the source "-"; nil is os.Stdin
	Status           func(line string) // is told whose lock a read waits for; it may be nil
}

// WithDefaults returns the options with a value in each field that has a default.
func WithDefaults(o Options) Options {
	o.Timeout = cmp.Or(o.Timeout, 30*time.Second)
	o.MaxSize = cmp.Or(o.MaxSize, 1<<30)
	if o.Stdin == nil {
		o.Stdin = os.Stdin
	}
	if o.Status == nil {
		o.Status = func(string) {}
	}
	return o
}

// Needs say what the caller needs of the states.
type Needs struct {
	Keep        *tfstate.Keep // nil keeps every attribute
	OutputsOnly bool
	AllowEmpty  bool // no source need have a state yet, as long as none has
	BareValues  bool // a bare value gets no name from its file
	// Pending, if set, chooses stacks that get an empty state if they have none yet, as a plan is about to make one.
	Pending func(s *stack.Stack, isOnly bool) bool
}

// concurrency bounds the reads under way. They mostly wait for the network.
const concurrency = 32

// Load reads every state of every source, in the order given. If one fails, all do.
func Load(ctx context.Context, specs []Spec, options Options, needs Needs) ([]stack.Stack, error) {
	chosen, err := parseSelection(options.Select)
	if err != nil {
		return nil, err
	}
	l := &loader{Options: WithDefaults(options), Needs: needs, selection: chosen, finder: &cli.Finder{Binary: options.Binary, Install: options.InstallTerraform}}
	if err := l.checkSelectedNames(specs); err != nil {
		return nil, err
	}
	origins, err := l.expand(ctx, specs)
	if err != nil {
		return nil, err
	}
	defer func() {
		for _, o := range origins {
			o.close()
		}
	}()
	if err := l.checkWorkspaceApplies(specs, origins); err != nil {
		return nil, err
	}
	if err := each(ctx, origins, l.connect); err != nil {
		return nil, err
	}
	targets, err := distinct(origins)
	if err != nil {
		return nil, err
	}
	if err := each(ctx, targets, l.read); err != nil {
		return nil, withLocksLeft(err, targets)
	}
	l.startPending(targets)
	if l.AllowEmpty && lists.Every(origins, (*origin).awaitsFirstApply) {
		return nil, l.checkSelectedValues(ctx, specs, targets)
	}
	if err := l.checkStates(ctx, origins); err != nil {
		return nil, err
	}
	targets = slices.DeleteFunc(targets, func(t *target) bool { return t.State == nil })
	if err := l.checkSelectedValues(ctx, specs, targets); err != nil {
		return nil, err
	}
	var loaded []stack.Stack
	for _, t := range targets {
		t.Narrowed = t.Narrowed || len(l.selection) > 0
		loaded = append(loaded, t.Stack)
	}
	if len(loaded) > 0 {
		loaded[0].PassedOver = l.passedOver
	}
	return loaded, nil
}

type loader struct {
	Options
	Needs
	finder     *cli.Finder
	selection  selection
	passedOver []string // the directories that a glob matched and that have no state
	several    bool     // there is more than one source
}

// each calls f on all items at once, up to the bound. It returns the failure
// of the earliest item, so that every run reports the same one.
func each[T any](ctx context.Context, items []T, f func(context.Context, T) error) error {
	if len(items) == 1 {
		return f(ctx, items[0])
	}
	failures := make([]error, len(items))
	contexts, cancels := make([]context.Context, len(items)), make([]context.CancelFunc, len(items))
	for i := range items {
		contexts[i], cancels[i] = context.WithCancel(ctx)
		defer cancels[i]()
	}
	var group errgroup.Group
	group.SetLimit(concurrency)
	for i, item := range items {
		group.Go(func() error {
			if failures[i] = context.Cause(contexts[i]); failures[i] == nil {
				failures[i] = f(contexts[i], item)
			}
			if failures[i] != nil {
				for _, cancel := range cancels[i+1:] {
					cancel()
				}
			}
			return nil
		})
	}
	return errors.Join(group.Wait(), cmp.Or(failures...))
}

// distinct returns the origins' targets, one for each location.
func distinct(origins []*origin) ([]*target, error) {
	var targets []*target
	seen := map[string]*target{}
	for _, o := range origins {
		for i, t := range o.targets {
			key := t.identity()
			first := seen[key]
			if first == nil {
				seen[key] = t
				targets = append(targets, t)
				continue
			}
			if err := checkSameEnvironment(first, t); err != nil {
				return nil, err
			}
			first.optional = first.optional && t.optional
			first.Wildcards = joined(first.Wildcards, t.Wildcards)
			o.targets[i] = first
		}
	}
	label(targets)
	return targets, nil
}

// checkSameEnvironment takes two targets that are one state.
func checkSameEnvironment(a, b *target) error {
	for _, name := range slices.Sorted(maps.Keys(a.Wildcards)) {
		other, isSet := b.Wildcards[name]
		if isSet && other != a.Wildcards[name] {
			return hint.Errorf("%s=%s (%s) and %s=%s (%s) lead to the same state, %s",
				name, a.Wildcards[name], a.origin.name, name, other, b.origin.name, a.Location).
				Hint("give each its own backend key or path, or narrow the glob to leave one out")
		}
	}
	return nil
}
