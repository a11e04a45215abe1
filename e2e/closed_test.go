//go:build linux

package e2e

import (
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestAnErrorStopsAnsible(t *testing.T) {
	t.Parallel()
	for name, prefix := range ansibles {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sh := newPluginShell(t, prefix+"ansible-playbook", prefix+"ansible-inventory")
			sh.Write("main.tf", "")
			sh.Write("site.yml", "- {hosts: localhost, gather_facts: false, tasks: [debug: {msg: PLAYED}]}")
			sh.Write("inventory/tf-inventory", "#!/usr/bin/env tf-inventory\nplugin: tf-inventory\nsources: ..\n")
			sh.Write("plugin.yml", "plugin: tf_inventory.core.state\n")
			for _, line := range []string{
				"ansible-playbook -i inventory/tf-inventory site.yml",
				"ansible-playbook -i inventory site.yml",
				"ansible-playbook -i plugin.yml site.yml",
				"ansible-inventory -i " + binary + " --list",
			} {
				r := sh.Expect(1, line, "tf-inventory:")
				r.Lacks(t, "PLAYED", "WARNING", "Traceback")
				testenv.Has(t, strings.Join(strings.Fields(r.Stderr), " "), "there is no state hint: run terraform apply")
			}
			sh.With("TF_INVENTORY_ALLOW_EMPTY=true").Expect(0, "ansible-playbook -i inventory -i plugin.yml site.yml", "PLAYED")

			// Any other caller gets the exit code, also below Ansible.
			testenv.Equal(t, sh.Expect(1, binary+" --list").Stdout, "")
			sh.Write("pipe.yml", `- {hosts: localhost, gather_facts: false, tasks: [debug: {msg: "{{ lookup('pipe', 'exec `+binary+` --list') }}"}]}`)
			sh.Expect(2, "ansible-playbook -i localhost, pipe.yml", "returned 1").Lacks(t, "tf_inventory_failed")
		})
	}
}

func TestAFailedApplyIsRefusedUntilItSucceeds(t *testing.T) {
	t.Parallel()
	sh := newShell(t, "terraform")
	sh.Write("main.tf", `
variable "network" {}
variable "fail" { default = false }
resource "terraform_data" "vm" {
  count            = 2
  input            = "127.0.${var.network}.${count.index + 1}"
  triggers_replace = var.network
  provisioner "local-exec" { command = var.fail && count.index == 1 ? "false" : "true" }
}
output "web" { value = { for i, vm in terraform_data.vm : "web-${i}" => { ansible_host = vm.output } } }`)
	sh.Run("terraform init && terraform apply -auto-approve -var network=1")
	sh.Expect(1, "terraform apply -auto-approve -var network=2 -var fail=true")
	sh.Expect(1, "tf-inventory", "terraform_data.vm[1] is tainted")
	sh.Expect(1, "terraform show -json | tf-inventory -", "is tainted")
	sh.Run("terraform apply -auto-approve -var network=2")
	sh.Expect(0, "tf-inventory --format hosts", "127.0.2.2")
}

func TestOnlyTheCLICanTellAnEditFromAnOverride(t *testing.T) {
	t.Parallel()
	const output = "\noutput \"web\" { value = \"127.0.0.1\" }\n"
	sh := newShell(t, "tofu")
	sh.Write("main.tf", "terraform {\n backend \"local\" { path = \"a.tfstate\" }\n}"+output)
	sh.Run("tofu init -backend-config=path=b.tfstate && tofu apply -auto-approve")
	sh = sh.With("TF_INVENTORY_BINARY=tofu")
	expectHosts(sh, "tf-inventory", "web")
	sh.Run("sed -i s/a.tfstate/c.tfstate/ main.tf")
	sh.Expect(1, "tf-inventory", "differs in path")

	sh.Write("main.tf", "variable \"env\" {}\nterraform {\n backend \"local\" { path = \"${var.env}.tfstate\" }\n}"+output)
	sh.With("TF_VAR_env=b").Run("tofu init -reconfigure")
	expectHosts(sh.With("TF_VAR_env=b"), "tf-inventory", "web")
	sh.With("TF_VAR_env=prod").Expect(1, "tf-inventory", "differs in path")
}
