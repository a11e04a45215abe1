package yamlfile

import (
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// Flow writes a value of an inventory.Map on one line, as a person would, so that Value reads it back.
func Flow(value any) string {
	var items []string
	switch v := value.(type) {
	case inventory.Map:
		for _, f := range v {
			items = append(items, FlowText(f.Key)+": "+Flow(f.Value))
		}
		return "{" + strings.Join(items, ", ") + "}"
	case []any:
		for _, item := range v {
			items = append(items, Flow(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	return Scalar(value, FlowText)
}

// Scalar writes a value that holds no others. write writes text.
func Scalar(value any, write func(string) string) string {
	switch v := value.(type) {
	case inventory.Template:
		return write(string(v))
	case string:
		if jsonvar.LooksLikeTemplate(v) {
			return "!unsafe " + write(v)
		}
		return write(v)
	}
	text := string(jsonvar.Append(nil, value))
	_, isFloat := value.(float64)
	if isFloat && !strings.Contains(text, ".") {
		return strings.Replace(text, "e", ".0e", 1) // or YAML 1.1 takes it for text
	}
	return text
}

var plainWord = words.LazyRegexp(`^(([A-Za-z_/]|~/|\.\.?/)[\w./@+-]*|\.\.?)$`)

// FlowText writes text with as few quotes and escapes as it can.
func FlowText(text string) string {
	_, isBool := Bool(text)
	isUnprintable := func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }
	switch {
	case plainWord().MatchString(text) && !isBool && !strings.EqualFold(text, "null"):
		return text
	case strings.ContainsAny(text, `"\`) && !strings.Contains(text, "'") && !strings.ContainsFunc(text, isUnprintable):
		return "'" + text + "'"
	}
	return Quote(text)
}
