package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	tfinventory "github.com/tf-inventory/tf-inventory"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
	"github.com/tf-inventory/tf-inventory/internal/text/hint"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/mapping"
)

func lacksHosts(err error) bool {
	return errors.Is(err, tfinventory.ErrNoState) || errors.As(err, new(*mapping.NoHostsError))
}

// withNeighbours points from a working directory without hosts to where they may be.
func (s *session) withNeighbours(err error) error {
	if !lacksHosts(err) {
		return err
	}
	if s.isImplicit() {
		files, _ := workdir.ConfigFiles(".")
		if _, missing := os.Stat("terraform.tfstate"); missing == nil && len(files) == 0 && workdir.IsBlank("terraform.tfstate") {
			err = hint.For(err).Hint("terraform.tfstate is empty and has no Terraform files beside it, as after running terraform in the wrong directory")
		}
		if nearby := terraformNearby(); len(nearby) > 0 {
			return hint.For(err).Hint("Terraform files are in: %s. Name one as the source, or run: tf-inventory init %s", words.List(nearby, 10), nearby[0])
		}
	}
	if errors.As(err, new(*mapping.NoHostsError)) {
		return hint.For(err).Hint("run tf-inventory explain for details, or permit this with --allow-empty")
	}
	return err
}

// terraformNearby returns the Terraform directories around the working
// directory, or else those anywhere near the top of its repository.
func terraformNearby() []string {
	if dirs := terraformAmong(workdir.Around()); len(dirs) > 0 {
		return dirs
	}
	return terraformAmong(workdir.InRepository())
}

// terraformAmong takes directories without state for the modules of those that have one.
func terraformAmong(dirs []string) []string {
	dirs = slices.DeleteFunc(dirs, func(dir string) bool { return !workdir.HasTerraform(dir) })
	if roots := slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return !workdir.HasState(dir) }); len(roots) > 0 {
		return roots
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return filepath.Base(filepath.Dir(dir)) == "modules" })
}
