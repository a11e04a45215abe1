package plan

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/text/lazy"
)

// An unknown value goes through the mapping as a DNS name that cannot exist. Each
// is numbered, so that no two join. The pattern also finds them in group names.
const unknownFormat = "known-after-apply-%d.invalid"

// UnknownText is how Terraform shows an unknown value.
const UnknownText = "(known after apply)"

var unknownPattern = lazy.Regexp(`known.after.apply.\d+.invalid`)

// HasUnknown reports whether a text is made from a value that a plan does not know.
func HasUnknown(text string) bool { return unknownPattern().MatchString(text) }

// ShowUnknown replaces the placeholders in a text.
func ShowUnknown(text string) string {
	return unknownPattern().ReplaceAllLiteralString(text, UnknownText)
}

// A filler numbers the placeholders of one plan.
type filler struct{ unknowns int }

// fill puts placeholders wherever the mirror of a value says true.
func (p *filler) fill(value, unknown, before any) any {
	switch mirror := unknown.(type) {
	case bool:
		if mirror {
			return p.shapedLike(before)
		}
	case map[string]any:
		old, _ := before.(map[string]any)
		if object, ok := value.(map[string]any); ok {
			for _, key := range slices.Sorted(maps.Keys(mirror)) {
				if filled := p.fill(object[key], mirror[key], old[key]); filled != nil {
					object[key] = filled
				}
			}
		}
	case []any:
		list, _ := value.([]any)
		old, _ := before.([]any)
		old = append(old, make([]any, len(list))...)
		for i := range min(len(list), len(mirror)) {
			list[i] = p.fill(list[i], mirror[i], old[i])
		}
	}
	return value
}

// shapedLike keeps the shape that an unknown value had, so that paths into it
// still lead somewhere. Numbers stay too: a port cannot be a placeholder.
func (p *filler) shapedLike(before any) any {
	switch old := before.(type) {
	case map[string]any:
		object := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(old)) {
			object[key] = p.shapedLike(old[key])
		}
		return object
	case []any:
		list := make([]any, len(old))
		for i := range old {
			list[i] = p.shapedLike(old[i])
		}
		return list
	case json.Number, float64:
		return old
	}
	p.unknowns++
	return fmt.Sprintf(unknownFormat, p.unknowns)
}
