package mapping

import (
	"errors"
	"fmt"

	"github.com/tf-inventory/tf-inventory/internal/ansible/expr"
	"github.com/tf-inventory/tf-inventory/inventory"
)

func (b *build) applyKeyed(k *keyedRule, h *host) error {
	v, ok, err := b.eval(k.key, h)
	if !ok {
		return err
	}
	separator := "_"
	if k.Separator != nil {
		separator = *k.Separator
	}
	names, err := k.names(v, separator, b.rules.Strict)
	if err != nil {
		return &RuleError{k.key.key, fmt.Errorf("on %s: %w", h.name, err)}
	}
	parent := k.ParentGroup
	if k.parent != nil && len(names) > 0 {
		if v, ok, err = b.eval(k.parent, h); !ok {
			return err
		}
		parent = expr.Text(v)
	}
	if k.Prefix == "" && b.rules.LeadingSeparator != nil && !*b.rules.LeadingSeparator {
		separator = ""
	}
	for _, name := range names {
		if name = k.Prefix + separator + name; name == "" || name == "_meta" {
			continue
		}
		g := b.ruleGroup(name)
		b.join(h, g, 0, k.key.key)
		if parent != "" && !b.adopted[[2]string{parent, name}] {
			b.adopted[[2]string{parent, name}] = true
			b.ruleGroup(parent).adopt(g)
		}
	}
	return nil
}

// names returns the bare group names for a key's value.
func (k *keyedRule) names(value any, separator string, strict bool) ([]string, error) {
	isBlank := func(v any) bool { return v == nil || v == any("") }
	text := func(v any) string {
		if isBlank(v) && k.DefaultValue != nil {
			return *k.DefaultValue
		}
		return expr.Text(v)
	}
	var names []string
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			names = append(names, text(item))
		}
	case inventory.Map:
		for _, f := range v {
			if isBlank(f.Value) && k.TrailingSeparator != nil && !*k.TrailingSeparator {
				names = append(names, f.Key)
			} else {
				names = append(names, f.Key+separator+text(f.Value))
			}
		}
	default:
		_, isText := v.(string)
		switch {
		case isBlank(v) && k.DefaultValue != nil, isText && v != any(""):
			names = []string{text(v)}
		case expr.Truthy(v):
			return nil, errors.New("the key must give a string, a list or a map; add | string")
		case strict:
			return nil, errors.New("the key is empty")
		}
	}
	return names, nil
}
