package rules

import (
	"errors"

	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

type keyedRule struct {
	mapping.KeyedGroup
	separator string
	value     *rule
	parent    *rule // nil unless ParentGroup is a template
}

func (p *pass) applyKeyed(k *keyedRule, h *draft.Host) {
	value, err := p.eval(k.value, h)
	if err != nil {
		return
	}
	names, err := k.names(value, p.rules.Strict)
	if err != nil {
		p.refuse(k.value, h, err)
		return
	}
	parent := k.ParentGroup
	if k.parent != nil && len(names) > 0 {
		value, err = p.eval(k.parent, h)
		if err != nil {
			return
		}
		parent = expr.Text(value)
	}
	separator := k.separator
	if k.Prefix == "" && p.rules.LeadingSeparator != nil && !*p.rules.LeadingSeparator {
		separator = ""
	}
	for _, name := range names {
		name = k.Prefix + separator + name
		if name == "" || name == "_meta" {
			continue
		}
		g := p.group(name)
		p.draft.Join(h, g, draft.Unranked, k.value.key)
		if parent != "" {
			p.group(parent).AddChild(g)
		}
	}
}

// names returns the group names for a key's value, without their prefix.
func (k *keyedRule) names(value any, strict bool) ([]string, error) {
	var names []string
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			names = append(names, k.text(item))
		}
		return names, nil
	case inventory.Map:
		for _, f := range v {
			names = append(names, k.pairName(f))
		}
		return names, nil
	case string:
		if v != "" {
			return []string{v}, nil
		}
	}
	switch {
	case isBlank(value) && k.DefaultValue != nil:
		return []string{*k.DefaultValue}, nil
	case expr.Truthy(value):
		return nil, hint.Errorf("the key must be a string, a list or a map").Hint(`add "| string" to it`)
	case strict:
		return nil, errors.New("the key is empty")
	}
	return nil, nil
}

func (k *keyedRule) pairName(f inventory.Field) string {
	trimsSeparator := k.TrailingSeparator != nil && !*k.TrailingSeparator
	if trimsSeparator && isBlank(f.Value) {
		return f.Key
	}
	return f.Key + k.separator + k.text(f.Value)
}

func (k *keyedRule) text(value any) string {
	if isBlank(value) && k.DefaultValue != nil {
		return *k.DefaultValue
	}
	return expr.Text(value)
}

func isBlank(value any) bool { return value == nil || value == any("") }
