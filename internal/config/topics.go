package config

import (
	"slices"
	"strings"
)

// A Topic is a heading of the help and of the reference.
type Topic struct {
	Title string
	names string
}

// Topics holds each key once. The first has those that most people need.
var Topics = []Topic{
	{"Common", "sources workspace address vars ssh_from_state bastion members filter"},
	{"Reading state", "select backend_config lock lock_timeout timeout max_size via_cli binary install_terraform"},
	{"Choosing hosts", "hosts_from outputs require_tags include_stopped pools allow_empty resource_types"},
	{"Names and groups", "hostnames rename auto_groups group_names groups keyed_groups leading_separator children strict compat"},
	{"Variables", "group_vars host_vars compose state_vars attributes output_vars allow_templates json_vars host_keys"},
}

// Keys returns the topic's keys, in the order to show them.
func (t Topic) Keys() []Key {
	var keys []Key
	for name := range strings.FieldsSeq(t.names) {
		i := slices.IndexFunc(Keys, func(k Key) bool { return k.Name == name })
		keys = append(keys, Keys[i])
	}
	return keys
}
