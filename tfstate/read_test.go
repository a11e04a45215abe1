package tfstate_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

func summary(s *tfstate.State) string {
	var b strings.Builder
	for _, r := range s.Resources {
		b.WriteString(r.Address())
		for _, a := range r.Attributes {
			fmt.Fprintf(&b, " %s=%s", a.Name, compact(a.Value))
		}
		if r.Sensitive != nil {
			fmt.Fprint(&b, " ", r.Sensitive)
		}
		b.WriteString("; ")
	}
	for _, o := range s.Outputs {
		fmt.Fprintf(&b, "output %s=%s%s; ", o.Name, compact(o.Value), map[bool]string{true: " (sensitive)"}[o.Sensitive])
	}
	return strings.TrimSuffix(b.String(), "; ")
}

func compact(v tfstate.Value) string {
	var b bytes.Buffer
	if err := json.Compact(&b, []byte(v.JSON())); err != nil && v.Exists() {
		panic(v.JSON())
	}
	return b.String()
}

var documents = []struct {
	name, text, want string
	format           tfstate.Format
}{
	{
		"version 4", `{"version": 4, "outputs": {"o": {"value": [1], "type": "x", "sensitive": true}}, "resources": [
		{"module": "module.m[\"a.b\"]", "mode": "managed", "type": "t", "name": "n", "instances": [
			{"index_key": 10, "attributes": {"a": 1}, "status": "tainted"}, {"index_key": 10, "deposed": "00", "attributes": {"a": 0}},
			{"index_key": 9, "attributes_flat": {"l.#": "1", "l.0": "x"},
			 "sensitive_attributes": [[{"type": "get_attr", "value": "l"}, {"type": "index", "value": {"value": 0, "type": "number"}}]]}]},
		{"mode": "data", "type": "t", "name": "d", "instances": [{"index_key": "k", "attributes": {"\u0061": null}}]}]}`,
		`data.t.d["k"] a=null; module.m["a.b"].t.n[9] l=["x"] [[l 0]]; module.m["a.b"].t.n[10] a=1; output o=[1] (sensitive)`, tfstate.FormatState,
	},
	{
		"keys backwards", `{"resources": [{"instances": [{"attributes": {"a": 1}}], "name": "n", "type": "t", "module": "module.m"}], "version": 4}`,
		`module.m.t.n a=1`, tfstate.FormatState,
	},
	{
		"version 3", `{"version": 3, "modules": [{"resources": {"t.n.1": {"primary": {"id": "i", "attributes": {"m.%": "1", "m.k8s.io/x": "y",
		"s.#": "2", "s.10": "b", "s.9": "a", "b.#": "1", "b.0.e.#": "0", "b.0.m.%": "1", "b.0.m.1": "z"}}}, "t.gone": {"primary": null}},
		"outputs": {"inner": {"value": 1}}, "path": ["root", "a", "b"]}, {"path": ["root"], "outputs": {"o": {"value": "v", "sensitive": false}}}]}`,
		`module.a.module.b.t.n[1] b=[{"e":[],"m":{"1":"z"}}] m={"k8s.io/x":"y"} s=["a","b"] id="i"; output o="v"`, tfstate.FormatState,
	},
	{
		"version 1", `{"version": 1, "modules": [{"path": ["root"], "outputs": {"o": "v"},
		"resources": {"t.n": {"tainted": [{"attributes": {"tags.#": "1", "tags.Role": "web"}}]}}}]}`,
		`t.n tags={"Role":"web"}; output o="v"`, tfstate.FormatState,
	},
	{
		"show", `{"values": {"root_module": {"child_modules": [{"resources": [
		{"values": {"a": {"b": 1}}, "type": "t", "name": "n", "sensitive_values": {"a": {"b": true}}}, {"type": "t", "name": "n", "deposed_key": "0"}],
		"address": "module.m"}]}}, "format_version": "1.0"}`,
		`module.m.t.n a={"b":1} [[a b]]`, tfstate.FormatShow,
	},
	{"show of nothing", `{"format_version": "1.0"}`, ``, tfstate.FormatShow},
	{
		"plan", `{"format_version": "1.2", "planned_values": {"outputs": {"new": {"value": 2}}}, "prior_state": {"values": {"outputs": {"old": {"value": 1}}}}}`,
		`output old=1`, tfstate.FormatPlan,
	},
	{
		"outputs with a state's names", `{"version": {"value": 4, "sensitive": false}, "resources": {"value": [], "sensitive": true}}`,
		`output resources=[] (sensitive); output version=4`, tfstate.FormatOutputs,
	},
	{"a value with a state's names", `{"resources": ["192.0.2.1"], "modules": []}`, `output ={"resources":["192.0.2.1"],"modules":[]}`, tfstate.FormatValue},
	{"a record with a version", `{"version": 2, "host": "h"}`, `output ={"version":2,"host":"h"}`, tfstate.FormatValue},
	{"a string", ` "192.0.2.1" `, `output ="192.0.2.1"`, tfstate.FormatValue},
}

