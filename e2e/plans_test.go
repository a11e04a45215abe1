//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/manual"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

// The output needs two resources, so a plan that targets one of them leaves it as it was.
const hostsOfAnOutput = `
variable "size" { default = 3 }
resource "terraform_data" "web" {
  count = var.size
  input = "127.0.NET.${count.index + 1}"
}
resource "terraform_data" "db" { input = "127.0.NET.100" }
output "NAME" {
  value = { for i, vm in concat([terraform_data.db], terraform_data.web) : "NAME-${i}" => { ansible_host = vm.output, id = vm.id } }
}
`

func changesIn(sh *testenv.Shell, line string) string {
	var report struct {
		Hosts []struct{ Name, Change string }
	}
	testenv.Check(sh.T, json.Unmarshal([]byte(sh.Run("tf-inventory diff --format json "+line)), &report))
	return fmt.Sprint(report.Hosts)
}

func TestAPreviewOfSeveralStatesWithHostsFromOutputs(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"terraform", "tofu"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			sh := newShell(t, program)
			sh.Write(".tf-inventory.yml", "plugin: tf-inventory\nsources: [a, b]\n")
			sh.Write("site.yml", "- hosts: all\n")
			for i, name := range []string{"a", "b"} {
				sh.Write(name+"/main.tf", strings.NewReplacer("NAME", name, "NET", fmt.Sprint(i)).Replace(hostsOfAnOutput))
				sh.In(name).Run(program + " apply -auto-approve")
			}
			for _, round := range []struct{ a, b, changes, drained string }{
				{"-replace=terraform_data.web[0]", "-replace=terraform_data.db", "[{a-1 replaced} {b-0 replaced}]", "a-1\nb-0\n"},
				{"-replace=terraform_data.web[1] -target=terraform_data.web[1]", "", "[{a-2 replaced}]", "a-2\n"},
				{"-var size=2", "-var size=4", "[{a-3 removed} {b-4 added}]", "a-3\n"},
				{"-var size=1 -target=terraform_data.web", "-var size=4", "[{a-2 removed}]", "a-2\n"},
			} {
				for name, options := range map[string]string{"a": round.a, "b": round.b} {
					sh.In(name).Run("set -f; " + program + " plan -out plan " + options + " && " + program + " show -json plan >../" + name + ".json")
				}
				sh.Run("cat a.json b.json >both.json && tf-inventory --out before.json")
				testenv.Equal(t, changesIn(sh, "both.json"), round.changes)
				testenv.Equal(t, sh.Run("tf-inventory run --dry-run site.yml --removed-by a.json --removed-by b.json"), round.drained)
				sh.Run("tf-inventory check --plan a.json --plan b.json")
				for _, name := range []string{"a", "b"} {
					sh.In(name).Run(program + " apply plan")
				}
				sh.Run("tf-inventory run --dry-run site.yml --since a.json --since b.json")
				if size, _, isTargeted := strings.Cut(round.a, " -target"); isTargeted { // the outputs follow with the next apply
					sh.In("a").Run(program + " apply -auto-approve -refresh-only " + strings.TrimPrefix(size, "-replace=terraform_data.web[1]"))
				}
				testenv.Equal(t, changesIn(sh, "before.json"), round.changes)
			}
		})
	}
}

func TestTheRecipeForReplacingMachinesOneAtATime(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "run.md"))
	testenv.Check(t, err)
	sh := newShell(t, "terraform", "ansible-playbook")
	for _, block := range manual.Blocks(string(page)) {
		if strings.Contains(block.Text, "for index in") {
			sh.Write("recipe.sh", strings.ReplaceAll(block.Text, "aws_instance", "terraform_data"))
		}
	}
	sh.Write("main.tf", strings.NewReplacer("NAME", "a", "NET", "0").Replace(hostsOfAnOutput))
	sh.Write(".tf-inventory.yml", "plugin: tf-inventory\nvars: {ansible_connection: local}\n")
	for _, play := range []string{"site", "drain"} {
		sh.Write(play+".yml", "- {hosts: all, gather_facts: false, tasks: [raw: 'echo "+play+" {{ inventory_hostname }} >>"+sh.Path("log")+"']}")
	}
	sh.Run("terraform apply -auto-approve && tf-inventory run --save last.json site.yml && rm log && sh recipe.sh")
	testenv.Equal(t, sh.Read("log"), "drain a-1\nsite a-1\ndrain a-2\nsite a-2\ndrain a-3\nsite a-3\n")
}
