//go:build linux

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func readYAML(t *testing.T, name string, into any) {
	text, err := os.ReadFile(filepath.Join(testenv.Root(), name))
	testenv.Check(t, err)
	testenv.Check(t, yaml.Unmarshal(text, into))
}

// The variables are those that GitHub's runner sets for a composite action.
func TestTheActionPutsTheBinaryOnPath(t *testing.T) {
	t.Parallel()
	var action struct {
		Runs struct{ Steps []struct{ Run string } }
	}
	readYAML(t, "action.yml", &action)
	sh := testenv.NewShell(t, "go").With(goEnvironment(t)...)
	sh = sh.With("GITHUB_ACTION_PATH="+testenv.Root(), "RUNNER_TEMP="+sh.Path("runner temp"), "GITHUB_PATH="+sh.Path("path"), "VERSION=v1.2.3")
	for _, step := range action.Runs.Steps {
		sh.Run("bash --noprofile --norc -eo pipefail " + sh.Write("step.sh", step.Run))
	}
	sh.Expect(0, `PATH="$(cat path)" tf-inventory --version`, "v1.2.3")
}

func TestTheHookChecksEachChangedConfig(t *testing.T) {
	t.Parallel()
	var hooks []struct{ Entry, Files string }
	readYAML(t, ".pre-commit-hooks.yaml", &hooks)
	sh := newShell(t)
	commit := func(changed ...string) (command string) {
		command = hooks[0].Entry
		for _, name := range changed {
			if regexp.MustCompile(hooks[0].Files).MatchString(name) {
				command += " " + name
			}
		}
		return command
	}
	sh.Write("tf-inventory", "#!/usr/bin/env tf-inventory\nplugin: tf-inventory\nsources: [not-applied-yet]\n")
	sh.Write("prod/tf-inventory.yml", "plugin: tf_inventory.core.state\naddresses: private\n")
	sh.Write("dev/.tf-inventory.yml", "plugin: tf-inventory\nfilter: a ==\n")
	sh.Write("site.yml", "[]")
	sh.Expect(0, commit("site.yml", "tf-inventory"))
	sh.Expect(1, commit("dev/.tf-inventory.yml", "prod/tf-inventory.yml", "tf-inventory"), "dev/.tf-inventory.yml:2", "did you mean address?")
	sh.Expect(1, commit("tf-inventory", "prod/tf-inventory.yml"), "did you mean address?")
}

func TestPublish(t *testing.T) {
	t.Parallel()
	sh := testenv.NewShell(t)
	sh.Write(filepath.Join(sh.Bin, "gh"), "#!/bin/sh\necho \"gh $*\"\ncat\n")
	sh.Write("CHANGELOG.md", "# Changelog\n\n## 1.2.30\nlater\n## 1.2.3\n### Added\nours\n## 1.2.2\nearlier\n")
	sh.Write("dist/tf-inventory_1.2.3_amd64.deb", "package")
	sh.Write("dist/metadata.json", "{}")
	sh.Run("cd dist && sha256sum *.deb >checksums.txt")
	publish := filepath.Join(testenv.Root(), "scripts", "publish")

	testenv.Equal(t, strings.TrimSpace(sh.Run(publish+" v1.2.3")),
		"gh release create v1.2.3 --verify-tag --title v1.2.3 --notes-file - tf-inventory_1.2.3_amd64.deb checksums.txt\n### Added\nours")
	sh.Expect(1, publish+" v1.2.4", "no section for 1.2.4").Lacks(t, "gh release")
	sh.Expect(1, publish+" v1.2.2", "not built from v1.2.2").Lacks(t, "gh release")
	sh.Write("dist/tf-inventory_1.2.3_amd64.deb", "changed")
	sh.Expect(1, publish+" v1.2.3", "FAILED").Lacks(t, "gh release")
}
