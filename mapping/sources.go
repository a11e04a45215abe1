package mapping

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/mapping/internal/claim"
	"github.com/tf-inventory/tf-inventory/mapping/internal/describe"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// sources checks that the inputs have the outputs that the rules name.
func (m *Mapper) sources(in []Input) ([]*claim.Source, error) {
	sources := make([]*claim.Source, len(in))
	var outputNames []string
	for i, input := range in {
		if input.State == nil {
			return nil, fmt.Errorf("input %d (%s) has no State", i, input.Source)
		}
		sources[i] = &claim.Source{
			Name:      input.Source,
			Label:     input.Label,
			Workspace: input.Workspace,
			Narrowed:  input.Narrowed,
			State:     input.State,
			Members:   input.Members,
			Locate:    input.Locate,
			Outputs:   m.namedOutputs(input.State),
		}
		if err := place(sources[i], input.Place); err != nil {
			return nil, err
		}
		for _, out := range sources[i].Outputs {
			outputNames = append(outputNames, out.Name)
		}
	}
	isBlank := len(outputNames) == 0 && !slices.ContainsFunc(in, func(input Input) bool { return len(input.State.Resources) > 0 })
	if isBlank && m.allowEmpty { // before the first apply, or after a destroy
		return sources, nil
	}
	if err := checkOutputNames("outputs", m.finding.Outputs, outputNames); err != nil {
		return nil, err
	}
	var shared []string
	for _, path := range m.describing.OutputVars.Named {
		if len(path) > 1 || !claim.IsAll(path[0]) {
			shared = append(shared, path[0])
		}
	}
	return sources, checkOutputNames("output_vars", shared, outputNames)
}

func place(source *claim.Source, p *Place) error {
	if p == nil {
		return nil
	}
	source.Folder = p.Folder
	for _, name := range slices.Sorted(maps.Keys(p.Wildcards)) {
		if slices.Contains(describe.TFKeys, name) {
			return &RuleError{"sources", fmt.Errorf("a wildcard cannot be called {%s}, as tf.%s means something else; choose a name such as {env}", name, name)}
		}
		source.Wildcards = append(source.Wildcards, claim.Wildcard{Name: name, Value: p.Wildcards[name]})
	}
	return nil
}

// namedOutputs names a bare value after the output that the user asked for.
func (m *Mapper) namedOutputs(state *tfstate.State) []tfstate.Output {
	outputs := slices.Clone(state.Outputs)
	for i := range outputs {
		if outputs[i].Name == "" && len(m.finding.Outputs) == 1 {
			outputs[i].Name = m.finding.Outputs[0]
		}
	}
	return outputs
}

func checkOutputNames(key string, wanted, present []string) error {
	for _, name := range wanted {
		if len(present) == 0 {
			return &RuleError{key, fmt.Errorf("no source has an output %q, or any other", name)}
		}
		if !slices.Contains(present, name) {
			sorted := slices.Compact(slices.Sorted(slices.Values(present)))
			return &RuleError{key, fmt.Errorf("no source has an output %q; there are: %s", name, words.List(sorted, 20))}
		}
	}
	return nil
}
