package jsonvar

import "slices"

// Has reports whether holds is true of a value, or of a part of it at any depth.
func Has(value any, holds func(part any) bool) bool {
	if holds(value) {
		return true
	}
	switch v := value.(type) {
	case []any:
		return slices.ContainsFunc(v, func(item any) bool { return Has(item, holds) })
	case Map:
		return slices.ContainsFunc(v, func(f Field) bool { return Has(f.Value, holds) })
	}
	return false
}

// AppendTexts appends the strings and templates in a value, at any depth.
func AppendTexts(texts []string, value any) []string {
	Has(value, func(part any) bool {
		switch part.(type) {
		case string, Template:
			texts = append(texts, Text(part))
		}
		return false
	})
	return texts
}

// Transform returns a copy of a value, in which change has replaced every part from the innermost out.
// A list or a map that change is given is a copy already.
func Transform(value any, change func(part any) any) any {
	switch v := value.(type) {
	case []any:
		items := slices.Clone(v)
		for i := range items {
			items[i] = Transform(items[i], change)
		}
		value = items
	case Map:
		fields := slices.Clone(v)
		for i := range fields {
			fields[i].Value = Transform(fields[i].Value, change)
		}
		value = fields
	}
	return change(value)
}

// ReplaceText returns a copy of a value with each string, or each template, replaced. Keys stay as they are.
func ReplaceText[T string | Template, V any](value V, replace func(T) any) V {
	replaced, _ := Transform(value, func(part any) any {
		if text, isText := part.(T); isText {
			return replace(text)
		}
		return part
	}).(V)
	return replaced
}

// Trusted returns text as a template, if it is one.
func Trusted(text string) any {
	if LooksLikeTemplate(text) {
		return Template(text)
	}
	return text
}

// WithTemplates returns a copy of a value in which Ansible may evaluate the templates.
func WithTemplates[V any](value V) V { return ReplaceText(value, Trusted) }

// Plain returns a value's JSON for another reader than Ansible, with no text wrapped as unsafe.
func Plain(value any) []byte { return Append(nil, WithTemplates(value)) }
