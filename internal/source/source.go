// Package source finds states and reads them: from files, working directories,
// URLs and backends. Globs, retries, time limits and lock checks are here, once,
// above the backends. State is never written, cached or copied to disk.
package source

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tf-inventory/tf-inventory/internal/source/cli"
	"github.com/tf-inventory/tf-inventory/internal/text/hint"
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

// Options apply to every source.
type Options struct {
	Workspace        string   // beats a Spec's
	DefaultWorkspace string   // yields to it
	Select           []string // each NAME=VALUE
	BackendConfig    []string
	Timeout          time.Duration
	Lock             bool
	LockTimeout      time.Duration
	MaxSize          int64
	AllowEmpty       bool // no source need have a state yet, as long as none has

	ViaCLI           bool
	Binary           string
	InstallTerraform string

	Stdin       io.Reader
	Reader      tfstate.Reader
	OutputsOnly bool
	// NameValues names a bare value after its file.
	NameValues bool
}

// Defaults returns the options of a user who set none.
func Defaults() Options {
	return Options{Timeout: 30 * time.Second, Lock: true, MaxSize: 1 << 30, NameValues: true}
}

// Loaded is one state and where it came from.
type Loaded struct {
	State        *tfstate.State
	Location     string // safe to print
	Label        string // the shortest name that tells its source from the others
	Backend      string // empty for a file
	Workspace    string
	Folder       string
	Wildcards    map[string]string
	Dir          string   // its working directory, if it has one
	Programs     []string // those that could run in Dir, the likeliest first
	RunsRemotely bool
	PassedOver   []string
	Narrowed     bool    // select or a workspace left out other states of its source
	Refusals     []error // why it may not be the latest state, or not whole
}

// concurrency bounds the reads under way. They mostly wait for the network.
const concurrency = 32

// Load reads every state of every source, in the order given. If one fails, all do.
func Load(ctx context.Context, specs []Spec, options Options) ([]Loaded, error) {
	chosen, err := parseSelection(options.Select)
	if err != nil {
		return nil, err
	}
	l := &loader{Options: options, selection: chosen, finder: &cli.Finder{Binary: options.Binary, Install: options.InstallTerraform}}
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
		return nil, err
	}
	if l.AllowEmpty && !slices.ContainsFunc(origins, func(o *origin) bool { return !o.awaitsFirstApply() }) {
		return nil, l.checkSelectedValues(ctx, specs, targets)
	}
	if err := l.checkStates(ctx, origins); err != nil {
		return nil, err
	}
	targets = slices.DeleteFunc(targets, func(t *target) bool { return t.State == nil })
	if err := l.checkSelectedValues(ctx, specs, targets); err != nil {
		return nil, err
	}
	var loaded []Loaded
	for _, t := range targets {
		t.Narrowed = t.Narrowed || len(l.selection) > 0
		loaded = append(loaded, t.Loaded)
	}
	if len(loaded) > 0 {
		loaded[0].PassedOver = l.passedOver
	}
	return loaded, nil
}

type loader struct {
	Options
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
