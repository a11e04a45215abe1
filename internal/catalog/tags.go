package catalog

import (
	"cmp"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Tag is an entry of a map of tags, or a bare word from a list of them.
type Tag struct {
	Key, Value string
	Bare       bool
	Secret     bool // it may select a machine, and must not be shown
}

// AddTag adds a tag unless the machine has one of that key.
func (f *Facts) AddTag(t Tag) {
	if t.Key == "" {
		return
	}
	for i := range f.Tags {
		if f.Tags[i].Key == t.Key && f.Tags[i].Bare == t.Bare {
			return
		}
	}
	t.Secret = t.Secret || secret.Text(t.Key) || secret.Text(t.Value)
	if !t.Bare {
		t.Secret = t.Secret || secret.Field(t.Key, t.Value)
	} else if end := strings.IndexAny(t.Key, "=:"); end > 0 {
		t.Secret = t.Secret || secret.Name(t.Key[:end])
	}
	f.Tags = append(f.Tags, t)
}

func (f *Facts) addTags(m *Machine, r *tfstate.Resource, path string) {
	var isSecret func(steps ...string) bool
	if m.HasSecrets(r) {
		isSecret = func(steps ...string) bool { return m.IsSecret(r, append(Steps(path), steps...)) }
	}
	visit(r, path, func(v tfstate.Value) bool { f.AddTags(v, isSecret); return true })
}

// hideListedTags applies m.Secret to tags by their keys, wherever they came from: a join, or a list of blocks.
func (m *Machine) hideListedTags(tags []Tag) {
	if len(m.Secret) == 0 {
		return
	}
	for i, t := range tags {
		for _, path := range append(Paths{"tags"}, m.Tags...) {
			tags[i].Secret = tags[i].Secret || m.listsSecret(append(Steps(path), t.Key))
		}
	}
}

// AddTags adds the tags in a list, a map or a string. isSecret, which may be
// nil, is asked about each by its path below v.
func (f *Facts) AddTags(v tfstate.Value, isSecret func(steps ...string) bool) {
	marked := func(steps ...string) bool { return isSecret != nil && isSecret(steps...) }
	switch v.Kind() {
	case tfstate.String:
		text := v.Text()
		hidden := marked() || secret.Text(text)
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' || r == ',' }) {
			f.AddTag(Tag{Key: strings.TrimSpace(word), Bare: true, Secret: hidden})
		}
	case tfstate.Object:
		for key, value := range v.All() {
			if value.Kind() != tfstate.Null {
				f.AddTag(Tag{Key: key, Value: value.Text(), Secret: isSecret != nil && isSecret(key)})
			}
		}
	default:
		for index, item := range v.All() {
			if item.Kind() != tfstate.Object {
				f.AddTag(Tag{Key: item.Text(), Bare: true, Secret: marked(index)})
				continue
			}
			key := cmp.Or(item.Get("key").Text(), item.Get("label").Text(), item.Get("name").Text())
			f.AddTag(Tag{Key: key, Value: item.Get("value").Text(), Secret: marked(index, "*")})
		}
	}
}
