package config

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestIs(t *testing.T) {
	for text, want := range map[string]string{
		"#!/usr/bin/env tf-inventory\n":                       "true",
		"#!/bin/sh\nexec tf-inventory\n":                      "false",
		"# a comment\nplugin: anything\n":                     "true",
		"a:\n  plugin: anything\n":                            "false",
		`{"plugin": "tf_inventory.core.state"}`:               "true",
		" plugin: cloud.terraform.terraform_state":            "true",
		"\x7fELF\x00\nplugin: tf-inventory\n":                 "false",
		`{"version": 4, "outputs": {"plugin": {"value": 1}}}`: "false",
	} {
		testenv.InTree(t, map[string]string{"file": text})
		if got := fmt.Sprint(Is("file")); got != want {
			t.Errorf("a file with %q is a config: %s", text, got)
		}
	}
	testenv.InTree(t, map[string]string{"a.yml": "typo: 1", "b.yaml": "typo: 1", "state.yml": "{}", "dir.yml/a": ""})
	testenv.Equal(t, Is("a.yml"), "true")
	testenv.Equal(t, Is("b.yaml"), "true")
	testenv.Equal(t, Is("state.yml"), "false")
	testenv.Equal(t, Is("dir.yml"), "false")
	testenv.Equal(t, Is("none.yml"), "false")
}

func TestFindTakesTheFirstThatExists(t *testing.T) {
	order := []string{filepath.Join("link", HiddenName), ExecutableName, HiddenName}
	testenv.InTree(t, map[string]string{order[0]: header, order[1]: header, order[2]: header})
	const called = "link/inventory"
	t.Setenv("TF_INVENTORY_CONFIG", "named")
	testenv.Equal(t, Find(called), "named")
	t.Setenv("TF_INVENTORY_CONFIG", "")
	for _, want := range order {
		testenv.Equal(t, Find(called), want)
		testenv.Check(t, os.Remove(want))
	}
	testenv.Equal(t, Find(called), "")
}

func TestFindThroughAnsible(t *testing.T) {
	const cloud, script = "plugin: amazon.aws.aws_ec2", "#!/usr/bin/env tf-inventory\n"
	for want, files := range map[string]map[string]string{
		"inv/ours <nil>":    {"inv/ours": script + cloud, "inv/aws.yml": cloud, "inv/hosts": "[web]"},
		"inv/a.yml <nil>":   {"inv/a.yml": "plugin: " + PluginName, "inv/aws.yml": cloud},
		"inv/aws.yml <nil>": {"inv/aws.yml": cloud, "inv/other.yml": "plugin: constructed", "inv/hosts.yml": "all: {}"},
		"inv/broken <nil>":  {"inv/broken": script + "["},
		"several configs":   {"inv/a.yml": header, "inv/b.yml": header},
	} {
		files["ansible.cfg"] = "[defaults]\ninventory = inv\n"
		testenv.InTree(t, files)
		t.Setenv("ANSIBLE_CONFIG", "ansible.cfg")
		file, err := FindThroughAnsible()
		testenv.Has(t, fmt.Sprint(filepath.ToSlash(file), " ", err), want)
	}
	testenv.InTree(t, map[string]string{"ansible.cfg": "[defaults]\ninventory = none\n"})
	file, err := FindThroughAnsible()
	testenv.Equal(t, file, "")
	testenv.Equal(t, err, "<nil>")
}
