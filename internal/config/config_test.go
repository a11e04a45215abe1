package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/mapper"
)

func load(t testing.TB, dir, text string) (*Config, error) {
	path := filepath.Join(dir, "c.yml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := Load(path, nil)
	if err == nil {
		if _, err = mapper.Compile(c.ForMapper()); err != nil {
			err = c.Origins.Locate(err)
		}
	}
	return c, err
}

const header = "plugin: tf-inventory\n"

var invalidConfigs = map[string]string{
	header + "vars:\n\ta: b":                                        "line 3 has a tab",
	"address: private":                                              "c.yml:1: the key \"plugin\" is missing",
	"plugin: aws_rds":                                               "c.yml:1: plugin must be",
	header + "\nkeyed_group: []":                                    "c.yml:3: unknown key \"keyed_group\"\n  hint: did you mean keyed_groups?",
	header + "keyed_groups:\n- key: a\n  prefx: b":                  "c.yml:4: unknown key \"prefx\"\n  hint: did you mean prefix?",
	header + "keyed_groups:\n- key: a\n- key: a b":                  "c.yml:4: keyed_groups.1: syntax error",
	header + "keyed_groups: [{prefix: a}]":                          "needs a key",
	header + "groups:\n  a: x\n  b.c: x | nope":                     `c.yml:4: groups.b.c: the filter "nope"`,
	header + "compose: {a: {b: c}}":                                 "put it in quotes",
	header + "address: [public, privat]":                            `c.yml:2: address: "privat" is not one of`,
	header + "strict: maybe":                                        "c.yml:2: strict:",
	header + "timeout: soon":                                        "not a time",
	header + "max_size: 3 apples":                                   "not a size",
	header + "lock: true\nlock: false":                              "c.yml:3: lock is set twice",
	header + "---\nlock: true":                                      "second document",
	header + "vars: [a]":                                            "must be a map",
	header + "vars: {a: {{ b }}}":                                   "in quotes",
	header + "vars: {a: !vault x}":                                  "group_vars/",
	header + "sources: [{path: a, backend: s3}]":                    "either a path",
	header + "members: {a: '['}":                                    "not a valid glob",
	header + "resource_types: {a: {public: b}}":                     "did you mean public_ip?",
	"plugin: cloud.terraform.terraform_state\nuse_extra_vars: true": "c.yml:2: use_extra_vars is not supported",
	"plugin: cloud.terraform.terraform_state":                       "backend_type is missing",
}

func TestErrors(t *testing.T) {
	for text, want := range invalidConfigs {
		if _, err := load(t, t.TempDir(), text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for text := range invalidConfigs {
		f.Add(text)
	}
	f.Add(header + "vars: &a {b: [1, 1.5, yes, !unsafe x]}\ngroup_vars: {g: {<<: *a}}\nsources: {backend: s3, config: {a: {b: 1}}}\nbackend_config: {a: [b]}")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := load(t, dir, text); err != nil && !strings.Contains(err.Error(), "c.yml") {
			t.Fatalf("the error does not name the file: %v", err)
		}
	})
}
