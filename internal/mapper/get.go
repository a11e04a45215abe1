package mapper

import (
	"fmt"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/find"
	"github.com/tf-inventory/tf-inventory/internal/reference"
	"github.com/tf-inventory/tf-inventory/internal/sensitive"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Get returns the value that a reference names. Exactly one of the stacks must have it.
// A secret is in it only if the reference names that.
func (m *Mapper) Get(stacks []stack.Stack, ref *reference.Reference) (reference.Value, error) {
	var states []*tfstate.State
	var holder *reference.Index
	var holders []string
	secrets := sensitive.Copies(stacks)
	for _, s := range stacks {
		source := &draft.Source{Stack: s}
		source.State = m.Visible(s.State)
		if !ref.IsOutput() {
			_, _ = find.In(source, m.options) // only for the attached addresses, so a machine's error does not matter
		}
		index := reference.NewIndex(source.State, source.Current, secrets)
		states = append(states, index.State)
		if ref.IsIn(index) {
			holder = index
			holders = append(holders, s.Location)
		}
	}
	switch {
	case len(holders) == 0:
		return reference.Value{}, ref.NotFound(states)
	case len(holders) > 1:
		return reference.Value{}, hint.Errorf("%s is in several states: %s", ref, words.List(holders, 4)).Hint("name one as the source, or use --select")
	}
	found, err := ref.Resolve(holder, m.options.Catalog)
	if err != nil {
		return found, fmt.Errorf("%s: %w", holders[0], err)
	}
	return found, nil
}
