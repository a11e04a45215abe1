package secret

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// shortest keeps a sensitive "true" or "admin" from making a secret of every such word.
const shortest = 6

// Known holds texts that are secret although they do not look it. The zero value has none.
type Known struct {
	texts   map[string]bool
	lengths map[string][]int // of the texts, by their first bytes
}

// Add adds a text, unless it is too short to tell.
func (k *Known) Add(text string) {
	if len(text) < shortest {
		return
	}
	if k.texts == nil {
		k.texts, k.lengths = map[string]bool{}, map[string][]int{}
	}
	k.texts[text] = true
	if start := text[:shortest]; !slices.Contains(k.lengths[start], len(text)) {
		k.lengths[start] = append(k.lengths[start], len(text))
	}
}

// AreIn reports whether one of the texts is anywhere in a value, its keys included.
func (k Known) AreIn(value any) bool {
	if k.texts == nil {
		return false
	}
	switch v := value.(type) {
	case inventory.Map:
		return slices.ContainsFunc(v, func(f inventory.Field) bool { return k.AreInText(f.Key) || k.AreIn(f.Value) })
	case []any:
		return slices.ContainsFunc(v, k.AreIn)
	}
	return k.AreInText(jsonvar.Text(value))
}

// AreInText is AreIn for a text.
func (k Known) AreInText(text string) bool {
	for ; k.texts != nil && len(text) >= shortest; text = text[1:] {
		for _, length := range k.lengths[text[:shortest]] {
			if length <= len(text) && k.texts[text[:length]] {
				return true
			}
		}
	}
	return false
}

// AppendMaskable appends the texts of a secret for Ansible to mask. It masks them even inside other words, so short ones are left out.
func AppendMaskable(texts []string, value any) []string {
	own := slices.DeleteFunc(jsonvar.AppendTexts(nil, value), func(text string) bool { return len(text) < shortest })
	return append(texts, own...)
}