func TestFormats(t *testing.T) {
	for _, d := range documents {
		s, err := tfstate.Read(iotest.OneByteReader(strings.NewReader(strings.Repeat(" ", 5000)+d.text)), nil) // past the buffered head
		if err != nil {
			t.Errorf("%s: %v", d.name, err)
		} else if got := summary(s); got != d.want || s.Format != d.format {
			t.Errorf("%s: format %d\n got %s\nwant %s", d.name, s.Format, got, d.want)
		}
	}
}

func TestKeep(t *testing.T) {
	for _, format := range []fleet.Format{fleet.V4, fleet.Sorted, fleet.V3, fleet.Show} {
		s, err := tfstate.Read(bytes.NewReader(fleet.AWS(300, fleet.Shape{}).Bytes(format)), &tfstate.Keep{Attribute: func(resourceType, attribute string) bool {
			return resourceType == "aws_instance" && attribute == "tags"
		}})
		if err != nil {
			t.Fatal(err)
		}
		kept := 0
		for _, r := range s.Resources {
			if kept += len(r.Attributes); r.Type == "aws_instance" && r.Get("tags").Get("Env").Text() == "" {
				t.Fatalf("%s: %s lost its tags", format, r.Address())
			}
		}
		if kept != 300 || len(s.Resources) != 630 {
			t.Errorf("%s: %d attributes of %d resources", format, kept, len(s.Resources))
		}
	}
}

func TestEveryCutIsAnError(t *testing.T) {
	text := documents[0].text
	for end := 1; end < len(text); end++ {
		if _, err := tfstate.Read(strings.NewReader(text[:end]), nil); err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Fatalf("cut after %q: %v", text[:end], err)
		}
	}
}

func TestUnreadable(t *testing.T) {
	for text, want := range map[string]string{
		"```json\n{}":                           "Markdown fence",
		"// SECRET\n{}":                         "no comments",
		`{"a": 1,}`:                             "unexpected comma or bracket",
		" \n":                                   "it is empty",
		"{\n\"a\": \"SECRET\",\n<<<<<<< HEAD\n": "line 3, column 1: it has git conflict markers",
		"version https://git-lfs.github.com/spec/v1\n": "git lfs pull",
		"PK\x03\x04SECRET":                                    "binary plan",
		"resource \"a\" \"SECRET\" {}":                        "HCL",
		"password = \"SECRET\"":                               "without -json",
		"[\n  \"SECRET\",\n]\n":                               "without -json",
		"{\n  \"a\" = \"SECRET\"\n}\n":                        "without -json",
		"# aws_instance.a:\nresource \"a\" \"b\" {}":          "add -json",
		"[command]/bin/terraform output -json\n{}":            "wrapper",
		"{}\n::debug::Terraform exited with code 0.":          "line 2, column 1: a CI wrapper",
		"$ANSIBLE_VAULT;1.1;AES256\n3132":                     "ansible-vault view FILE | tf-inventory -",
		"\x00GITCRYPT\x00SECRET":                              "git-crypt",
		`{"version": "ENC[SECRET]", "sops": {"mac": "x"}}`:    "SOPS",
		"<!DOCTYPE html><p>SECRET":                            "login page",
		`{"version": 3, "backend": {"type": "SECRET"}}`:       "record of the backend",
		`{"version": 5, "resources": {"SECRET": 1}}`:          "version 5 is newer",
		`{"format_version": "2.0", "values": {}}`:             "format_version",
		`{"lineage": "SECRET", "resources": []}`:              "no version",
		`{"version": 4, "resources": {"SECRET": 1}}`:          "not laid out",
		`{"resources": [{"name": "SECRET"}], "version": 4}`:   "no type",
		`{"version": 4, "resources": [{"name": "SECRET"}]}`:   "no type",
		`{"version": 4, "resources": []} {"SECRET": 1}`:       "more after the end",
		"{\"a\": \"SECRET\xfc\"}":                             "not UTF-8",
		strings.Repeat("[", 201) + strings.Repeat("]", 201):   "nested more than 200",
		strings.Repeat("\n", 600_000) + `{"a": 01, "SECRET"}`: "line 600001, column 8",
	} {
		_, err := tfstate.Read(strings.NewReader(text), nil)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%.50q: got %v, want %q", text, err, want)
		}
	}
	if _, err := tfstate.Read(strings.NewReader(`{"encrypted_data": "x", "encryption_version": "v0"}`), nil); !errors.As(err, new(*tfstate.EncryptedError)) {
		t.Errorf("an encrypted state: %v", err)
	}
}

