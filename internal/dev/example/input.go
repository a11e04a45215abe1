package example

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// An input is what an example gives the mapper.
type input struct {
	config  []byte
	states  []txtar.File
	running map[string][]tfstate.Resource
	files   inventory.Surroundings
}

func inputOf(t *testing.T, example, shared *txtar.Archive) input {
	in := input{running: map[string][]tfstate.Resource{}}
	in.files = inventory.Surroundings{Groups: map[string]inventory.Map{}, Hosts: map[string]inventory.Map{}}
	for _, section := range example.Files {
		in.add(t, section)
	}
	hasStates := len(in.states) > 0
	for _, section := range shared.Files {
		if section.Name == "config" {
			in.addDefaults(section.Data)
		} else if !hasStates {
			in.add(t, section)
		}
	}
	return in
}

func (in *input) add(t *testing.T, section txtar.File) {
	kind, name, _ := strings.Cut(strings.Replace(section.Name, "_vars/", "_vars ", 1), " ")
	vars, _ := jsonvar.Parse(strings.TrimSpace(string(section.Data))).(inventory.Map)
	switch kind {
	case "state":
		in.states = append(in.states, section)
	case "config":
		in.config = slices.Clone(section.Data)
	case "group_vars":
		in.files.Groups[name] = vars
	case "host_vars":
		in.files.Hosts[name] = vars
	case "running":
		in.running[name] = fleet.Read(t, string(section.Data)).Resources
	}
}

// addDefaults adds the lines of a config whose keys the example does not set.
func (in *input) addDefaults(defaults []byte) {
	for line := range bytes.Lines(defaults) {
		key, _, _ := bytes.Cut(line, []byte(":"))
		if !bytes.Contains(slices.Concat([]byte("\n"), in.config), slices.Concat([]byte("\n"), key, []byte(":"))) {
			in.config = append(in.config, line...)
		}
	}
}

// stacks reads the states. keep is nil for every attribute.
func (in *input) stacks(t *testing.T, keep *tfstate.Keep) []stack.Stack {
	var stacks []stack.Stack
	for _, section := range in.states {
		text := string(section.Data)
		if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
			text = fleet.Lines(text)
		}
		state, err := tfstate.Read(strings.NewReader(text), keep)
		testenv.Check(t, err)
		s := stack.Stack{State: state, Location: "terraform.tfstate", Wildcards: map[string]string{}}
		for _, word := range strings.Fields(section.Name)[1:] {
			switch key, value, isPair := strings.Cut(word, "="); {
			case !isPair:
				s.Location, s.Label = word, word
			case key == "workspace":
				s.Workspace = value
			default:
				s.Wildcards[key] = value
			}
		}
		stacks = append(stacks, s)
	}
	if len(in.running) > 0 {
		stacks[0].Members = in.running
	}
	return stacks
}

// build builds the inventory twice: as a listing does, and as explain does, with every attribute and a trace. They must agree.
func build(t *testing.T, in input) *result {
	c, err := config.Parse(append(in.config, "plugin: tf-inventory\n"...), "config", nil, nil)
	testenv.Check(t, err)
	options := c.ForMapper()
	options.AnsibleSettings = in.files
	options.Locate = func(_ *stack.Stack, path string) (string, bool) { return "/infra/" + path, path != "deleted.pem" }
	m, err := mapper.Compile(options)
	if err != nil {
		return &result{err: err}
	}
	listed, traced := &result{}, &result{}
	listed.Result, listed.err = m.Build(in.stacks(t, m.Keep()), mapper.Trace{})
	tell := func(d mapping.Decision) { traced.decisions = append(traced.decisions, d) }
	traced.Result, traced.err = m.Build(in.stacks(t, nil), mapper.Trace{Tell: tell})
	testenv.Equal(t, listed.inventory(), traced.inventory())
	if listed.err == nil {
		testenv.Equal(t, listed.stderr(), traced.stderr())
	}
	return traced
}
