package workdir

import (
	"fmt"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

func block(text string) string { return "terraform {\n" + text + "\n}\n" }

func TestTheFilesAgainstTheRecord(t *testing.T) {
	for files, want := range map[string]string{
		block(`backend "http" { address = "staging" }`): "[] <nil>",
		block(`backend "http" {}`):                      "[] <nil>",
		block(`backend "http" { address = "prod" }`):    "[address] <nil>",
		block(`backend "s3" {}`):                        "its files now name s3",
		block(`backend "local" {}`):                     "its files now name local",
		"":                                              "its files now name none",
	} {
		testenv.InTree(t, map[string]string{"main.tf": files, ".terraform/terraform.tfstate": `{"backend": {"type": "http", "config": {"address": "staging"}}}`})
		d, err := Read(".")
		testenv.Check(t, err)
		testenv.Has(t, fmt.Sprint(d.Edited, " ", d.Outdated), want)
	}
}

func TestEveryDynamicArgumentMustBeGiven(t *testing.T) {
	testenv.InTree(t, map[string]string{"main.tf": block("backend \"x\" {\n a = var.a\n z = var.z\n inner {\n b = var.b\n}\n}")})
	d, err := Read(".")
	testenv.Check(t, err)
	testenv.Equal(t, d.Missing(backend.Args{Values: map[string]any{"z": "given"}}), "[a inner.b]")
	testenv.Equal(t, d.Missing(backend.Args{Values: map[string]any{"a": 1, "z": 1, "inner": map[string]any{"b": 1}}}), "[]")
}

func TestKindOf(t *testing.T) {
	testenv.InTree(t, map[string]string{
		"terragrunt.hcl": "remote_state {}", "unit/terragrunt.hcl": `include "root" {}`, "json/terragrunt.hcl.json": `{"terraform": {"source": "x"}}`,
		"module/main.tf": "", "empty/main.tf": block(`backend "s3" {}`), "root/main.tf": block(`backend "s3" { key = "k" }`), "local/terraform.tfstate": "",
	})
	for dir, want := range map[string]Kind{".": Other, "unit": Unit, "json": Unit, "module": Module, "empty": Unconfigured, "root": Root, "local": Root} {
		if got := KindOf(dir); got != want {
			t.Errorf("%s is of kind %d", dir, got)
		}
	}
}
