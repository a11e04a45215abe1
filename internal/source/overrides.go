package source

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/shell"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/source/cli"
	"github.com/tf-inventory/tf-inventory/internal/source/local"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
)

// override applies the backend configuration that the user gave apart.
func (l *loader) override(o *origin, spec Spec) error {
	items := l.overrides(o, spec)
	given, err := workdir.Override(items)
	if err != nil {
		return err
	}
	if o.work != nil {
		o.edited = slices.DeleteFunc(slices.Clone(o.work.Edited), func(name string) bool { return given[name] != nil })
	}
	if len(items) == 0 {
		return nil
	}
	merged := map[string]any{}
	maps.Copy(merged, o.args.Values)
	maps.Copy(merged, given)
	if o.kind == "local" && (backend.Args{Values: merged}).Only(local.Arguments) != nil {
		if l.several {
			return nil // it is meant for the others
		}
		return errors.New("a backend configuration is given, but the directory has no backend block for it" + hint.Next +
			"add one, or give the source as {backend: TYPE}")
	}
	o.args.Values = merged
	o.changed = true
	return nil
}

// overrides returns each KEY=VALUE or file, from the weakest.
func (l *loader) overrides(o *origin, spec Spec) []string {
	var items []string
	if o.work != nil && o.work.Backend != "" && !o.work.Initialised && !o.work.Terragrunt {
		items = initOverrides(o.dir)
	}
	own := slices.Clone(spec.BackendConfig)
	file := os.Getenv("TF_BACKEND_CONFIG_FILE") // how AWX passes a credential
	if file != "" {
		own = append(own, file)
	}
	for _, item := range append(own, l.BackendConfig...) {
		if !files.Exists(item) && !strings.Contains(item, "=") { // Terraform would look in its own directory
			item = files.Resolve(o.dir, item)
		}
		items = append(items, item)
	}
	return items
}

// initOverrides returns the -backend-config values that terraform init would take from the environment.
func initOverrides(dir string) []string {
	var items []string
	words := shell.Split(os.Getenv("TF_CLI_ARGS_init") + " " + os.Getenv("TF_CLI_ARGS"))
	for i, word := range words {
		flag, item, hasValue := strings.Cut(word, "=")
		if flag != "-backend-config" && flag != "--backend-config" {
			continue
		}
		if !hasValue && i+1 < len(words) {
			item = words[i+1]
		}
		switch {
		case item == "": // it clears the ones before it
			items = nil
		case strings.Contains(item, "="):
			items = append(items, item)
		default:
			items = append(items, files.Resolve(dir, item))
		}
	}
	return items
}

// checkEdits asks the CLI about a backend block that differs from the record. It may have been
// edited, or terraform init may have overridden it, and only the CLI can tell which.
func (l *loader) checkEdits(ctx context.Context, o *origin) error {
	if len(o.edited) == 0 {
		return nil
	}
	binary, err := l.finder.Find(ctx, o.programs()...)
	if err == nil {
		asked := &cli.Backend{Terraform: cli.Terraform{Binary: binary, Dir: o.dir, Limit: l.MaxSize}, Only: o.onlyWorkspace()}
		err = l.try(ctx, o, func(ctx context.Context) error {
			_, err := asked.Workspaces(ctx) // the least that opens the backend
			return err
		})
	}
	if err == nil || ctx.Err() != nil {
		return err
	}
	return hint.Errorf("the backend block differs in %s from what terraform init recorded (%s)", strings.Join(o.edited, ", "), hint.Cause(err)).
		Hint(`run terraform init -reconfigure, or set "backend_config: [%s=VALUE]"`, o.edited[0])
}
