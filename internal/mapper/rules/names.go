package rules

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// checkNames refuses the rules that start from a name that no host has, as when it is mistyped.
// composed are the names that an earlier rule of the pass gives.
func (p *pass) checkNames(rules []*rule, composed []*rule) {
	if !slices.ContainsFunc(p.draft.Candidates, (*draft.Host).Included) {
		return
	}
	for _, r := range rules {
		for _, path := range r.expr.Paths {
			isComposed := slices.ContainsFunc(composed, func(c *rule) bool { return c.makes == path[0] })
			if isComposed {
				continue
			}
			if err := p.checkPath(r, path); err != nil {
				p.draft.RefuseRule(r.key, err)
			}
		}
	}
}

func (p *pass) checkPath(r *rule, path []string) error {
	name := path[0]
	return p.rules.Mode.CheckPath(options.Path{
		Steps:      path,
		HasDefault: r.expr.Guards(name),
		IsSet:      func(key string) bool { return p.anyHostHas(r, name, key) },
	})
}

// anyHostHas looks for a name and, if key is set, for that key in its value.
func (p *pass) anyHostHas(r *rule, name, key string) bool {
	p.scope.rule = r
	return slices.ContainsFunc(p.draft.Candidates, func(h *draft.Host) bool {
		p.scope.turnTo(h)
		value, isSet := p.scope.get(name)
		if key != "" {
			return hasKey(value, key)
		}
		// An old state has no attribute for the tags of a machine without any.
		return isSet || (h.IsMachine() && slices.Contains(h.Origin.Type.Tags, name))
	})
}

func hasKey(value any, key string) bool {
	switch v := value.(type) {
	case inventory.Map:
		_, isSet := v.Get(key)
		return isSet
	case []any:
		return slices.ContainsFunc(v, func(item any) bool { return hasKey(item, key) })
	}
	return false
}
