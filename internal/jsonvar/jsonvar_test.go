package jsonvar

import (
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestOnlyOneKindOfTextIsReplaced(t *testing.T) {
	value := []any{"a", Template("b"), Map{{Key: "k", Value: []any{"c", int64(1)}}}}
	testenv.Equal(t, ReplaceText(value, func(text string) any { return text + "!" }), "[a! b [{k [c! 1]}]]")
	testenv.Equal(t, ReplaceText(value, func(Template) any { return "?" }), "[a! ? [{k [c! 1]}]]")
}

func TestItems(t *testing.T) {
	testenv.Equal(t, [][]any{Items(nil), Items("a"), Items(List("a", "b"))}, "[[] [a] [a b]]")
}
