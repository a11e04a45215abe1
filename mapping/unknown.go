package mapping

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/hosts/catalog"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// remarkOnResources speaks of resources that gave no host and might have been expected to.
func (b *build) remarkOnResources() {
	for _, s := range b.inputs {
		var warned []string
		var reached map[string]bool
		for i := range s.State.Resources {
			r := &s.State.Resources[i]
			if r.Data || !s.uses.resources || b.machineType(r) != nil {
				continue
			}
			if b.catalog.IsPool(r.Type) {
				b.remark(s, r.Address(), Pool, "it runs machines that no state lists; use the cloud's own inventory plugin for them")
			}
			suspect := b.catalog.Suspects(r.Type)
			if !suspect && (!b.tracing || b.catalog.Knows(r.Type) || strings.HasPrefix(r.Type, "ansible_")) {
				continue
			}
			if reached == nil {
				reached = s.reached()
			}
			line, hasAddress := catalog.Suggest(r)
			if !suspect && !hasAddress || isReached(r, reached) {
				continue
			}
			b.remark(s, r.Address(), UnknownType, "if it is a machine, add to the config: resource_types: {"+line+"}")
			if suspect && len(b.rules.Outputs) == 0 && !slices.Contains(warned, r.Type) {
				warned = append(warned, r.Type)
				b.warn("%s: %s looks like a machine, but its type is unknown, so it is no host; "+
					"add resource_types: {%s} to the config, or {%s: null} if it is none", s.Source, r.Address(), line, r.Type)
			}
		}
	}
}

// reached returns the names and addresses of the hosts that the state's outputs gave.
func (s *state) reached() map[string]bool {
	reached := map[string]bool{}
	for name, h := range s.entries {
		reached[name] = true
		for _, a := range h.facts.Addresses {
			reached[a.Text] = true
		}
		reached[h.vars.Text("ansible_host")] = true
	}
	delete(reached, "")
	return reached
}

func isReached(r *tfstate.Resource, reached map[string]bool) bool {
	var holds func(tfstate.Value) bool
	holds = func(v tfstate.Value) bool {
		for _, member := range v.All() {
			if holds(member) {
				return true
			}
		}
		return v.Kind() == tfstate.String && reached[v.Text()]
	}
	return len(reached) > 0 && slices.ContainsFunc(r.Attributes, func(a tfstate.Attribute) bool { return holds(a.Value) })
}
