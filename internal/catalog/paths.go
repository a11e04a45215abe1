package catalog

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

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
	isEmpty := len(v.JSON()) <= len(`""`) && v.Kind() != tfstate.Number
	if isEmpty || v.Kind() == tfstate.Null {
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
	if next := v.Get(step); next.Exists() {
		return descend(next, rest, f)
	}
	if inner := Unwrapped(v); inner != v { // it may be an object as text
		return descend(inner, path, f)
	}
	return true
}

// Unwrapped takes an attribute of no fixed type out of the wrapper that a state has for it, and "show -json" has not.
func Unwrapped(v tfstate.Value) tfstate.Value {
	for key := range v.All() {
		if key != "type" && key != "value" {
			return v
		}
	}
	kind := cmp.Or(v.Get("type").Text(), v.Get("type").Get("0").Text())
	isType := slices.Contains([]string{"string", "number", "bool", "dynamic", "object", "tuple", "list", "map", "set"}, kind)
	if isType && v.Get("value").Exists() {
		return v.Get("value")
	}
	return v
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
