package yamlfile

import (
	"fmt"
	"math/rand/v2"
	"strings"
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
		"[yes, 'yes', 0644, 1.5, 1e3, ~, '{{ a }}', !unsafe '{{ a }}']":   `[true,"yes",420,1.5,"1e3",null,"{{ a }}",{"__ansible_unsafe":"{{ a }}"}]`,
		"a: &a {x: 1, y: 1}\nb: {<<: *a, y: 2}":                           `"b":{"y":2,"x":1}`,
		"[0o17, 1:30, 0b11, 1_0, 08, yEs, .5, 1., 100000000000000000000]": `["0o17",90,3,10,"08","yEs",0.5,1.0,100000000000000000000]`,
		"%YAML 1.2\n---\n{a: [web-?], b: http://h/?q=1, c: \"\\/\"}":      `{"a":["web-?"],"b":"http://h/?q=1","c":"/"}`,
		`{"a": "\ud83d\ude00", "b": 1e3, "c": [null, true, "1"]}`:         `{"a":"😀","b":1000.0,"c":[null,true,"1"]}`,
		"!unsafe {a: ['{{ b }}', 1]}":                                     `{"a":[{"__ansible_unsafe":"{{ b }}"},1]}`,
		"a: 1\nb: *SECRET":                                                "line 2: not valid YAML: a value that starts with * needs quotes",
		"[" + strings.Repeat("1,", maxEntries) + "]":                      "more than the limit",
		"a: 1\na: 2":              "line 2: a is set twice",
		"a: 1\n<<<<<<< HEAD\n: [": "git conflict markers",
		bomb:                      "its aliases expand",
	} {
		testenv.Has(t, read(text), want)
	}
}

func TestKeepLastKeys(t *testing.T) {
	root, _ := Parse([]byte("a: 1\nb: {c: 1, c: 2}\na: 3"))
	KeepLastKeys(root)
	value, err := Value(root)
	testenv.Check(t, err)
	testenv.Equal(t, value, "[{a 3} {b [{c 2}]}]")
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
