package config

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/inventory"
)

func TestADocumentKeepsWhatIsPinned(t *testing.T) {
	d := NewDocument(true)
	d.SetFlag(Override{Key: "sources", Values: []string{"a", "b c"}}, func(path string) string { return "../" + path })
	d.SetFlag(Override{Key: "backend_config", Values: []string{"k=v", "file"}}, strings.ToUpper)
	d.SetFlag(Override{Key: "timeout", Values: []string{"1m", "2m"}}, nil)
	d.Pin()
	d.Paragraphs = [][]string{{"timeout", "filter"}, {"members", "vars"}}
	d.Set("timeout", "ignored", "ignored")
	d.Add("members", Entry{Key: "a: b", Value: jsonvar.List("*"), Comment: "one\nline"})
	d.Set("vars", inventory.Map{{Key: "text", Value: "{{ x }}"}}, "")
	d.Set("filter", "gone", "")
	d.Remove("filter")
	testenv.Equal(t, d, `#!/usr/bin/env tf-inventory
plugin: tf-inventory
sources:
  - ../a
  - "../b c"
backend_config: ["k=v", FILE]
timeout: "2m"

members:
  "a: b": ["*"]  # one line
vars: {text: !unsafe "{{ x }}"}
`)
}

func TestTheEnvironmentInSources(t *testing.T) {
	for keys, want := range map[string]string{
		`sources: ["envs/{{ lookup('env', 'STAGE') }}/{x}"]`:                          "envs/prod/{x} []",
		`backend_config: {key: "{{ lookup('env', 'NONE') | default('dev', true) }}"}`: " [key=dev]",
		`sources: [{backend: s3, config: {key: "{{ lookup('env', 'ODD') }}"}}]`:       "map[key:{{ 1 }}]",
		`backend_config: {password: !unsafe "{{x"}`:                                   " [password={{x]",
		`sources: ["envs/{{ lookup('env', 'NONE') }}*"]`:                              "c.yml:2: sources: the environment variable NONE is not set",
		`backend_config: {password: "{{ SECRET }}"}`:                                  "c.yml:2: backend_config: the only template that works here is lookup('env', NAME)\n",
		`sources: ["{{ lookup('pipe', 'id') }}"]`:                                     "the only template",
		`sources: ["{{ lookup('env', 'STAGE') }}{{ other | default('') }}"]`:          "the only template",
	} {
		c, err := Parse([]byte(header+keys), "c.yml", Environment{"STAGE": "prod", "ODD": "{{ 1 }}"}, nil)
		if err != nil {
			testenv.Has(t, err, want)
			continue
		}
		first := append(c.Sources, source.Spec{})[0]
		testenv.Has(t, fmt.Sprintln(first.Config, first.Path, c.Options.BackendConfig), want)
	}
}

func TestTheSchemaAgreesWithTheParser(t *testing.T) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(Schema()))
	testenv.Check(t, err)
	compiler := jsonschema.NewCompiler()
	testenv.Check(t, compiler.AddResource("schema.json", document))
	compiled, err := compiler.Compile("schema.json")
	testenv.Check(t, err)
	texts := map[string]bool{
		"sources: a\nlock: no\ntimeout: 1m30s\nmax_size: 2GiB\naddress: [10.0.0.0/8]\nbackend_config: {a: b}\ncache: true": true,
		"sources: [{backend: s3, config: {a: 1}}]\nstatic_hosts: {a: }\nresource_types: {a: {name: b, stopped: {c: d}}}":   true,
		"compat: aws_ec2\nregions: [a]": true,
	}
	for _, text := range []string{
		"member: {}", "pools: alive", "lock: maybe", "timeout: soon", "max_size: big", "vars: [a]", "filter: [a]", "members: [a]",
		"keyed_groups: [{prefix: a}]", "resource_types: {a: {title: b}}", "sources: [{paht: a}]", "hosts_from: [machines]", "regions: [a]",
	} {
		texts[text] = false
	}
	stored, _ := filepath.Glob("../../testdata/released/*.yml")
	for _, path := range stored {
		text, _ := os.ReadFile(path)
		texts[regexp.MustCompile(`(?m)^plugin:.*`).ReplaceAllString(string(text), "")] = true
	}
	for text, isValid := range texts {
		c, err := Parse([]byte(header+text), "c.yml", nil, nil)
		if err == nil {
			_, err = mapper.Compile(c.ForMapper())
		}
		value, _ := jsonschema.UnmarshalJSON(bytes.NewReader(jsonvar.Plain(LinesAsSettings([]string{header + text}))))
		if schemaErr := compiled.Validate(value); (schemaErr == nil) != isValid || (err == nil) != isValid {
			t.Errorf("%s\nthe parser says %v, and the schema %v", text, err, schemaErr)
		}
	}
}
