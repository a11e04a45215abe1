package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	tfinventory "github.com/tf-inventory/tf-inventory"

	"github.com/spf13/pflag"
	"github.com/tidwall/gjson"

	"github.com/tf-inventory/tf-inventory/internal/jobs/diff"
	"github.com/tf-inventory/tf-inventory/internal/text/decode"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

var diffCommand = command{
	name: "diff", arguments: "OLD [NEW]", summary: "compare two inventories, or preview a plan",
	help: `
Compare two inventories. Each side is a SOURCE, SOURCE@WORKSPACE, @WORKSPACE of
the configured sources, or the saved JSON of --list or of ansible-inventory --list.
Without NEW, a plan is previewed, and anything else is compared with the present.

Examples:
  tf-inventory --out before.json && terraform apply && tf-inventory diff before.json
  tf-inventory diff @staging @prod
  terraform show -json saved.plan | tf-inventory diff -
  ansible-playbook -i tf-inventory scale.yml \
    --limit "$(tf-inventory diff --format limit --only added before.json)"`,
	define: defineDiff,
}

func defineDiff(flags *pflag.FlagSet) func(*session) error {
	format := flags.String("format", "text", "the `FORMAT`: text, json, or limit for ansible-playbook --limit")
	only := flags.StringSlice("only", nil, "keep these `KINDS`: added, removed, renamed, replaced, changed")
	exitCode := flags.Bool("exit-code", false, "exit 2 if there are differences")

	return func(s *session) (err error) {
		if *format, err = choose("format", *format, "text", "json", "limit"); err != nil {
			return err
		}
		for i, kind := range *only {
			if (*only)[i], err = choose("only", kind, diff.Kinds...); err != nil {
				return err
			}
		}
		report, err := s.compare()
		if err != nil {
			return err
		}
		if len(*only) > 0 {
			report.Only(*only)
		}
		var text string
		switch *format {
		case "json":
			text, err = report.JSON()
		case "limit":
			text, err = report.Limit(slices.Contains(*only, diff.Renamed))
		default:
			text = report.Text(colour())
		}
		if err == nil {
			err = write([]byte(text))
		}
		if err == nil && *exitCode && !report.Empty() {
			return errDiffers
		}
		return err
	}
}

// A side is one of the two things that are compared.
type side struct {
	inventory *inventory.Inventory
	plan      []byte // if it was a plan; the inventory is then its prior state's
	states    []tfinventory.State
}

func (s *session) compare() (*diff.Report, error) {
	if len(s.args) == 0 || len(s.args) > 2 {
		return nil, errors.New("diff takes OLD and NEW, or a plan; see tf-inventory diff --help")
	}
	before, err := s.readSide(s.args[0])
	if err != nil {
		return nil, err
	}
	after := before
	if len(s.args) == 2 || before.plan == nil {
		if after, err = s.readSide(append(s.args, "@")[1]); err != nil {
			return nil, err
		}
	}
	if after.plan == nil {
		return diff.Compare(before.inventory, after.inventory), nil
	}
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
	if after.states[0].State, unknown, err = diff.Planned(after.plan, mapper.Keep); err != nil {
		return nil, fmt.Errorf("%s: %w", after.states[0].Location, err)
	}
	planned, err := s.Map(after.states, nil)
	if err != nil {
		return nil, err
	}
	report := diff.Compare(before.inventory, planned.Inventory)
	report.Unknown = unknown
	report.MarkUnknownAddresses()
	return report, nil
}

func (s *session) readSide(arg string) (*side, error) {
	path, workspace := arg, ""
	if _, err := os.Stat(arg); err != nil {
		if at := strings.LastIndexByte(arg, '@'); at >= 0 && !strings.ContainsAny(arg[at:], "/:") {
			path, workspace = arg[:at], arg[at+1:]
		}
	}
	if err := s.configure(slices.DeleteFunc([]string{path}, func(p string) bool { return p == "" })); err != nil {
		return nil, err
	}
	if workspace != "" {
		s.Workspace = workspace
	}
	s.Rules.AllowEmpty = true // before the first apply, or after a destroy

	var text []byte
	if info, err := os.Stat(path); path == "-" || err == nil && !info.IsDir() {
		if text, err = s.slurp(path); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if gjson.GetBytes(text, "_meta.hostvars").IsObject() {
			saved, err := inventory.ParseJSON(text)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			return &side{inventory: saved}, nil
		}
		if path == "-" || !info.Mode().IsRegular() { // it cannot be read twice
			s.Sources, s.Stdin = tfinventory.Paths("-"), bytes.NewReader(text)
		}
	}
	isPlan := gjson.GetBytes(text, "planned_values").IsObject()
	rules := s.Rules
	if isPlan && !gjson.GetBytes(text, "prior_state.values.outputs").IsObject() { // a first plan has none to name
		s.Rules.Outputs, s.Rules.OutputVars = nil, nil
	}
	built, err := s.inventory()
	if s.Rules = rules; err != nil {
		return nil, err
	}
	if built.states[0].State.Format != tfstate.FormatPlan {
		text = nil
	}
	return &side{built.Inventory, text, built.states}, nil
}

func (s *session) slurp(path string) ([]byte, error) {
	if path != "-" {
		return decode.File(path, s.MaxSize)
	}
	text, err := decode.Reader(os.Stdin, s.MaxSize)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(text)
}
