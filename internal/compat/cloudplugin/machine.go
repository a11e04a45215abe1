package cloudplugin

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper/describe"
	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A machine is what a mode reads. It notes whether a secret was among that, and can then be read again without.
type machine struct {
	describe.Machine
	view
	states *indexes

	hasShownSecret, hidesSecrets bool
}

func newMachine(shown describe.Machine, states *indexes) *machine {
	m := &machine{Machine: shown, states: states}
	m.view = view{machine: m, resource: shown.Resource, isSecret: shown.IsSecret}
	return m
}

// shows reports whether a value may be used.
func (m *machine) shows(isSecret bool) bool {
	m.hasShownSecret = m.hasShownSecret || isSecret
	return !isSecret || !m.hidesSecrets
}

func (m *machine) tags() inventory.Map {
	tags := make(inventory.Map, 0, len(m.Tags))
	for _, t := range m.Tags {
		if !t.Bare && m.shows(t.Secret) {
			tags = append(tags, inventory.Field{Key: t.Key, Value: t.Value})
		}
	}
	return tags
}

func (m *machine) bareTags() []string {
	var tags []string
	for _, t := range m.Tags {
		if t.Bare && m.shows(t.Secret) {
			tags = append(tags, t.Key)
		}
	}
	return tags
}

func (m *machine) addresses(kind string) []string {
	var texts []string
	for _, a := range m.Addresses {
		if a.Kind == kind {
			texts = append(texts, a.Text)
		}
	}
	return texts
}

// related returns the resources of a type, managed or data, whose attribute has a value, in any letter case.
func (m *machine) related(resourceType, attribute, value string) []view {
	if value == "" {
		return nil
	}
	var views []view
	for _, r := range m.states.of(m.State, resourceType, attribute)[strings.ToLower(value)] {
		v := view{machine: m, resource: r}
		if len(r.Sensitive) > 0 {
			v.isSecret = func(path []string) bool { return catalog.Sensitive(r, path) }
		}
		views = append(views, v)
	}
	return views
}

// byID returns the resource of one of the types that has an id, or an empty view.
func (m *machine) byID(id string, resourceTypes ...string) view {
	for _, resourceType := range resourceTypes {
		found := m.related(resourceType, "id", id)
		if len(found) > 0 {
			return found[0]
		}
	}
	return view{machine: m}
}

// indexes holds resources by an attribute's value, for as long as others keep their state.
type indexes struct{ cache stack.Cache[indexKey, index] }

type indexKey struct{ resourceType, attribute string }

type index map[string][]*tfstate.Resource

func (x *indexes) of(state *tfstate.State, resourceType, attribute string) index {
	return x.cache.Get(state, indexKey{resourceType, attribute}, func() index {
		byValue := index{}
		for i := range state.Resources {
			r := &state.Resources[i]
			if r.Type == resourceType {
				value := strings.ToLower(r.Get(attribute).Text())
				byValue[value] = append(byValue[value], r)
			}
		}
		return byValue
	})
}

// A view is a resource, or a value within one. One of nothing has no members.
type view struct {
	machine  *machine
	resource *tfstate.Resource
	value    tfstate.Value

	isSecret func(path []string) bool // nil if nothing in the resource is marked
	path     []string                 // kept only for isSecret
}

func (v view) exists() bool { return v.resource != nil || v.value.Kind() != tfstate.Null }

func (v view) member(key string, value tfstate.Value) view {
	member := view{machine: v.machine, value: value, isSecret: v.isSecret}
	if v.isSecret != nil {
		member.path = append(slices.Clip(v.path), key)
	}
	return member
}

// at follows a path whose steps are separated by dots.
func (v view) at(path string) view {
	for step := range strings.SplitSeq(path, ".") {
		if v.resource != nil {
			v = v.member(step, v.resource.Get(step))
			continue
		}
		if !v.value.Get(step).Exists() {
			v.value = catalog.Unwrapped(v.value)
		}
		v = v.member(step, v.value.Get(step))
	}
	return v
}

func (v view) each(path string) iter.Seq2[string, view] {
	return func(yield func(string, view) bool) {
		container := v.at(path)
		for key, value := range container.value.All() {
			if !yield(key, container.member(key, value)) {
				return
			}
		}
	}
}

func (v view) ownText() string {
	text := v.value.Text()
	if text == "" || !v.machine.shows(secret.Text(text) || (v.isSecret != nil && v.isSecret(v.path))) {
		return ""
	}
	return text
}

// text returns the first scalar at the paths that is not empty.
func (v view) text(paths ...string) string {
	for _, path := range paths {
		text := v.at(path).ownText()
		if text != "" {
			return text
		}
	}
	return ""
}

func (v view) texts(path string) []string {
	var texts []string
	for _, item := range v.each(path) {
		text := item.ownText()
		if text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// flag returns a bool, or nil if the state has none. Old states hold it as text.
func (v view) flag(paths ...string) any {
	on, err := strconv.ParseBool(v.text(paths...))
	if err != nil {
		return nil
	}
	return on
}

// number returns an integer, or nil if the state has none.
func (v view) number(paths ...string) any {
	n, err := strconv.ParseInt(v.text(paths...), 10, 64)
	if err != nil {
		return nil
	}
	return n
}

// A record is a plugin's map while it is made.
type record inventory.Map

// add leaves out what the state does not say: nil, empty text and an empty record.
func (r *record) add(key string, value any) {
	inner, isRecord := value.(record)
	switch {
	case isRecord && len(inner) > 0:
		r.put(key, inventory.Map(inner))
	case !isRecord && value != nil && value != "":
		r.put(key, value)
	}
}

func (r *record) put(key string, value any) { *r = append(*r, inventory.Field{Key: key, Value: value}) }

// fields makes a record of keys and values in turn.
func fields(pairs ...any) record {
	r := make(record, 0, len(pairs)/2)
	for i := 0; i+1 < len(pairs); i += 2 {
		key, _ := pairs[i].(string)
		r.add(key, pairs[i+1])
	}
	return r
}

// object is fields, for an item of a list.
func object(pairs ...any) inventory.Map { return inventory.Map(fields(pairs...)) }

func first(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	return texts[0]
}

// lastPart returns the name at the end of an id or a URL.
func lastPart(id string) string { return id[strings.LastIndexByte(id, '/')+1:] }

// partAfter returns what follows a word in an id or a URL, such as resourceGroups.
func partAfter(id, word string) string {
	parts := strings.Split(id, "/")
	i := slices.IndexFunc(parts, func(part string) bool { return strings.EqualFold(part, word) })
	if i < 0 || i == len(parts)-1 {
		return ""
	}
	return parts[i+1]
}

// textsAt returns the scalars at a dotted path in a variable, through any lists,
// and whether every branch had one.
func textsAt(value any, path string) (texts []string, isWhole bool) {
	switch v := value.(type) {
	case nil:
		return nil, false
	case []any:
		isWhole = true
		for _, item := range v {
			more, whole := textsAt(item, path)
			texts = append(texts, more...)
			isWhole = isWhole && whole
		}
		return texts, isWhole
	case inventory.Map:
		step, rest, _ := strings.Cut(path, ".")
		member, _ := v.Get(step)
		return textsAt(member, rest)
	}
	return []string{jsonvar.Text(value)}, true
}
