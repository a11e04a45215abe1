package mapping

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/text/secret"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A selection is the values that the user asked for by "all" or by dotted names.
type selection struct {
	all   bool
	named [][]string
}

func selected(names []string) selection {
	s := selection{all: isAll(names)}
	for _, name := range names {
		s.named = append(s.named, strings.Split(name, "."))
	}
	return s
}

// pick adds a value to m if it is selected, less the secrets that were not named.
func (s selection) pick(m *inventory.Map, name string, v tfstate.Value, marked func([]string) bool) {
	if !s.all && !slices.ContainsFunc(s.named, func(path []string) bool { return path[0] == name }) {
		return
	}
	if value, ok := (secret.Filter{Marked: marked, Named: s.named}).Apply([]string{name}, inventory.ParseValue(v.JSON())); ok {
		*m = append(*m, inventory.Field{Key: name, Value: value})
	}
}

func (h *host) isMarked(path []string) bool { return h.machine.IsSecret(h.resource, path) }

// attributes returns the named attributes of a machine.
func (h *host) attributes(names []string) inventory.Map {
	var m inventory.Map
	wanted := selected(names)
	for _, a := range h.resource.Attributes {
		wanted.pick(&m, a.Name, a.Value, h.isMarked)
	}
	slices.SortFunc(m, func(x, y inventory.Field) int { return cmp.Compare(x.Key, y.Key) })
	return m
}

// outputs returns the named outputs of a state.
func (b *build) outputs(s *state, names []string) inventory.Map {
	return b.pickOutputs(s, selected(names))
}

func (b *build) pickOutputs(s *state, wanted selection) inventory.Map {
	m := inventory.Map{}
	for _, out := range s.State.Outputs {
		wanted.pick(&m, b.outputName(out), out.Value, func([]string) bool { return out.Sensitive })
	}
	return m
}
