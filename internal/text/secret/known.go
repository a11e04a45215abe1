package secret

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// shortest keeps a sensitive "true" or "admin" from making a secret of every such word.
const shortest = 6

// Known holds texts that are secret although they do not look it, by their first bytes.
type Known map[string][]string

// Add adds a text, unless it is too short to tell.
func (k Known) Add(text string) {
	if len(text) >= shortest {
		k[text[:shortest]] = append(k[text[:shortest]], text)
	}
}

// AreIn reports whether one of the texts is anywhere in a value, its keys included.
func (k Known) AreIn(value any) bool {
	switch v := value.(type) {
	case inventory.Map:
		return slices.ContainsFunc(v, func(f inventory.Field) bool { return k.AreIn(f.Key) || k.AreIn(f.Value) })
	case []any:
		return slices.ContainsFunc(v, k.AreIn)
	}
	for text := jsonvar.Text(value); len(text) >= shortest; text = text[1:] {
		if slices.ContainsFunc(k[text[:shortest]], func(known string) bool { return strings.HasPrefix(text, known) }) {
			return true
		}
	}
	return false
}
