package static

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
)

// The tests in e2e compare generated inventories with Ansible's own reading.

func spell(text string) string {
	inv, err := Parse([]byte(text))
	if err != nil {
		return err.Error()
	}
	var parts []string
	for _, h := range inv.Hosts {
		parts = append(parts, h.Name+strings.TrimSuffix(string(jsonvar.Append(nil, h.Vars)), "{}"))
	}
	for _, g := range inv.Groups {
		parts = append(parts, fmt.Sprint("@", g.Name, slices.Concat(g.Hosts, g.Children), strings.TrimSuffix(string(jsonvar.Append(nil, g.Vars)), "{}")))
	}
	return strings.Join(parts, " ")
}

var inventories = map[string]string{
	"b\r\n; c\r\n[g] # d\r\na:2 x=1 y='p q' # z=2\r\nb:3":      `b a{"ansible_port":2,"x":1,"y":"p q"} @g[a b]`,
	"w[08:10:2]-[a:b]\n[::1]:22\n::2":                          `w08-a w08-b w10-a w10-b ::1{"ansible_port":22} ::2`,
	"[p:children]\nc\n[c:vars]\nv = a b\n[c]\n[all:vars]\nw=1": `@all[]{"w":1} @c[]{"v":"a b"} @p[c]`,
	"a\nb\n[g]\nb\n[ungrouped:vars]\nv=1":                      `a b @g[b] @ungrouped[a]{"v":1}`,
	"all:\n  hosts: a\n  children:\n    g:\n      hosts:\n        b[1:2]:22: {x: 1, x: yes}\n      vars:\n        v: !vault $ANSIBLE_VAULT;1\n    e:": `a b1{"ansible_port":22,"x":true} b2{"ansible_port":22,"x":true} @e[] @g[b1 b2]{"v":"$ANSIBLE_VAULT;1"}`,
}

func TestParse(t *testing.T) {
	for text, want := range inventories {
		testenv.Equal(t, spell(text), want)
	}
}

func TestValues(t *testing.T) {
	for text, want := range map[string]string{
		"1": "1", "-0x1f": "-31", "010": `"010"`, "1_0": "10", "1.": "1.0", "1e-3": "0.001", "1.2.3": `"1.2.3"`, "inf": `"inf"`, "": `""`,
		"True": "true", "true": `"true"`, "None": "null", `'a' "b"`: `"ab"`, `'\d\n'`: `"\\d\n"`, `r'\n'`: `"\\n"`, `'C:\Users'`: `"'C:\\Users'"`,
		"1,2": "[1,2]", "(1)": "1", "[1, ('a',), {'k': None},]": `[1,["a"],{"k":null}]`, "[a]": `"[a]"`, "1 # why": "1", "a # why": `"a # why"`,
		"99999999999999999999": "99999999999999999999", "'{{ x }}'": `"{{ x }}"`, "{{ x }}": `"{{ x }}"`, "user": `"user"`,
	} {
		testenv.Equal(t, string(jsonvar.Append(nil, new(Reader).parseValue("v", text))), want)
	}
}

func TestAnErrorHasItsLineAndNoneOfTheText(t *testing.T) {
	for text, want := range map[string]string{
		"[g]\nh SECRET":               "line 2: expected NAME=VALUE after",
		"h a='SECRET":                 "line 1: a quote is not closed",
		"[g]\n[g:vars]\nSECRET":       "line 3: expected NAME=VALUE in",
		"\n[SECRET:vars]":             "line 2: it names a group that has no section",
		"[g:children]\nSECRET":        "line 2: it names a group that has no section",
		"[g:children]\nSECRET x":      "line 2: expected one group's name",
		"[g:SECRET]":                  "line 1: a section's name may end only",
		"[a SECRET]":                  "line 1: a section's name cannot",
		"[g:children]\ng":             "line 1: this group contains itself",
		"SECRET[01:100]":              "line 1: a range of hosts must be",
		"SECRET[1:9999][1:9999]":      "line 1: its ranges expand to more than the limit",
		"g:\n  hosts:\n    - SECRET":  "line 3: expected a map, not a list",
		"g:\n  hosts:\n    h: SECRET": "line 3: a host's variables must be a map",
		"g:\n  hosts:\n\th: SECRET":   "line 3: not valid YAML",
		"plugin: aws_ec2":             "an inventory plugin",
		`{"_meta": {"hostvars": {}}}`: "the saved JSON of --list",
	} {
		got := spell(text)
		if testenv.Has(t, got, want); strings.Contains(got, "SECRET") {
			t.Errorf("the error quotes the text: %s", got)
		}
	}
}

func TestAFolder(t *testing.T) {
	testenv.InTree(t, map[string]string{
		"inv/a.ini": "[g]\na", "inv/sub/b": "[p:children]\ng", "inv/README.md": "read me", "inv/.hidden": "x y", "inv/group_vars/all.yml": "a: b",
		"inv/script": "#!/bin/sh\nexit 1", "inv/cloud.yml": "plugin: aws_ec2",
	})
	loaded, err := Load("inv")
	testenv.Check(t, err)
	testenv.Equal(t, len(loaded.Hosts), "1")
	testenv.Equal(t, len(loaded.Groups), "2")
	testenv.Equal(t, loaded.Files, "[inv/a.ini inv/sub/b]")
	_, err = Load("inv/script")
	testenv.Has(t, err, "inv/script: it is a program")
	_, err = Load("inv/README.md")
	testenv.Has(t, err, "inv/README.md:1: expected NAME=VALUE")
}

func FuzzParse(f *testing.F) {
	for text := range inventories {
		f.Add(text)
	}
	f.Add(`h a="[1, {'k': ('\x41', -1.5e3)}]"`)
	f.Fuzz(func(t *testing.T, text string) {
		inv, err := Parse([]byte(text))
		if err != nil {
			return
		}
		var listing bytes.Buffer
		if inv.WriteJSON(&listing) != nil || !json.Valid(listing.Bytes()) {
			t.Fatal(listing.String())
		}
	})
}
