package mapping

import (
	"fmt"

	"github.com/tf-inventory/tf-inventory/internal/hosts/reference"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Get returns the value that a reference such as output.api_url names, in the types of an
// inventory.Map. Exactly one of the inputs must have it. A secret is in it only if the reference names that.
func (m *Mapper) Get(in []Input, text string) (any, error) {
	ref, err := reference.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", text, err)
	}
	var states []*tfstate.State
	var holder Input
	var holders []string
	for _, input := range in {
		states = append(states, input.State)
		if ref.IsIn(input.State) {
			holder = input
			holders = append(holders, input.Source)
		}
	}
	switch {
	case len(holders) == 0:
		return nil, ref.NotFound(states)
	case len(holders) > 1:
		return nil, fmt.Errorf("%s is in several states: %s; name one as the source, or use --select", ref, words.List(holders, 4))
	}
	found, err := ref.Resolve(holder.State, m.finding.Catalog)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", holder.Source, err)
	}
	return found.Value, nil
}
