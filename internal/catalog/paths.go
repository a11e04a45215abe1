package catalog

import (
	"maps"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Paths lead into a resource's attributes. Steps are separated by dots; a step
// is a name, an index, or * for every element. A dot inside a name is written \.
type Paths []string

func cutStep(path string) (step, rest string) {
	for i := 0; i < len(path); i++ {
		switch path[i] {
		case '\\':
			path = path[:i] + path[i+1:]
		case '.':
			return path[:i], path[i+1:]
		}
	}
	return path, ""
}

// Steps splits a path.
func Steps(path string) []string {
	var steps []string
	for path != "" {
		var step string
		step, path = cutStep(path)
		steps = append(steps, step)
	}
	return steps
}

// values appends every value that r has at path.
func values(found []tfstate.Value, r *tfstate.Resource, path string) []tfstate.Value {
	first, rest := cutStep(path)
	return descend(found, r.Get(first), rest)
}

func descend(found []tfstate.Value, v tfstate.Value, path string) []tfstate.Value {
	if v.Kind() == tfstate.Null {
		return found
	}
	if path == "" {
		return append(found, v)
	}
	step, rest := cutStep(path)
	if step == "*" {
		return descendAll(found, v, rest)
	}
	next := v.Get(step)
	if !next.Exists() && strings.HasPrefix(v.JSON(), `{"`) && strings.Contains(v.JSON(), `"type"`) && v.Get("type").Exists() {
		// A state wraps an attribute of no fixed type, and "show -json" does not.
		return descend(found, v.Get("value"), path)
	}
	return descend(found, next, rest)
}

func descendAll(found []tfstate.Value, v tfstate.Value, path string) []tfstate.Value {
	for _, member := range v.All() {
		found = descend(found, member, path)
	}
	return found
}

// texts appends the non-empty scalars at the paths, those in lists included.
func (p Paths) texts(found []string, r *tfstate.Resource) []string {
	var space [4]tfstate.Value
	for _, path := range p {
		for _, v := range values(space[:0], r, path) {
			found = appendTexts(found, v)
		}
	}
	return found
}

func appendTexts(found []string, v tfstate.Value) []string {
	if v.Kind() == tfstate.List {
		for _, item := range v.All() {
			found = appendTexts(found, item)
		}
	} else if text := strings.TrimSpace(v.Text()); text != "" {
		found = append(found, text)
	}
	return found
}

// First returns the first non-empty scalar at the paths, and its path.
func (p Paths) First(r *tfstate.Resource) (text, path string) {
	var space [4]string
	for i := range p {
		if found := p[i:i+1].texts(space[:0], r); len(found) > 0 {
			return found[0], p[i]
		}
	}
	return "", ""
}

func (m Match) paths() Paths { return slices.Collect(maps.Keys(m)) }

func (m Match) holds(r *tfstate.Resource) bool {
	var space [4]string
	for path, words := range m {
		for _, text := range (Paths{path}).texts(space[:0], r) {
			for _, word := range words {
				start, open := strings.CutSuffix(word, "*")
				if strings.EqualFold(text, word) || open && len(text) >= len(start) && strings.EqualFold(text[:len(start)], start) {
					return true
				}
			}
		}
	}
	return false
}

// Sensitive reports whether the state marks the value at path, or one that
// holds it. A tag's copy is as sensitive as the tag.
func Sensitive(r *tfstate.Resource, path []string) bool {
	return slices.ContainsFunc(r.Sensitive, func(marked []string) bool {
		return len(marked) <= len(path) && slices.EqualFunc(marked, path[:len(marked)], func(m, step string) bool {
			return m == step || step == "*" || original(step) == m
		})
	})
}

// original names the attribute of which providers keep an unmarked copy.
func original(name string) string {
	switch name {
	case "tags_all", "all_tags":
		return "tags"
	case "all_metadata":
		return "metadata"
	case "effective_labels", "terraform_labels":
		return "labels"
	}
	return name
}

// IsSecret reports whether the state or the catalogue marks a path as secret.
func (m *Machine) IsSecret(r *tfstate.Resource, path []string) bool {
	return Sensitive(r, path) || slices.ContainsFunc(m.Secret, func(secret string) bool {
		for _, step := range path {
			var want string
			if want, secret = cutStep(secret); want != "*" && want != step {
				return false
			}
			if secret == "" {
				return true
			}
		}
		return false
	})
}
