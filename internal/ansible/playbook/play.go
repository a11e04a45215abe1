package playbook

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/text/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// Play is a play's place and its hosts line.
type Play struct {
	File    string
	Line    int
	Pattern string
	Terms   []string // of the pattern

	node *yaml.Node
}

func (p Play) String() string { return fmt.Sprintf("%s:%d: hosts: %s", p.File, p.Line, p.Pattern) }

// IsTemplated reports whether only Ansible can tell the play's hosts.
func (p Play) IsTemplated() bool { return jsonvar.LooksLikeTemplate(p.Pattern) }

// Patterns returns the terms of each play that is not templated.
func Patterns(plays []Play) [][]string {
	var patterns [][]string
	for _, p := range plays {
		if !p.IsTemplated() {
			patterns = append(patterns, p.Terms)
		}
	}
	return patterns
}

// GathersFacts reports whether the play may start by gathering facts.
func (p Play) GathersFacts(byDefault bool) bool {
	keyword := yamlfile.Get(p.node, "gather_facts")
	if keyword == nil {
		return byDefault
	}
	gathers, isPlain := yamlfile.Bool(keyword.Value)
	return gathers || !isPlain
}

// Gatherer returns a play that connects as this one does, and only gathers facts. dir is where the play's paths start.
func (p Play) Gatherer(dir string) inventory.Map {
	gatherer := inventory.Map{{Key: "name", Value: "Facts of the hosts outside the selection"}, {Key: "gather_facts", Value: true}}
	for _, key := range strings.Fields(`hosts connection remote_user port become become_user become_method become_flags
		environment gather_subset gather_timeout fact_path ignore_unreachable module_defaults vars vars_files`) {
		n := yamlfile.Get(p.node, key)
		if n == nil {
			continue
		}
		value, err := yamlfile.Value(n)
		if key == "vars" {
			value, err = readableVars(n), nil
		}
		if err != nil {
			continue
		}
		if key == "vars_files" {
			value = jsonvar.ReplaceText(value, func(path string) any { return files.Resolve(dir, path) })
		}
		gatherer.Set(key, value)
	}
	return gatherer
}

// readableVars leaves out those that only Ansible can decrypt.
func readableVars(n *yaml.Node) inventory.Map {
	vars := inventory.Map{}
	pairs, _ := yamlfile.Pairs(n)
	for _, pair := range pairs {
		if value, err := yamlfile.Value(pair.Value); err == nil {
			vars.Set(pair.Key.Value, value)
		}
	}
	return vars
}
