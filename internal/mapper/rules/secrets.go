package rules

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// namesSecret reports whether an expression's paths lead through a name such as db_password.
func namesSecret(paths [][]string) bool {
	return slices.ContainsFunc(paths, func(path []string) bool { return slices.ContainsFunc(path, secret.Name) })
}

// sawSecret reports whether the last result may have been made from a secret.
func (s *scope) sawSecret() bool {
	if s.rule.namesSecret || s.rule.reads(s.released) || s.rule.reads(s.host.Sensitive) {
		return true
	}
	if !s.groupsHaveMarks {
		return false
	}
	return slices.ContainsFunc(s.hostLineage(), func(g *inventory.Group) bool { return s.rule.reads(g.Sensitive) })
}

func (r *rule) reads(marks [][]string) bool {
	return slices.ContainsFunc(r.expr.Paths, func(path []string) bool { return secret.Touches(marks, path) })
}
