package mapper

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/describe"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/internal/sensitive"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// sources checks that the stacks have the outputs that the rules name.
func (m *Mapper) sources(stacks []stack.Stack) ([]*draft.Source, error) {
	sources := make([]*draft.Source, len(stacks))
	var outputNames []string
	for i, s := range stacks {
		if s.State == nil {
			return nil, fmt.Errorf("state %d (%s) has no State", i, s.Location)
		}
		environment, err := environmentOf(s)
		if err != nil {
			return nil, err
		}
		s.State = m.Visible(s.State)
		sources[i] = &draft.Source{Stack: s, Environment: environment, Outputs: m.namedOutputs(s.State)}
		for _, out := range sources[i].Outputs {
			outputNames = append(outputNames, out.Name)
		}
	}
	secrets := sensitive.Copies(stacks) // of all, as one state can read another's outputs
	for _, s := range sources {
		s.Secrets = secrets
	}
	isBlank := len(outputNames) == 0 && !slices.ContainsFunc(sources, func(s *draft.Source) bool { return len(s.State.Resources) > 0 })
	if isBlank && m.options.AllowEmpty { // before the first apply, or after a destroy
		return sources, nil
	}
	if err := checkOutputNames("outputs", m.options.Outputs, outputNames); err != nil {
		return nil, err
	}
	var shared []string
	for _, path := range m.options.WantedOutputs.Named {
		if len(path) > 1 || !draft.IsAll(path[0]) {
			shared = append(shared, path[0])
		}
	}
	return sources, checkOutputNames("output_vars", shared, outputNames)
}

// Visible returns the part of a state that the rules look at.
func (m *Mapper) Visible(state *tfstate.State) *tfstate.State {
	if !m.options.RootModuleOnly {
		return state
	}
	root := *state
	root.Resources = slices.DeleteFunc(slices.Clone(state.Resources), func(r tfstate.Resource) bool { return r.Module != "" })
	return &root
}

func environmentOf(s stack.Stack) ([]draft.Wildcard, error) {
	var wildcards []draft.Wildcard
	for _, name := range slices.Sorted(maps.Keys(s.Wildcards)) {
		if slices.Contains(describe.TFKeys, name) {
			return nil, options.Blame("sources", hint.Errorf("a wildcard cannot be called {%s}, as tf.%[1]s means something else", name).
				Hint("choose a name such as {env}"))
		}
		wildcards = append(wildcards, draft.Wildcard{Name: name, Value: s.Wildcards[name]})
	}
	return wildcards, nil
}

// namedOutputs names a bare value after the output that the user asked for.
func (m *Mapper) namedOutputs(state *tfstate.State) []tfstate.Output {
	outputs := slices.Clone(state.Outputs)
	for i := range outputs {
		if outputs[i].Name == "" && len(m.options.Outputs) == 1 {
			outputs[i].Name = m.options.Outputs[0]
		}
	}
	return outputs
}

func checkOutputNames(key string, wanted, present []string) error {
	if len(wanted) > 0 {
		present = lists.Distinct(present)
	}
	for _, name := range wanted {
		if len(present) == 0 {
			return options.Blame(key, fmt.Errorf("there is no output %q, as the sources have no outputs", name))
		}
		if _, isPresent := slices.BinarySearch(present, name); !isPresent {
			return options.Blame(key, hint.Errorf("no source has an output %q", name).Hint("the outputs are: %s", words.List(present, 20)))
		}
	}
	return nil
}
