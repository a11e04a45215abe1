package diff

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A comparer finds the variables that differ between two hosts. What many hosts
// share, such as a large output, it compares once.
type comparer struct {
	secrets   secrets
	inherited map[[2]string][]change // by the groups with variables on each side
	large     map[[2]any][]change    // by the places of the two values in memory
	listed    int                    // about how many bytes the changes so far take
}

// mostListed bounds a report in which a large value changes throughout, on every host.
// Beyond it, such a value is one change.
const mostListed = 16 << 20

const abridgedText = `"(abridged)"`

func (c *comparer) abridges() bool { return c.listed > mostListed }

// A change is to one value within a variable. Its values are shown only once it is known to be no secret.
type change struct {
	path []string
	Variable
	isSecret bool
}

// A slot is a value or its absence.
type slot struct {
	value any
	isSet bool
}

func newComparer(hidden secrets) *comparer {
	return &comparer{secrets: hidden, inherited: map[[2]string][]change{}, large: map[[2]any][]change{}}
}

// isBookkeeping holds for a part of tf that one side merely does not know: a file lacks the workspace that
// its directory has, and an inventory that an earlier release saved lacks the marks of a rebuild.
func isBookkeeping(v Variable) bool {
	isMark := v.Name == "tf."+catalog.InstanceUIDKey || v.Name == "tf."+catalog.BootDiskKey || v.Name == "tf."+catalog.ImageKey
	return v.Name == "tf.workspace" || (isMark && (v.Old == nil || v.New == nil))
}

// variables returns the differences by name, and the values that it has hidden.
func (c *comparer) variables(was, is *subject) (variables []Variable, hidden []json.RawMessage) {
	if len(c.inheritedChanges(was, is)) == 0 && isSame(was.host.Vars, is.host.Vars) { // as on most hosts
		return nil, nil
	}
	own := keysOf(was.host.Vars, is.host.Vars)
	var changes []change
	for _, ch := range c.inheritedChanges(was, is) {
		_, isOverridden := slices.BinarySearch(own, ch.path[0])
		if !isOverridden {
			changes = append(changes, ch)
		}
	}
	changes = c.compareMaps(changes, nil, was.view.Pick(was.host, own...), is.view.Pick(is.host, own...))
	marks := slices.Concat(was.marks, is.marks)
	for _, ch := range changes {
		if isBookkeeping(ch.Variable) {
			continue
		}
		if ch.isSecret || secret.Touches(marks, ch.path) {
			hidden = append(hidden, ch.Old, ch.New)
			ch.Old = hide(ch.Old)
			ch.New = hide(ch.New)
		}
		variables = append(variables, ch.Variable)
	}
	c.count(variables)
	slices.SortFunc(variables, func(a, b Variable) int { return cmp.Compare(a.Name, b.Name) })
	return variables, hidden
}

func (c *comparer) count(variables []Variable) {
	if c.abridges() {
		return
	}
	const overhead = 64
	for _, v := range variables {
		c.listed += overhead + len(v.Name) + len(v.Old) + len(v.New)
	}
	if c.abridges() {
		clear(c.inherited)
	}
}

func (c *comparer) inheritedChanges(was, is *subject) []change {
	key := [2]string{was.heritage, is.heritage}
	changes, isKnown := c.inherited[key]
	if !isKnown {
		changes = c.compareMaps(nil, nil, was.view.Vars(&inventory.Host{Name: was.name}), is.view.Vars(&inventory.Host{Name: is.name}))
		c.inherited[key] = changes
	}
	return changes
}

func keysOf(a, b inventory.Map) []string {
	keys := make([]string, 0, len(a)+len(b))
	for _, f := range slices.Concat(a, b) {
		keys = append(keys, f.Key)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (c *comparer) compareMaps(changes []change, path []string, was, is inventory.Map) []change {
	sides := make(map[string][2]slot, len(is))
	for _, f := range was {
		sides[f.Key] = [2]slot{{f.Value, true}}
	}
	for _, f := range is {
		sides[f.Key] = [2]slot{sides[f.Key][0], {f.Value, true}}
	}
	for key, both := range sides {
		changes = append(changes, c.compareOnce(append(slices.Clip(path), key), both[0], both[1])...)
	}
	return changes
}

// compareOnce remembers its answer for large values, which compose may have put on every host.
func (c *comparer) compareOnce(path []string, was, is slot) []change {
	wasPlace, isPlace := placeOf(was.value), placeOf(is.value)
	if wasPlace == nil && isPlace == nil {
		return c.compare(path, was, is)
	}
	if wasPlace == nil || isPlace == nil {
		if c.abridges() {
			return abridged(path, was, is)
		}
		return c.compare(path, was, is)
	}
	key := [2]any{wasPlace, isPlace}
	changes, isKnown := c.large[key]
	isAtSamePath := len(changes) == 0 || slices.Equal(changes[0].path[:min(len(path), len(changes[0].path))], path)
	if !isKnown || !isAtSamePath {
		changes = c.compare(path, was, is)
		c.large[key] = changes
	}
	_, isList := is.value.([]any)
	if c.abridges() && (len(changes) >= large || (isList && len(changes) > 0)) {
		return abridged(path, was, is)
	}
	return changes
}

func abridged(path []string, was, is slot) []change {
	v := Variable{Name: strings.Join(path, ".")}
	if was.isSet {
		v.Old = json.RawMessage(abridgedText)
	}
	if is.isSet {
		v.New = json.RawMessage(abridgedText)
	}
	return []change{{path: path, Variable: v}}
}

const large = 32 // entries of a list or a map

// placeOf identifies a large list or map in memory, and is nil for any other value.
func placeOf(value any) any {
	switch v := value.(type) {
	case inventory.Map:
		if len(v) >= large {
			return [2]any{&v[0], len(v)}
		}
	case []any:
		if len(v) >= large {
			return [2]any{&v[0], len(v)}
		}
	}
	return nil
}

// compare goes into maps, and takes any other value whole.
func (c *comparer) compare(path []string, was, is slot) []change {
	wasMap, _ := was.value.(inventory.Map)
	isMap, _ := is.value.(inventory.Map)
	var changes []change
	if len(wasMap)+len(isMap) > 0 {
		changes = c.compareMaps(nil, path, wasMap, isMap)
	}
	if len(wasMap) > 0 {
		was = slot{}
	}
	if len(isMap) > 0 {
		is = slot{}
	}
	wasText, isText := was.json(), is.json()
	if bytes.Equal(wasText, isText) {
		return changes
	}
	return append(changes, change{
		path:     path,
		Variable: Variable{Name: strings.Join(path, "."), Old: wasText, New: isText},
		isSecret: c.secrets.areIn(path, was, is),
	})
}

func (s slot) json() json.RawMessage {
	if !s.isSet {
		return nil
	}
	text, isText := s.value.(string)
	if isText { // it is shown and never evaluated, so it needs no wrapper
		return jsonvar.Append(nil, inventory.Template(text))
	}
	return jsonvar.Append(nil, s.value)
}

// isSame is a quick test for small values. It may miss that two are equal.
func isSame(a, b any) bool {
	switch a := a.(type) {
	case inventory.Map:
		b, isMap := b.(inventory.Map)
		return isMap && len(a) < large && slices.EqualFunc(a, b, func(x, y inventory.Field) bool { return x.Key == y.Key && isSame(x.Value, y.Value) })
	case []any:
		b, isList := b.([]any)
		return isList && len(a) < large && slices.EqualFunc(a, b, isSame)
	case nil, string, bool, int64:
		return a == b
	}
	return false
}
