package mapping

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/inventory"
)

// shareOutputs writes each state's outputs once, on a group: on every host
// they would cost Ansible seconds.
func (b *build) shareOutputs() error {
	var wanted []string
	for _, name := range b.rules.OutputVars {
		if first, _, _ := strings.Cut(name, "."); !isAll([]string{name}) {
			wanted = append(wanted, first)
		}
	}
	if err := b.checkOutputNames("output_vars", wanted); err != nil {
		return err
	}
	for _, s := range b.inputs {
		var shared inventory.Map
		if style := b.rules.Style; style != nil && style.Shared != nil {
			shared = style.Shared(b.outputs(s, []string{"all"}))
		}
		if len(b.rules.OutputVars) > 0 {
			shared.Set("tf_outputs", b.template(b.outputs(s, b.rules.OutputVars)))
		}
		if len(shared) == 0 {
			continue
		}
		s.group = b.stateGroup(s)
		for _, f := range shared {
			if _, set := s.group.vars.Get(f.Key); !set {
				s.group.vars.Set(f.Key, f.Value)
				s.group.credit(f.Key, "the state's outputs")
			}
		}
	}
	for _, h := range b.candidates {
		b.join(h, h.state.group, 0, "its state")
	}
	return nil
}

func (b *build) stateGroup(s *state) *group {
	if len(b.inputs) == 1 {
		return b.userGroup(inventory.All)
	}
	name := s.Label
	if slices.ContainsFunc(b.inputs, func(other *state) bool { return other != s && other.Label == s.Label }) {
		name += "_" + s.Workspace
	}
	g := b.derivedGroup(false, "state_", name)
	for slices.ContainsFunc(b.inputs, func(other *state) bool { return other.group == g }) {
		g = b.derivedGroup(false, g.name, "_")
	}
	return g
}
