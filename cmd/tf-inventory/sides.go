package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	tfinventory "github.com/tf-inventory/tf-inventory"
	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/jobs/diff"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
	"github.com/tf-inventory/tf-inventory/internal/text/decode"
	"github.com/tf-inventory/tf-inventory/internal/text/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A side is one of the two things that diff compares.
type side struct {
	inventory *inventory.Inventory // of a plan, that of its prior state
	states    []tfinventory.State
	piped     []byte     // what came from a pipe, which cannot be read twice
	roles     diff.Roles // set if it is an environment
	refusals  []error    // for its hosts; they count only on the new side, or the run after a repair would fail
}

func isPlan(state tfinventory.State) bool { return state.State.Format == tfstate.FormatPlan }

func (d *side) hasPlan() bool { return slices.ContainsFunc(d.states, isPlan) }

func (s *session) compare() (*diff.Report, error) {
	if len(s.args) == 0 || len(s.args) > 2 {
		return nil, errors.New("diff takes OLD and NEW, or a plan; see tf-inventory diff --help")
	}
	before, err := s.readSide(s.args[0])
	if err != nil {
		return nil, err
	}
	after := before
	switch {
	case len(s.args) == 2:
		after, err = s.readSide(s.args[1])
	case !before.hasPlan():
		after, err = s.readSide("@")
	}
	if err != nil {
		return nil, err
	}
	if after.hasPlan() {
		return s.preview(before.inventory, after)
	}
	if len(after.refusals) > 0 {
		return nil, &mapping.RefusedError{Reasons: after.refusals}
	}
	return diff.CompareEnvironments(before.inventory, after.inventory, before.roles, after.roles), nil
}

// preview compares an inventory with what the plans of the side that was read last would leave.
func (s *session) preview(before *inventory.Inventory, after *side) (*diff.Report, error) {
	// An address that is not known yet is in no range, and that is no error here.
	if len(s.Rules.Address) > 0 {
		s.Rules.Address = append(s.Rules.Address, "private", "public", "name")
	}
	s.Rules.Strict = false
	mapper, err := mapping.Compile(s.Rules)
	if err != nil {
		return nil, err
	}
	var unknown []string
	states := slices.Clone(after.states)
	for i, state := range states {
		if !isPlan(state) {
			continue
		}
		text, err := s.planText(state, after.piped)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", state.Location, err)
		}
		planned, unforeseen, err := diff.Planned(text, mapper.Keep)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", state.Location, err)
		}
		states[i].State = planned
		unknown = append(unknown, unforeseen...)
	}
	planned, refusals, err := despiteRefusals(s.Map(states, nil))
	if err != nil {
		return nil, err
	}
	// A rule may fail on a value that is not known yet.
	refusals = slices.DeleteFunc(refusals, func(err error) bool { return errors.As(err, new(*mapping.RuleError)) })
	if len(refusals) > 0 {
		return nil, &mapping.RefusedError{Reasons: refusals}
	}
	report := diff.Compare(before, planned.Inventory)
	report.Unknown = unknown
	report.MarkUnknownAddresses()
	return report, nil
}

func (s *session) planText(state tfinventory.State, piped []byte) ([]byte, error) {
	if piped != nil {
		return piped, nil
	}
	info, err := os.Stat(state.Location)
	if err != nil || !info.Mode().IsRegular() {
		return nil, errors.New("a plan is previewed only from a file or a pipe that diff names; save it first")
	}
	return decode.File(state.Location, s.MaxSize)
}

// splitSide reads SOURCE@WORKSPACE, of which either may be left out.
func splitSide(arg string) (path, workspace string) {
	at := strings.LastIndexByte(arg, '@')
	if at < 0 || exists(arg) || strings.ContainsAny(arg[at:], "/:") {
		return arg, ""
	}
	return arg[:at], arg[at+1:]
}

