package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// The tests in e2e compare values with Ansible's. These cover what must be refused.

var names, _ = jsonvar.Parse(`{"n": 2, "s": "SECRET-1", "l": [1, "a", null], "m": {"k": {"x": 1.5}}, "big": 99999999999999999999}`).(inventory.Map)

func TestCompileErrors(t *testing.T) {
	for source, want := range map[string]string{
		"":                                    "incomplete",
		"n ==":                                "incomplete",
		"n n":                                 "operator is missing",
		"n if":                                "incomplete",
		"n ? 1":                               "syntax error",
		"(n":                                  "unbalanced",
		"'a":                                  "closing quote",
		"{{ n }}":                             "without {{",
		"1 }}{% include '/etc/passwd' %}{{ 2": "syntax error",
		"n | uper":                            "nearest is upper",
		"n is nosuch":                         `test "nosuch"`,
		"l | map('nosuch')":                   `filter "nosuch"`,
		"l | selectattr('a', 'nosuch')":       `test "nosuch"`,
		"l.append(1)":                         `method "append"`,
		"range(10000000000) | sum":            `function 'range'`,
		"lookup('pipe', 'id')":                `a lookup other than`,
		"s | replace('a')":                    "needs its argument new",
		"s | int(base=16)":                    "argument base",
		"s is match('(')":                     "pattern",
		strings.Repeat("-", 9000) + "1":       "at most",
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
				if text := string(jsonvar.Append(nil, v)); err == nil && Repr(jsonvar.Parse(text)) == "None" && v != nil || Repr(names) != before {
					t.Fatalf("the result is %s, and the names are %s", text, Repr(names))
				}
			}
		}
	})
}

func TestLimitsApplyWhereTheySay(t *testing.T) {
	for source, want := range map[string]string{
		"('x' * 16777216) | length":                            "16777216 <nil>",
		"('x' * 16777217) | length":                            "the limit of 16 MiB",
		"(('x' * 9000000) ~ ('x' * 9000000)) | length":         "the limit of 16 MiB",
		"('x,' * 1000).split(',') | length":                    "1001 <nil>",
		"('x' * 2000000).split(',') | length":                  "1 <nil>",
		"('x' * 16000000)" + strings.Repeat(" | string", 9):    "the limit of 128 MiB",
		"('a' * 1000000) | regex_findall('a*b|a') | length":    "a pattern would exceed the limit",
		"('a' * 1000000) | regex_replace('a*b|a', '') | count": "a pattern would exceed the limit",
	} {
		e, err := Compile(source)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(new(Evaluator).Eval(e, names.Get)); !strings.Contains(got, want) {
			t.Errorf("%s: %.100s", source, got)
		}
	}
}

func TestSharingChangesNoResult(t *testing.T) {
	var list []any
	var table inventory.Map
	for i := range 500 {
		list = append(list, fmt.Sprint("k", i))
		table = append(table, inventory.Field{Key: fmt.Sprint("k", i), Value: int64(i)})
	}
	scope := inventory.Map{{Key: "l", Value: list}, {Key: "m", Value: table}, {Key: "t", Value: append(slices.Clone(list), inventory.Template("{{ x }}"))}}
	var sharing Evaluator
	sharing.Share(scope)
	for _, source := range []string{"m.k7", "m.none", "m.get('k9')", "m[7]", "l['k1']", "l[3]", "'k4' in l", "4 in l", "'x' in m", "l[1:3]", "t | first", "t"} {
		e, _ := Compile(source)
		if got, want := fmt.Sprint(sharing.Eval(e, scope.Get)), fmt.Sprint(new(Evaluator).Eval(e, scope.Get)); got != want {
			t.Errorf("%s: got %.80s, want %.80s", source, got, want)
		}
	}
}

func TestStepsOfAnExpression(t *testing.T) {
	for key, want := range map[string]string{"Name": ".Name", "0": "[0]", "a-b": "['a-b']", "items": "['items']", "get": "['get']"} {
		testenv.Equal(t, Step(key), want)
	}
}
