package jsonvar

import (
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestOnlyOneKindOfTextIsReplaced(t *testing.T) {
	value := []any{"a", Template("b"), Map{{Key: "k", Value: []any{"c", int64(1)}}}}
	testenv.Equal(t, ReplaceText(value, func(text string) any { return text + "!" }), "[a! b [{k [c! 1]}]]")
	testenv.Equal(t, ReplaceText(value, func(Template) any { return "?" }), "[a ? [{k [c 1]}]]")
}

func TestWritingAValueLeavesItsTextUntrusted(t *testing.T) {
	vars := Map{{Key: "a", Value: []any{"{{ x }}", "plain"}}}
	testenv.Equal(t, string(Plain(vars)), `{"a":["{{ x }}","plain"]}`)
	testenv.Equal(t, string(Append(nil, vars)), `{"a":[{"__ansible_unsafe":"{{ x }}"},"plain"]}`)
}

func TestEveryPartIsReached(t *testing.T) {
	value := []any{"a", Map{{Key: "k", Value: []any{Template("b"), int64(1)}}}}
	testenv.Equal(t, AppendTexts(nil, value), "[a b]")
	testenv.Equal(t, Has(value, func(part any) bool { return Text(part) == "1" }), "true")
	testenv.Equal(t, Has(value, func(part any) bool { return Text(part) == "k" }), "false")
}

func TestItems(t *testing.T) {
	testenv.Equal(t, [][]any{Items(nil), Items("a"), Items(List("a", "b"))}, "[[] [a] [a b]]")
}

func TestOnlyTheWrapperIsUnwrapped(t *testing.T) {
	wrapper := Field{Key: "__ansible_unsafe", Value: "{{ x }}"}
	testenv.Equal(t, Unwrap(Map{wrapper}), "{{ x }}")
	testenv.Equal(t, Unwrap(Map{wrapper, {Key: "b", Value: "c"}}), "[{__ansible_unsafe {{ x }}} {b c}]")
}
