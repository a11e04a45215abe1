package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/config/compat"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// A session is one run: the steps from settings to an inventory that every command shares.
type session struct {
	ctx        context.Context
	called     string // the program's name, as it was typed
	flags      *pflag.FlagSet
	args       []string
	configFile string
	noConfig   bool // none is to be looked for
	collector  *collector

	*config.Config
	implicit bool // the source is the working directory, for want of any other
}

// configure reads the settings. Paths, if there are any, are the sources.
func (s *session) configure(paths []string) (err error) {
	if s.configFile == "" && !s.noConfig {
		s.configFile = config.Find(s.called)
	}
	if s.Config, err = config.Load(s.configFile, s.called, s.flags); err != nil {
		return err
	}
	if len(paths) > 0 {
		s.Sources = source.Specs(paths...)
	}
	if err := compat.Apply(s.Compat, &s.Settings, s.flags); err != nil {
		return s.Locate(err)
	}
	if len(s.Sources) == 0 {
		s.implicit = os.Getenv("TF_STATE") == ""
		s.Sources = source.Specs(cmp.Or(os.Getenv("TF_STATE"), "."))
	}
	if s.Rules.Bastion != "" || s.Rules.HostKeys != "" {
		s.Rules.Surroundings = s.surroundings()
	}
	s.Options.Stdin, s.Options.NameValues = os.Stdin, len(s.Rules.Outputs) != 1
	return nil
}

// inventoryDir is where Ansible looks for the inventory's group_vars.
func (s *session) inventoryDir() string { return filepath.Dir(s.File) }

func (s *session) surroundings() inventory.Surroundings {
	return setup.Surroundings(s.inventoryDir(), ".")
}

// An outcome is an inventory with the states that it was built from.
type outcome struct {
	*mapping.Result
	loaded []source.Loaded
}

// build reads the sources and maps them. With a trace it keeps every attribute, to say more.
func (s *session) build(trace func(mapping.Decision)) (*outcome, error) {
	mapper, err := mapping.Compile(s.Rules)
	if err != nil {
		return nil, s.Locate(err)
	}
	options := s.Options
	options.Meter = s.collector
	if options.OutputsOnly = mapper.OutputsOnly(); trace == nil {
		options.Keep = mapper.Keep
	}
	loaded, err := source.Load(s.ctx, s.Sources, options)
	if err != nil {
		return nil, s.withNeighbours(err)
	}
	return s.mapStates(mapper, loaded, trace)
}

func (s *session) mapStates(mapper *mapping.Mapper, loaded []source.Loaded, trace func(mapping.Decision)) (*outcome, error) {
	var warnings []string
	inputs := make([]mapping.Input, len(loaded))
	for i, l := range loaded {
		s.Prepare(l.State)
		inputs[i] = mapping.Input{State: l.State, Source: l.Location, Label: l.Label, Workspace: l.Workspace}
		warnings = append(warnings, l.Warnings...)
	}
	result, err := mapper.Build(inputs, trace)
	if err != nil {
		return nil, s.withNeighbours(s.Locate(err))
	}
	result.Warnings = append(warnings, result.Warnings...)
	return &outcome{result, loaded}, nil
}

// inventory builds the inventory and prints its warnings.
func (s *session) inventory() (*outcome, error) {
	built, err := s.build(nil)
	if err == nil {
		for _, warning := range built.Warnings {
			fmt.Fprintln(os.Stderr, "tf-inventory: warning:", words.Line(warning))
		}
	}
	return built, err
}

func lacksHosts(err error) bool {
	return errors.Is(err, source.ErrNoState) || errors.As(err, new(*mapping.NoHostsError))
}

// withNeighbours points from a working directory without hosts to where they may be.
func (s *session) withNeighbours(err error) error {
	if !lacksHosts(err) {
		return err
	}
	if s.implicit {
		files, _ := workdir.ConfigFiles(".")
		if _, missing := os.Stat("terraform.tfstate"); missing == nil && len(files) == 0 && workdir.IsBlank("terraform.tfstate") {
			err = fmt.Errorf("%w\nterraform.tfstate is empty and has no Terraform files beside it: a stray, from running terraform in the wrong folder", err)
		}
		if nearby := terraformNearby(); len(nearby) > 0 {
			return fmt.Errorf("%w\nTerraform files are in: %s. Name one as the source, or run: tf-inventory init %s", err, words.List(nearby, 10), nearby[0])
		}
	}
	if errors.As(err, new(*mapping.NoHostsError)) {
		return fmt.Errorf("%w\ntf-inventory explain tells more, and --allow-empty permits this", err)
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
