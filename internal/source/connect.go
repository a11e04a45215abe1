package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/source/azure"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/source/cli"
	"github.com/tf-inventory/tf-inventory/internal/source/consul"
	"github.com/tf-inventory/tf-inventory/internal/source/gcs"
	"github.com/tf-inventory/tf-inventory/internal/source/httpstate"
	"github.com/tf-inventory/tf-inventory/internal/source/local"
	"github.com/tf-inventory/tf-inventory/internal/source/pattern"
	"github.com/tf-inventory/tf-inventory/internal/source/pg"
	"github.com/tf-inventory/tf-inventory/internal/source/remote"
	"github.com/tf-inventory/tf-inventory/internal/source/s3"
)

// native lists the backends that are read without Terraform.
var native = map[string]func(context.Context, backend.Args) (backend.Backend, error){
	"azurerm": azure.New,
	"cloud":   remote.NewCloud,
	"consul":  consul.New,
	"gcs":     gcs.New,
	"http":    httpstate.New,
	"local":   local.New,
	"pg":      pg.New,
	"remote":  remote.NewRemote,
	"s3":      s3.New,
}

// connect finds an origin's backend and the workspaces to read from it.
func (l *loader) connect(ctx context.Context, o *origin) error {
	switch {
	case o.backend != nil: // a bucket's listing gave it, with its targets
		return nil
	case o.file != "":
		o.backend = local.File(o.file)
		if o.file == "-" {
			o.backend = stream{l.Stdin}
		}
		o.add(o.workspace, o.wildcards, false)
		return nil
	}
	if err := l.checkEdits(ctx, o); err != nil {
		return o.explain(err)
	}
	if err := l.open(ctx, o); err != nil {
		return o.explain(err)
	}
	namer, isNamer := o.backend.(backend.Namer)
	if isNamer && o.workspace == backend.Default {
		o.workspace = namer.DefaultWorkspace()
	}
	if !pattern.Is(o.workspace) {
		o.add(o.workspace, o.wildcards, l.mayLackState(o))
		return nil
	}
	return o.explain(l.addWorkspaces(ctx, o))
}

// addWorkspaces adds those that a glob matches. Where select leaves only one name, nothing is listed.
func (l *loader) addWorkspaces(ctx context.Context, o *origin) error {
	patterns, err := l.selection.narrow(o.workspace, o.wildcards)
	if err != nil {
		return fmt.Errorf("the workspace %s: %w", o.workspace, err)
	}
	for _, p := range patterns {
		name, isOne := p.Prefix()
		names := []string{cmp.Or(o.only, name)}
		if !isOne && o.only == "" {
			start := time.Now()
			names, err = l.workspaces(ctx, o)
			o.spent += time.Since(start)
		}
		if errors.Is(err, backend.ErrHidden) {
			return hint.Errorf("workspace %s: %w", o.workspace, err).Hint("grant the permission to read the workspaces, or leave this source out")
		}
		if err != nil {
			return err
		}
		for _, name := range names {
			values, matches := p.Match(name)
			if matches {
				o.add(name, joined(o.wildcards, values), true)
			}
		}
	}
	return nil
}

func (l *loader) open(ctx context.Context, o *origin) error {
	var unsupported *backend.UnsupportedError
	switch construct := native[o.kind]; {
	case l.ViaCLI:
		// The user asked for the CLI, so there is no reason to report.
	case l.needsTerragrunt(ctx, o):
		unsupported = &backend.UnsupportedError{What: "a Terragrunt directory"}
	case len(o.missingArgs()) > 0:
		unsupported = &backend.UnsupportedError{What: "a backend that has no constant for " + strings.Join(o.missingArgs(), ", ")}
	case construct == nil:
		unsupported = &backend.UnsupportedError{What: "the " + o.kind + " backend"}
	default:
		start := time.Now()
		err := l.try(ctx, o, func(ctx context.Context) error {
			opened, err := construct(ctx, o.args)
			if err == nil {
				o.backend = opened
			}
			return err
		})
		if o.spent = time.Since(start); !errors.As(err, &unsupported) {
			return err
		}
	}
	through, err := l.throughCLI(ctx, o)
	if err != nil && unsupported != nil {
		return fmt.Errorf("%w, and %w", unsupported, err)
	} else if err != nil {
		return err
	}
	o.backend = through
	return nil
}

// needsTerragrunt reports whether Terragrunt has the backend's values, which it gives to init.
// Without the program, a block that has values of its own serves.
func (l *loader) needsTerragrunt(ctx context.Context, o *origin) bool {
	switch {
	case o.work == nil || !o.work.Terragrunt || o.work.Initialised:
		return false
	case o.work.Backend == "" || !backend.IsSet(o.args.Values):
		return true
	case o.changed:
		return false
	}
	_, err := l.finder.Find(ctx, o.programs()...)
	return err == nil
}

func (o *origin) missingArgs() []string {
	if o.work == nil {
		return nil
	}
	return o.work.Missing(o.args)
}

// onlyWorkspace returns the one workspace of a cloud block that has no tags, or "".
func (o *origin) onlyWorkspace() string {
	chosen := o.args.Block("workspaces")
	if o.kind != "cloud" || backend.IsSet(chosen.Values["tags"]) {
		return ""
	}
	if pattern.Is(o.workspace) || o.workspace == backend.Default {
		return cmp.Or(chosen.String("name"), o.only)
	}
	return cmp.Or(chosen.String("name"), o.workspace)
}

func (o *origin) programs() []string {
	switch {
	case o.work != nil && o.work.Terragrunt:
		return []string{"terragrunt"}
	case o.work != nil && o.work.IsTofu:
		return []string{"tofu", "terraform"}
	}
	return []string{"terraform", "tofu"}
}

// throughCLI reads an origin with one of the programs, or else with whichever fits it.
func (l *loader) throughCLI(ctx context.Context, o *origin, programs ...string) (*cli.Backend, error) {
	inPlace := o.work != nil && !o.changed && (o.work.Initialised || o.work.Backend == "")
	switch {
	case o.work != nil && o.work.Terragrunt:
		programs, inPlace = o.programs(), true
	case len(o.missingArgs()) > 0:
		return nil, hint.Errorf("the directory is not initialised").Hint("run tofu init, or give each value with --backend-config")
	case programs == nil:
		programs = o.programs()
	}
	binary, err := l.finder.Find(ctx, programs...)
	if err != nil {
		return nil, err
	}
	b := &cli.Backend{Terraform: cli.Terraform{Binary: binary, Dir: o.dir, Limit: l.MaxSize}, Name: o.name, Only: o.onlyWorkspace()}
	b.HidesForbidden = slices.Contains([]string{"http", "remote", "cloud"}, o.kind)
	if inPlace {
		return b, nil
	}
	// Initialising the user's directory would change it, so the backend gets one of its own.
	b.Type, b.Args = cmp.Or(o.kind, "local"), map[string]any{}
	maps.Copy(b.Args, o.args.Values)
	if b.Type == "local" {
		file, workspaceDir := local.Paths(o.args)
		b.Args["path"], _ = filepath.Abs(cmp.Or(o.file, file))
		b.Args["workspace_dir"], _ = filepath.Abs(workspaceDir)
	}
	return b, nil
}

func (l *loader) workspaces(ctx context.Context, o *origin) (names []string, err error) {
	err = l.try(ctx, o, func(ctx context.Context) (err error) {
		names, err = o.backend.Workspaces(ctx)
		return err
	})
	return slices.Compact(slices.SortedFunc(slices.Values(names), lists.CompareNaturally)), err
}
