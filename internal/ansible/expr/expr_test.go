package expr

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/inventory"
)

// The tests in e2e compare values with Ansible's. These cover what must be refused.

var names, _ = inventory.ParseValue(`{"n": 2, "s": "SECRET-1", "l": [1, "a", null], "m": {"k": {"x": 1.5}}, "big": 99999999999999999999}`).(inventory.Map)

func TestCompileErrors(t *testing.T) {
	for source, want := range map[string]string{
		"":                                       "incomplete",
		"n ==":                                   "incomplete",
		"n n":                                    "operator is missing",
		"n if":                                   "incomplete",
		"n ? 1":                                  "syntax error",
		"(n":                                     "unbalanced",
		"'a":                                     "closing quote",
		"{{ n }}":                                "without {{",
		"1 }}{% include '/etc/passwd' %}{{ 2":    "syntax error",
		"n | uper":                               "nearest is upper",
		"n is nosuch":                            `test "nosuch"`,
		"l | map('nosuch')":                      `filter "nosuch"`,
		"l | selectattr('a', 'nosuch')":          `test "nosuch"`,
		"l.append(1)":                            `method "append"`,
		"range(10000000000) | sum":               `function "range"`,
		"lookup('pipe', 'id')":                   `function "lookup"`,
		"s | replace('a')":                       "needs its argument new",
		"s | int(base=16)":                       "argument base",
		"s is match('(')":                        "pattern",
		strings.Repeat("(", 9000) + "1" + ")(9)": "at most",
	} {
		if _, err := Compile(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", source, err, want)
		}
	}
}

func TestFailures(t *testing.T) {
	for source, isUnsupported := range map[string]bool{
		"missing.deep": false, "n % 0": false, "s + 1": false, "s | from_json": false, "[missing]": false, "s.split('')": false,
		"'x' * 100000000000": true, "[[[s] * 5000] * 5000] * 5000": true, "9 ** 99": true, "big + 1": true, "'%r' % s": true,
		"(s * 100000) | replace('', s * 1000)": true, "(l * 50000) | unique": true, "(s * 100000) | list | join(s * 100)": true,
	} {
		e, err := Compile(source)
		if err != nil {
			t.Fatalf("%s: %v", source, err)
		}
		if _, err = new(Evaluator).Eval(e, names.Get); err == nil || errors.Is(err, ErrUnsupported) != isUnsupported || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestReferencesInBothSpellings(t *testing.T) {
	e, err := Compile(`s | regex_replace('\b(\w+)-(\\d)', '\2\\1 \'x\'')`)
	if v, _ := new(Evaluator).Eval(e, names.Get); err != nil || v != "1SECRET 'x'" {
		t.Errorf("got %q, %v", v, err)
	}
}

func TestPaths(t *testing.T) {
	e, err := Compile(`m.k['x'] ~ m[s].y ~ m.get('z') ~ l.0.1 ~ (s | upper).lower()`)
	if got, want := fmt.Sprint(e.Paths), "[[m k x] [m] [s] [m z] [l 0 1] [s]]"; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func FuzzEval(f *testing.F) {
	filters, tests, methods := Names()
	for _, name := range filters {
		f.Add("l | " + name + "(s)")
		f.Add("s | " + name)
	}
	for _, name := range tests {
		f.Add("n is not " + name + " 2")
	}
	for _, name := range methods {
		f.Add("s." + name + "('1', n)")
	}
	f.Add(`{'a': [l[1:], -n ** 2 if m.k.x > 1 < n else (s, )]} ~ '%5s' % s | regex_replace('(\w*)', '\1\g<0>')`)
	f.Fuzz(func(t *testing.T, source string) {
		for _, compile := range []func(string) (*Expr, error){Compile, CompileTemplate} {
			if e, err := compile(source); err == nil {
				before := Repr(names)
				v, err := new(Evaluator).Eval(e, names.Get)
				if text := string(inventory.AppendJSON(nil, v)); err == nil && Repr(inventory.ParseValue(text)) == "None" && v != nil || Repr(names) != before {
					t.Fatalf("the result is %s, and the names are %s", text, Repr(names))
				}
			}
		}
	})
}
