package playbook

import (
	"fmt"

	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
)

// Play is a play's place and its hosts line.
type Play struct {
	File    string
	Line    int
	Pattern string
	Terms   []string // of the pattern
	Node    *yaml.Node
}

// An Import is a line of a playbook that imports another.
type Import struct {
	File string
	Node *yaml.Node
	Name *yaml.Node // of the other playbook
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
	keyword := yamlfile.Get(p.Node, "gather_facts")
	if keyword == nil {
		return byDefault
	}
	gathers, isPlain := yamlfile.Bool(keyword.Value)
	return gathers || !isPlain
}
