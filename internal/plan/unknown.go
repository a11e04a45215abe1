package plan

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// An unknown value goes through the mapping as a DNS name that cannot exist. Each
// is numbered, so that no two join, even of two plans. The pattern also finds them in group names.
const unknownFormat = "known-after-apply-%010d%d.invalid"

// UnknownText is how Terraform shows an unknown value.
const UnknownText = "(known after apply)"

var unknownPattern = words.LazyRegexp(`known.after.apply.\d+.invalid`)

// HasUnknown reports whether a text is made from a value that a plan does not know.
func HasUnknown(text string) bool {
	return strings.Contains(text, "invalid") && unknownPattern().MatchString(text)
}

// ShowUnknown replaces the placeholders in a text.
func ShowUnknown(text string) string {
	if !HasUnknown(text) {
		return text
	}
	return unknownPattern().ReplaceAllLiteralString(text, UnknownText)
}

// A filler numbers the placeholders of one plan.
type filler struct {
	plan     uint32 // tells its numbers from another plan's
	unknowns int
	// lastingIDs is set while outputs are filled. It has the ids of the resources that the plan keeps.
	lastingIDs map[string]bool
}

// fillResource returns a change's resource as it will be.
func (p *filler) fillResource(c *tfstate.Change) *tfstate.Resource {
	if c.Unknown == nil {
		return &c.After
	}
	r := c.After
	r.Attributes = slices.Clone(r.Attributes)
	for _, mirror := range c.Unknown {
		value := p.fillValue(r.Get(mirror.Name), mirror.Value, c.Before.Get(mirror.Name))
		place := slices.IndexFunc(r.Attributes, func(a tfstate.Attribute) bool { return a.Name == mirror.Name })
		switch {
		case place >= 0:
			r.Attributes[place].Value = value
		case value.Kind() != tfstate.Null:
			r.Attributes = append(r.Attributes, tfstate.Attribute{Name: mirror.Name, Value: value})
		}
	}
	slices.SortFunc(r.Attributes, func(a, b tfstate.Attribute) int { return strings.Compare(a.Name, b.Name) })
	return &r
}

func (p *filler) fillOutput(value, unknown, before tfstate.Value, planned resources) tfstate.Value {
	if p.lastingIDs == nil && strings.Contains(unknown.JSON(), "true") {
		p.lastingIDs = map[string]bool{}
		for _, r := range planned {
			p.lastingIDs[r.Get("id").Text()] = !r.Data
		}
	}
	return p.fillValue(value, unknown, before)
}

func (p *filler) fillValue(value, unknown, before tfstate.Value) tfstate.Value {
	if !strings.Contains(unknown.JSON(), "true") {
		return value
	}
	return tfstate.ValueOf(p.fill(decoded(value), decoded(unknown), decoded(before)))
}

func decoded(v tfstate.Value) (value any) {
	switch v.Kind() {
	case tfstate.Null:
		return nil
	case tfstate.Bool:
		return v.Text() == "true"
	case tfstate.String:
		return v.Text()
	}
	decoder := json.NewDecoder(strings.NewReader(v.JSON()))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // it is known to be valid
	return value
}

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
				if mirror[key] == true {
					object[key] = p.memberLike(key, old[key])
				} else if filled := p.fill(object[key], mirror[key], old[key]); filled != nil {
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

// memberLike is shapedLike for a member of an object. A record's id is its identity, so an unknown one is a replacement.
// But one new machine can make a whole output unknown, and the id of a resource that stays cannot change.
func (p *filler) memberLike(key string, before any) any {
	switch {
	case key != "id" || p.lastingIDs == nil:
		return p.shapedLike(before)
	case before != nil && p.lastingIDs[fmt.Sprint(before)]:
		return before
	}
	return p.shapedLike(nil)
}

// shapedLike keeps the shape that an unknown value had, so that paths into it
// still lead somewhere. Numbers stay too: a port cannot be a placeholder.
func (p *filler) shapedLike(before any) any {
	switch old := before.(type) {
	case map[string]any:
		object := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(old)) {
			object[key] = p.memberLike(key, old[key])
		}
		return object
	case []any:
		list := make([]any, len(old))
		for i := range old {
			list[i] = p.shapedLike(old[i])
		}
		return list
	case json.Number:
		return old
	}
	p.unknowns++
	return fmt.Sprintf(unknownFormat, p.plan, p.unknowns)
}
