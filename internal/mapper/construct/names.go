package construct

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/text/hint"
	"github.com/tf-inventory/tf-inventory/internal/text/wildcard"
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
	name, plugin := path[0], p.rules.Plugin()
	if plugin == nil {
		if r.expr.Guards(name) || p.anyHostHas(r, name, "") {
			return nil
		}
		return hint.Errorf("no host has a variable or attribute called %s", name).
			Hint(`check its spelling with "tf-inventory --attributes all", or write "%s | default(VALUE)"`, name)
	}
	key := ""
	if slices.Contains(plugin.Records, name) {
		key = firstKey(path[1:])
	}
	wanted := strings.TrimSuffix(name+"."+key, ".")
	if wildcard.MatchAny(plugin.Optional, wanted) || p.anyHostHas(r, name, key) {
		return nil
	}
	return hint.Errorf("the state does not contain %s for any host, so the result would differ from the plugin's", wanted).
		Hint("remove the rule, or base it on what the state has, such as a tag")
}

// firstKey skips the indexes of lists.
func firstKey(steps []string) string {
	for _, step := range steps {
		if strings.Trim(step, "-0123456789") != "" {
			return step
		}
	}
	return ""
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