func (s *session) readSide(arg string) (*side, error) {
	path, workspace := splitSide(arg)
	var paths []string
	if path != "" {
		paths = []string{path}
	}
	if err := s.configure(paths); err != nil {
		return nil, err
	}
	wildcard, value, isPair := strings.Cut(workspace, "=")
	if isPair && len(s.Wildcards()) > 0 {
		return s.readEnvironment(wildcard, value)
	}
	if workspace != "" {
		s.Workspace = workspace
	}

	info, err := os.Stat(path)
	isFile := path == "-" || err == nil && !info.IsDir()
	if !isFile && err == nil && holdsStaticInventories(path) {
		inv, _, err := static.Load(path)
		return &side{inventory: inv}, err
	}
	if !isFile {
		return s.buildSide(nil)
	}
	s.Workspace, s.DefaultWorkspace = workspace, "" // the config's is for its own sources
	text, err := s.slurp(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	saved, err := savedInventory(path, text)
	if err != nil || saved != nil {
		return &side{inventory: saved}, err
	}
	if path != "-" && info.Mode().IsRegular() {
		return s.buildSide(nil)
	}
	s.Sources = tfinventory.Paths("-")
	s.Stdin = bytes.NewReader(text)
	return s.buildSide(text)
}

// readEnvironment reads @NAME=VALUE. A host's role is its Terraform address, with its source if several have that address.
func (s *session) readEnvironment(wildcard, value string) (*side, error) {
	s.Select = slices.DeleteFunc(s.Select, func(item string) bool { return strings.HasPrefix(item, wildcard+"=") })
	s.Select = append(s.Select, wildcard+"="+value)
	states, err := s.LeanStates(s.ctx)
	if err != nil {
		return nil, err
	}
	roles := diff.Roles{}
	read, err := s.mapSide(states, func(d mapping.Decision) {
		if d.Verdict == mapping.IsHost || d.Verdict == mapping.NameOnly {
			roles[d.Host] = [2]string{d.Subject + " in " + strings.ReplaceAll(d.Source, value, ""), d.Subject}
		}
	})
	if err != nil {
		return nil, err
	}
	read.roles = roles
	return read, nil
}

func (s *session) mapSide(states []tfinventory.State, trace func(mapping.Decision)) (*side, error) {
	if err := refusalsOf(states); err != nil {
		return nil, err
	}
	s.Rules.AllowEmpty = true // before the first apply, or after a destroy
	result, refusals, err := despiteRefusals(s.Map(states, trace))
	if err != nil {
		return nil, err
	}
	printWarnings(result.Warnings)
	return &side{inventory: result.Inventory, states: states, refusals: refusals}, nil
}

func refusalsOf(states []tfinventory.State) error {
	var all []error
	for _, state := range states {
		all = append(all, state.Refusals...)
	}
	return errors.Join(all...)
}

// savedInventory returns nil if the text is no inventory.
func savedInventory(path string, text []byte) (*inventory.Inventory, error) {
	if !gjson.GetBytes(text, "_meta.hostvars").IsObject() {
		return staticInventory(path, text)
	}
	saved, err := inventory.ParseJSON(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return saved, nil
}

// staticInventory tells an inventory from a damaged state, as almost any text is valid INI.
func staticInventory(path string, text []byte) (*inventory.Inventory, error) {
	isJSON := bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) || gjson.ValidBytes(text)
	isNamed := static.IsNamedLike(filepath.Base(path)) || slices.Contains([]string{".ini", ".yml", ".yaml"}, filepath.Ext(path))
	if isJSON || !isNamed && !static.LooksLike(text) {
		return nil, nil
	}
	inv, err := static.Parse(text)
	if err != nil {
		return nil, yamlfile.In(path, err)
	}
	return inv, nil
}

func (s *session) buildSide(piped []byte) (*side, error) {
	states, err := s.LeanStates(s.ctx)
	if err != nil {
		return nil, s.withNeighbours(err)
	}
	rules := s.Rules
	rules.AllowEmpty = true
	defer func() { s.Rules = rules }()
	if slices.ContainsFunc(states, isPlan) {
		s.allowForNewOutputs(states)
	}
	read, err := s.mapSide(states, nil)
	if err != nil {
		return nil, err
	}
	read.piped = piped
	return read, nil
}

// allowForNewOutputs lets the rules name outputs that a plan is about to create.
func (s *session) allowForNewOutputs(states []tfinventory.State) {
	isMissing := func(name string) bool {
		return !slices.ContainsFunc(states, func(state tfinventory.State) bool {
			return slices.ContainsFunc(state.State.Outputs, func(out tfstate.Output) bool { return out.Name == name })
		})
	}
	s.Rules.OutputVars = slices.DeleteFunc(slices.Clone(s.Rules.OutputVars), func(name string) bool {
		first, _, _ := strings.Cut(name, ".")
		return isMissing(first) && !strings.EqualFold(name, "all")
	})
	for _, name := range s.Rules.Outputs {
		if isMissing(name) { // an empty one, so that still only the named outputs give hosts
			states[0].State.Outputs = append(states[0].State.Outputs, tfstate.Output{Name: name})
		}
	}
}

func (s *session) slurp(path string) ([]byte, error) {
	file := os.Stdin
	if path != "-" {
		opened, err := decode.OpenWithin(path, s.Timeout)
		if err != nil {
			return nil, err
		}
		defer opened.Close()
		file = opened
	}
	return decode.All(file, s.MaxSize)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func holdsStaticInventories(dir string) bool {
	return workdir.KindOf(dir) == workdir.Other && static.IsNamedLike(dir) && len(static.FilesIn(dir)) > 0
}

// isStaticInventory tells an inventory in YAML from a config, which has a plugin.
func isStaticInventory(path string) bool {
	inv, _, err := static.Load(path)
	return err == nil && len(inv.Hosts)+len(inv.Groups) > 0
}
