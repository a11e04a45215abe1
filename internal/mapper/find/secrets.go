package find

import (
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// withoutCopies takes the copies of sensitive values out of a record's variables, except those written for Ansible.
func (f *finder) withoutCopies(vars inventory.Map) inventory.Map {
	filter := secret.Filter{Known: f.found.Source.Secrets}
	if !filter.Known.AreIn(vars) {
		return vars
	}
	var kept inventory.Map
	for _, field := range vars {
		value, isOpen := filter.Apply([]string{field.Key}, field.Value)
		switch {
		case strings.HasPrefix(field.Key, "ansible_"):
			kept = append(kept, field)
		case isOpen:
			kept = append(kept, inventory.Field{Key: field.Key, Value: value})
		}
	}
	return kept
}

// hideCopies marks the tags that hold a sensitive value.
func (f *finder) hideCopies(tags []catalog.Tag) {
	secrets := f.found.Source.Secrets
	for i, t := range tags {
		tags[i].Secret = t.Secret || secrets.AreInText(t.Key) || secrets.AreInText(t.Value)
	}
}
