package yamlfile

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
)

func read(text string) string {
	root, err := Parse([]byte(text))
	if err != nil {
		return err.Error()
	}
	value, err := Value(root)
	if err != nil {
		return err.Error()
	}
	return string(jsonvar.Append(nil, value))
}

func TestValues(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 30 {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	for text, want := range map[string]string{
		"[yes, 'yes', 0644, 1.5, 1e3, ~, '{{ a }}', !unsafe '{{ a }}']": `[true,"yes",420,1.5,"1e3",null,"{{ a }}",{"__ansible_unsafe":"{{ a }}"}]`,
		"a: &a {x: 1, y: 1}\nb: {<<: *a, y: 2}":                         `"b":{"y":2,"x":1}`,
		"a: 1\na: 2":                                                    "line 2: a is set twice",
		"a: 1\n<<<<<<< HEAD\n: [":                                       "git conflict markers",
		bomb:                                                            "its aliases expand",
	} {
		testenv.Has(t, read(text), want)
	}
}

func TestKeepLastKeys(t *testing.T) {
	root, _ := Parse([]byte("a: 1\nb: {c: 1, c: 2}\na: 3"))
	KeepLastKeys(root)
	value, err := Value(root)
	testenv.Equal(t, fmt.Sprint(value, err), "[{a 3} {b [{c 2}]}] <nil>")
}

func TestQuotedTextReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		text := string([]rune{random.Int32N(0x100), random.Int32N(0x2100), random.Int32N(0x20000)})
		root, err := Parse([]byte(Quote(text)))
		if err != nil || root.Value != text {
			t.Fatalf("%q: %v", text, err)
		}
	}
}