func TestPath(t *testing.T) {
	r := tfstate.Resource{Module: `module.a["x.module.y\"]"].module.b[2].module.c`}
	if got, want := fmt.Sprintf("%q", r.Path()), `[{"a" "x.module.y\"]"} {"b" "2"} {"c" ""}]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// plain rebuilds a value through its methods, as encoding/json would decode it.
func plain(v tfstate.Value) any {
	switch v.Kind() {
	case tfstate.Object:
		m := map[string]any{}
		for key, member := range v.All() {
			m[key] = plain(member)
		}
		return m
	case tfstate.List:
		list := []any{}
		for _, item := range v.All() {
			list = append(list, plain(item))
		}
		return list
	case tfstate.Null:
		return nil
	default:
		return v.Text()
	}
}

// keepsAlike checks that leaving attributes out changes neither the verdict on text nor the other attributes.
func keepsAlike(t *testing.T, text []byte) {
	t.Helper()
	keep := func(_, attribute string) bool { return attribute == "id" }
	whole, wantErr := tfstate.Read(bytes.NewReader(text), nil)
	some, err := tfstate.Read(bytes.NewReader(text), &tfstate.Keep{Attribute: keep})
	if wantErr != nil && !json.Valid(text) && fmt.Sprint(err) != wantErr.Error() || wantErr == nil && err != nil {
		t.Fatalf("%s: got %v, want %v", text, err, wantErr)
	}
	if wantErr != nil || whole.Version < 4 && whole.Format == tfstate.FormatState || bytes.Contains(text, []byte("attributes_flat")) {
		return
	}
	for i := range whole.Resources {
		r := &whole.Resources[i]
		r.Attributes = slices.DeleteFunc(r.Attributes, func(a tfstate.Attribute) bool { return !keep(r.Type, a.Name) })
	}
	if got, want := summary(some), summary(whole); got != want {
		t.Fatalf("%s:\ngot  %s\nwant %s", text, got, want)
	}
}

// The first instance teaches the reader an order, which the others follow or break.
const repeating = `{"version": 4, "resources": [{"type": "t", "name": "n", "instances": [
	{"index_key": 0, "attributes": {"a": 1, "b\"": [true], "c": {"id": "x"}, "id": "0", "y": null, "z": ""}},
	{"index_key": 1, "attributes": {"a": 2, "b\"": [false, 10], "c": {"id": "x"}, "id": "1", "y": null, "z": ""}},
	{"index_key": 2, "attributes": {"a":2.5,"b\"":"\n","id":"2","y":{}}},
	{"index_key": 3, "attributes": {"id": "3", "a": 4}}
]}]}          `

func TestUnwantedAttributesAreValidated(t *testing.T) {
	keepsAlike(t, []byte(repeating))
	for i := range len(repeating) {
		keepsAlike(t, []byte(repeating[:i]))
		for _, typo := range []string{"", ",", `"`, "}", "0", " "} {
			keepsAlike(t, []byte(repeating[:i]+typo+repeating[i+1:]))
		}
	}
}

// FuzzRead holds the scanner to encoding/json, wherever the window's edges fall.
func FuzzRead(f *testing.F) {
	for _, d := range documents {
		f.Add([]byte(d.text))
	}
	f.Add([]byte(`[-0.5e+3, 10, true, false, null, "é\n\u00e9", {"a": {"b": [[[[[[]]]]]]}}]          `))
	f.Add([]byte(repeating))
	f.Fuzz(func(t *testing.T, text []byte) {
		keepsAlike(t, text)
		s, err := tfstate.Read(bytes.NewReader(text), nil)
		valid := json.Valid(text) && utf8.Valid(text)
		if shallow := bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) <= 200; shallow &&
			(tfstate.Scan(bytes.NewReader(text)) != valid || tfstate.Scan(iotest.OneByteReader(bytes.NewReader(text))) != valid) {
			t.Fatalf("the scanner disagrees that valid is %t", valid)
		}
		if err == nil && !valid || err != nil && valid && (strings.Contains(err.Error(), "not valid JSON") || strings.Contains(err.Error(), "truncated")) {
			t.Fatalf("valid: %t, but: %v", valid, err)
		}
		if err != nil {
			return
		}
		for _, r := range s.Resources {
			r.Path()
		}
		var want any
		decoder := json.NewDecoder(bytes.NewReader(text))
		if decoder.UseNumber(); s.Format == tfstate.FormatValue && !bytes.Contains(bytes.ToLower(text), []byte(`\ud`)) && decoder.Decode(&want) == nil {
			if got := plain(s.Outputs[0].Value); fmt.Sprint(got) != fmt.Sprint(want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}

func TestAPlanHasItsOutputsAsTheyWere(t *testing.T) {
	state, err := tfstate.Read(strings.NewReader(`{"format_version": "1.2",
		"output_changes": {"changed": {"before": 1, "before_sensitive": true}, "created": {"before": null}, "deleted": {"before": 3}},
		"prior_state": {"values": {"outputs": {"changed": {"value": 2}, "created": {"value": 2}}}}}`), nil)
	if got := fmt.Sprint(state.Outputs, err); got != "[{changed {1} true} {deleted {3} false}] <nil>" {
		t.Error(got)
	}
}
