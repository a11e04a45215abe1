package values

import (
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/inventory"
)

func TestOnlyOneKindOfTextIsReplaced(t *testing.T) {
	value := []any{"a", inventory.Template("b"), inventory.Map{{Key: "k", Value: []any{"c", int64(1)}}}}
	testenv.Equal(t, ReplaceText(value, func(text string) any { return text + "!" }), "[a! b [{k [c! 1]}]]")
	testenv.Equal(t, ReplaceText(value, func(inventory.Template) any { return "?" }), "[a! ? [{k [c! 1]}]]")
}

func TestItems(t *testing.T) {
	testenv.Equal(t, [][]any{Items(nil), Items("a"), Items(List("a", "b"))}, "[[] [a] [a b]]")
}
