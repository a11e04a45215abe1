package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	tfinventory "github.com/tf-inventory/tf-inventory"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/config/compat"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// A session is one run: the steps from settings to an inventory that every command shares.
type session struct {
	ctx        context.Context
	finish     *finish
	called     string // the program's name, as it was typed
	flags      *pflag.FlagSet
	args       []string
	configFile string
	noConfig   bool   // none is to be looked for
	settled    string // the lines with which init answers refusals

	*tfinventory.Config
}

// configure reads the settings. Paths, if there are any, are the sources.
func (s *session) configure(paths []string) (err error) {
	if s.configFile == "" && !s.noConfig {
		s.configFile = config.Find(s.called)
	}
	overrides := []tfinventory.Override{{Key: "compat", Values: []string{compat.ByLink(s.called)}, IsDefault: true}}
	for _, o := range config.FromFlags(s.flags) {
		overrides = append(overrides, tfinventory.Override(o))
	}
	if len(paths) > 0 {
		overrides = append(overrides, tfinventory.Override{Key: "sources", Values: paths})
	}
	s.Config, err = tfinventory.LoadConfig(s.configFile, overrides...)
	return err
}

// isImplicit reports whether the source is the working directory, for want of any other.
func (s *session) isImplicit() bool { return len(s.Sources) == 0 }

// An outcome is an inventory with the states that it was built from.
type outcome struct {
	*mapping.Result
	states   []tfinventory.State
	refusals []error // why it must not be used
}

// survey reads the sources and maps them, even if the result is refused. With a trace it
// keeps every attribute, to say more, and needs no hosts.
func (s *session) survey(trace func(mapping.Decision)) (*outcome, error) {
	read := s.LeanStates
	if trace != nil {
		read = s.States
	}
	states, err := read(s.ctx)
	if err != nil {
		return nil, err
	}
	s.Rules.AllowEmpty = s.Rules.AllowEmpty || trace != nil
	result, refusals, err := despiteRefusals(s.Map(states, trace))
	return &outcome{result, states, refusals}, err
}

func despiteRefusals(result *mapping.Result, err error) (*mapping.Result, []error, error) {
	var refused *mapping.RefusedError
	if errors.As(err, &refused) {
		return refused.Result, refused.Reasons, nil
	}
	return result, nil, err
}

func (o *outcome) refused() error {
	if len(o.refusals) == 0 {
		return nil
	}
	return &mapping.RefusedError{Reasons: o.refusals}
}

// surroundings returns what Ansible finds outside an inventory.
func (s *session) surroundings(inv *inventory.Inventory) (inventory.Surroundings, error) {
	around := s.Surroundings()
	return around, around.Check(inv)
}

// inventory builds the inventory and prints its warnings.
func (s *session) inventory() (*outcome, error) {
	built, err := s.survey(nil)
	if err == nil {
		err = built.refused()
	}
	if err != nil {
		return nil, s.withNeighbours(err)
	}
	printWarnings(built.Warnings)
	return built, nil
}

func printWarnings(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(os.Stderr, "tf-inventory: warning:", words.Line(warning))
	}
}
