//go:build linux

package e2e

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// Each secret is a sensitive variable, which reaches the inventory only as a copy that Terraform does not mark.
const secretConfig = `
variable "secret" { sensitive = true }
variable "note" {}

resource "terraform_data" "licence" { input = var.secret }
resource "terraform_data" "vm" {
  input = { name = "vm", ip = "127.0.0.2", tags = { Copy = terraform_data.licence.output, Note = var.note } }
}
output "named" {
  value     = "named-${md5(var.secret)}-MARKER"
  sensitive = true
}
output "open" { value = { lic = terraform_data.licence.output } }
output "web" { value = { ansible_host = "127.0.0.1", lic = terraform_data.licence.output, options = ["--join", "a ${terraform_data.licence.output}"] } }
`

func TestNoPairOfInputsShowsASecret(t *testing.T) {
	t.Parallel()
	sh := newShell(t, "terraform", "ansible-playbook", "ansible-inventory")
	random := rand.New(rand.NewPCG(4, 7))
	secrets := []string{fmt.Sprintf("MARKER%x", random.Uint64()), fmt.Sprintf("%x/MARKER", random.Uint64())}
	sh.Write("main.tf", secretConfig)
	sh.Write("site.yml", "- {hosts: all, gather_facts: false, tasks: [assert: {that: named | length > 0, quiet: true}]}")
	sh.Write(".tf-inventory.yml", "plugin: tf-inventory\noutput_vars: all\nstate_vars: {named: output.named}\nkeyed_groups: [{key: tf.tags, prefix: t}]\nstrict: false\n"+
		"resource_types: {terraform_data: {name: input.name, private_ip: input.ip, tags: input.tags}}\nfilter: \"tf.address | default('') != 'terraform_data.licence'\"\n")
	inputs := []string{"@"}
	for i, secret := range secrets {
		vars := " -var note=open -var secret=" + secret
		sh.Run("terraform apply -auto-approve" + vars)
		for _, step := range []string{
			"cp terraform.tfstate N.tfstate", "terraform show -json >N.show", "tf-inventory --out N.list", "tf-inventory --format ini >N.ini",
			"tf-inventory --format yaml >N.yml", "ansible-inventory -i " + binary + " --list >N.ansible", "tf-inventory run site.yml --save N.record",
		} {
			step = strings.Replace(step, "N.", fmt.Sprint(i, "."), 1)
			sh.Run(step)
			inputs = append(inputs, step[strings.LastIndexAny(step, " >")+1:])
		}
		for _, file := range []string{".list", ".record"} {
			text := sh.Read(fmt.Sprint(i, file))
			if strings.Contains(text, secret) || !strings.Contains(text, "MARKER") { // only what the config names
				t.Errorf("%d%s is\n%s", i, file, text)
			}
		}
	}
	sh.Write("old.ini", "web ansible_host=127.0.0.1 lic="+secrets[1]+"\n[vms]\nvm\n[vms:vars]\noptions=x"+secrets[1]+"\n")
	sh.Run("terraform plan -out plan -var note=open -var secret=" + secrets[0] + " && terraform show -json plan >plan.json")
	inputs = append(inputs, "old.ini", "plan.json")

	var all strings.Builder
	for _, older := range inputs {
		fmt.Fprintf(&all, "tf-inventory diff %s\n", older)
		for i, newer := range inputs {
			fmt.Fprintf(&all, "tf-inventory diff --format %s %s %s\n", []string{"text", "json", "markdown"}[i%3], older, newer)
		}
	}
	sh.Write("pairs.sh", all.String())
	sh.Expect(0, "sh -e pairs.sh", `named: "(secret)" -> "(secret)"`).Lacks(t, "MARKER")

	// With nothing but the two files.
	sh.In("../elsewhere").Expect(0, "tf-inventory diff "+sh.Path("0.list")+" "+sh.Path("1.record"), "(secret)").Lacks(t, "MARKER")

	sh.Run("terraform apply -auto-approve -var note=MRK -var secret=" + secrets[1])
	sh.Write("main.tf", strings.Replace(secretConfig, "var.note", "sensitive(var.note)", 1))
	sh.Run("terraform plan -out plan -var note=other -var secret=" + secrets[1] + " && terraform show -json plan >plan.json")
	sh.Expect(0, "tf-inventory diff plan.json", "tf.tags.Note", "left: (secret)").Lacks(t, "MRK", "mrk", "other")
}
