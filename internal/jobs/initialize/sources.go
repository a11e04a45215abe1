package initialize

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// findSources settles on the sources and reads them. command is what the user would type again.
func (j Job) findSources(ctx context.Context, command string) (*draft, error) {
	d, err := j.read(ctx, j.Sources, command)
	if err != nil || d.built != nil || len(j.Sources) > 0 || !slices.Equal(d.Sources, []string{"."}) {
		return d, err
	}
	if slices.ContainsFunc(d.stacks, hasMachines) { // they are meant, even if the rules leave them all out
		return d, nil
	}
	nearby := workdir.Nearby()
	if workdir.HasTerraform(".") { // this one may just not be applied yet, and its own modules are no rivals
		nearby = slices.DeleteFunc(nearby, func(dir string) bool { return !workdir.HasState(dir) })
	}
	if len(nearby) == 1 {
		if d, err = j.read(ctx, nearby, command); err == nil && d.built != nil {
			return d, nil
		}
		// It has no hosts to give, so the right one may lie deeper.
		if nearby = workdir.RootsAmong(workdir.InRepository()); len(nearby) < 2 {
			return d, err
		}
	}
	switch {
	case len(nearby) > 1:
		return nil, chooseAmong(nearby, command)
	case !workdir.HasTerraform(".") && workdir.IsBlank("terraform.tfstate"):
		return nil, hint.Errorf("there is no Terraform directory here or nearby").Hint("name a source, as in: %s PATH", command)
	}
	return d, nil
}

func hasMachines(s stack.Stack) bool {
	known := catalog.New()
	return slices.ContainsFunc(s.State.Resources, func(r tfstate.Resource) bool {
		m := known.Machine(r.Type)
		return !r.Data && m != nil && m.Describes(&r)
	})
}

func chooseAmong(dirs []string, command string) error {
	text := fmt.Sprintf("there are several Terraform directories nearby"+hint.Next+"name one or more, as in: %s %s\n  %s", command, dirs[0], strings.Join(dirs, "\n  "))
	if glob := withWildcard(dirs); glob != "" {
		text += fmt.Sprintf("\n  Or take them all, each in a group of its own: %s '%s'", command, glob)
	}
	return errors.New(text)
}

// withWildcard returns the glob for directories whose paths differ in one name, or "". A second name that differs becomes *.
func withWildcard(dirs []string) string {
	parts := strings.Split(filepath.ToSlash(dirs[0]), "/")
	differs := make([]bool, len(parts))
	for _, dir := range dirs[1:] {
		others := strings.Split(filepath.ToSlash(dir), "/")
		if len(others) != len(parts) {
			return ""
		}
		for i := range parts {
			differs[i] = differs[i] || others[i] != parts[i]
		}
	}
	wildcard := "{env}"
	for i := range parts {
		if differs[i] && parts[i] == ".." {
			return ""
		}
		if differs[i] {
			parts[i], wildcard = wildcard, "*"
		}
	}
	return strings.Join(parts, "/")
}

// seenFrom returns a path of the working directory as a config at target must spell it.
func seenFrom(target, path string) string {
	dir := filepath.Dir(target)
	if dir == "." || filepath.IsAbs(path) || strings.Contains(path, "://") || strings.HasPrefix(path, "~") {
		return path
	}
	from, errFrom := filepath.Abs(dir)
	to, errTo := filepath.Abs(path)
	relative, err := filepath.Rel(from, to)
	if errors.Join(errFrom, errTo, err) != nil {
		return to
	}
	if onDisk, err := filepath.EvalSymlinks(from); err == nil && !files.Same(filepath.Join(onDisk, ".."), filepath.Dir(from)) {
		return to // through a link, .. leads elsewhere
	}
	return filepath.ToSlash(relative)
}
