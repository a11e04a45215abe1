package catalog

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/text/secret"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Paths lead into a resource's attributes. Steps are separated by dots; a step
// is a name, an index, or * for every element. A dot inside a name is written \.
type Paths []string

func cutStep(path string) (step, rest string) {
	if strings.IndexByte(path, '\\') < 0 {
		step, rest, _ = strings.Cut(path, ".")
		return step, rest
	}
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

// visit calls f on every value that r has at path, until f returns false.
func visit(r *tfstate.Resource, path string, f func(tfstate.Value) bool) bool {
	first, rest := cutStep(path)
	return descend(r.Get(first), rest, f)
}

func descend(v tfstate.Value, path string, f func(tfstate.Value) bool) bool {
	if len(v.JSON()) <= len(`""`) && v.Kind() != tfstate.Number || v.Kind() == tfstate.Null {
		return true
	}
	if path == "" {
		return f(v)
	}
	if strings.HasPrefix(v.JSON(), `"{`) { // azapi before release 2 holds its objects as text
		v = tfstate.ValueOf(json.RawMessage(v.Text()))
	}
	step, rest := cutStep(path)
	if step == "*" {
		for _, member := range v.All() {
			if !descend(member, rest, f) {
				return false
			}
		}
		return true
	}
	next := v.Get(step)
	if !next.Exists() && v.Kind() == tfstate.Object && v.Get("type").Exists() {
		// A state wraps an attribute of no fixed type, and "show -json" does not.
		return descend(v.Get("value"), path, f)
	}
	return descend(next, rest, f)
}

// eachText calls f on the non-empty scalars at path, those in lists included, until f returns false.
func eachText(r *tfstate.Resource, path string, f func(string) bool) bool {
	return visit(r, path, func(v tfstate.Value) bool { return scalars(v, f) })
}

func scalars(v tfstate.Value, f func(string) bool) bool {
	if v.Kind() != tfstate.List {
		text := strings.TrimSpace(v.Text())
		return text == "" || f(text)
	}
	for _, item := range v.All() {
		if !scalars(item, f) {
			return false
		}
	}
	return true
}

// texts appends what eachText finds at the paths.
func (p Paths) texts(found []string, r *tfstate.Resource) []string {
	for _, path := range p {
		eachText(r, path, func(text string) bool { found = append(found, text); return true })
	}
	return found
}

func appendTexts(found []string, v tfstate.Value) []string {
	scalars(v, func(text string) bool { found = append(found, text); return true })
	return found
}

// First returns the first non-empty scalar at the paths, and its path.
func (p Paths) First(r *tfstate.Resource) (text, path string) {
	for _, path := range p {
		if !eachText(r, path, func(found string) bool { text = found; return false }) {
			return text, path
		}
	}
	return "", ""
}

func (m Match) paths() Paths { return slices.Collect(maps.Keys(m)) }

func (m Match) holds(r *tfstate.Resource) bool {
	if len(m) == 0 {
		return false
	}
	for path, words := range m {
		if !eachText(r, path, func(text string) bool {
			return !slices.ContainsFunc(words, func(word string) bool { return fits(text, word) })
		}) {
			return true
		}
	}
	return false
}

func fits(text, word string) bool {
	start, isOpen := strings.CutSuffix(word, "*")
	inside, isInside := strings.CutPrefix(start, "*")
	switch {
	case isInside:
		return strings.Contains(strings.ToLower(text), strings.ToLower(inside))
	case isOpen:
		return len(text) >= len(start) && strings.EqualFold(text[:len(start)], start)
	}
	return strings.EqualFold(text, word)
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

// HasSecrets reports whether IsSecret holds for any path.
func (m *Machine) HasSecrets(r *tfstate.Resource) bool {
	return len(r.Sensitive) > 0 || len(m.Secret) > 0
}

// IsSecret reports whether the state or the catalogue marks a path as secret.
func (m *Machine) IsSecret(r *tfstate.Resource, path []string) bool {
	return Sensitive(r, path) || m.listsSecret(path)
}

func (m *Machine) listsSecret(path []string) bool {
	return slices.ContainsFunc(m.Secret, func(listed string) bool {
		for _, step := range path {
			var wanted string
			wanted, listed = cutStep(listed)
			if wanted != "*" && step != "*" && original(wanted) != original(step) {
				return false
			}
			if listed == "" {
				return true
			}
		}
		return false
	})
}

// IsSecret reports whether a path in any resource is secret by the state's marks, the catalogue or the resource's type.
func (c *Catalog) IsSecret(r *tfstate.Resource, path []string) bool {
	m := c.Machine(r.Type)
	if m != nil && m.Describes(r) {
		return m.IsSecret(r, path)
	}
	if r.Type == "terraform_data" && path[0] == "output" { // an unmarked copy
		path = append([]string{"input"}, path[1:]...)
	}
	// Older states do not mark what only the provider calls sensitive, such as a random_password's result.
	holdsSecrets := secret.Name(r.Type) || strings.Contains(r.Type, "sensitive") || r.Type == "aws_ssm_parameter"
	isPayload := slices.Contains([]string{"result", "bcrypt_hash", "value", "data", "data_json", "binary_data", "content", "content_base64"}, path[0])
	return Sensitive(r, path) || holdsSecrets && isPayload
}
