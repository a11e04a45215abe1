//go:build linux

package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

// machines is a stack whose machines are all one sshd, at the addresses of 127.0.0.0/8.
const machines = `variable "nodes" { type = map(object({ address = string, image = string })) }
resource "terraform_data" "node" {
  for_each         = var.nodes
  input            = { name = each.key, address = each.value.address }
  triggers_replace = each.value.image
}
output "greeting" { value = "hello" }
`

func TestAPipeline(t *testing.T) {
	t.Parallel()
	for name, prefix := range ansibles {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sh := newSSHShell(t, prefix+"ansible-playbook", "terraform").With("ANSIBLE_PYTHON_INTERPRETER=auto_silent", "ANSIBLE_PIPELINING=1")
			sh.Run("tf-inventory install-plugin")
			servers := map[string]*sshd{}
			for _, host := range []string{"gate", "lb", "web-1", "web-2", "web-3"} {
				servers[host] = newSSHD(sh, host).start()
				sh.Write("inventory/host_vars/"+host+".yml", connectionVars(servers[host]))
			}
			nodes := func(dir string, images map[string]string) {
				text := "nodes = {\n"
				for host, image := range images {
					text += fmt.Sprintf("%q = { address = \"127.0.0.1\", image = %q }\n", host, image)
				}
				sh.Write(dir+"/main.tf", machines)
				sh.Write(dir+"/terraform.tfvars", text+"}\n")
			}
			nodes("net", map[string]string{"gate": "1", "lb": "1"})
			nodes("app", map[string]string{"web-1": "1", "web-2": "1"})
			sh.Write("net/main.tf", strings.Replace(machines, "greeting", "other", 1))
			sh.Run("terraform -chdir=net apply -auto-approve && terraform -chdir=app apply -auto-approve")
			sh.Write("ansible.cfg", "[defaults]\ninventory = inventory/tf-inventory\n")
			sh.Write("inventory/tf-inventory", `#!/usr/bin/env tf-inventory
plugin: tf-inventory
sources: [../net, ../app]
resource_types: {terraform_data: {name: input.name, private_ip: input.address}}
bastion: gate
members: {web: ["web-*"], balancers: [lb]}
`)
			sh.Write("drain.yml", `- hosts: web
  gather_facts: false
  tasks:
    - raw: echo drained {{ inventory_hostname }} of {{ tf_changes.removed | join(',') }} >>{{ playbook_dir }}/log
`)
			sh.Write("site.yml", `- hosts: localhost
  gather_facts: false
  tasks:
    - shell: echo {{ lookup('tf_inventory.core.value', 'output.greeting') }} {{ hostvars['lb'].inventory_dir | basename }} >>{{ playbook_dir }}/log
- hosts: web
  gather_subset: ["!all", "!min", platform]
  tasks:
    - raw: test ! -e {{ lookup('env', 'HOME') }}/broken && echo configured {{ inventory_hostname }} >>{{ playbook_dir }}/log
- hosts: balancers
  gather_facts: false
  tasks:
    - raw: echo balancing {{ groups.web | map('extract', hostvars, ['ansible_facts', 'system']) | select('defined') | join(',') }} >>{{ playbook_dir }}/log
`)
			logged := func(code int, line, want string, texts ...string) {
				t.Helper()
				sh.Write("log", "")
				sh.Expect(code, line, texts...)
				testenv.Equal(t, strings.TrimSpace(sh.Run("sort log")), want)
			}
			logged(0, configure, "balancing Linux,Linux\nconfigured web-1\nconfigured web-2\nhello inventory", "first run")

			nodes("app", map[string]string{"web-1": "1", "web-3": "1"})
			sh.Run("terraform -chdir=app plan -out tfplan && terraform -chdir=app show -json tfplan >plan.json")
			sh.Expect(2, "tf-inventory check --plan plan.json site.yml", "host_vars/web-2.yml: unused-vars-file").Lacks(t, "play-without-hosts")
			logged(1, "tf-inventory run --since plan.json site.yml", "", "has not been applied")
			logged(0, "tf-inventory run --removed-by plan.json drain.yml", "drained web-2 of web-2", "removed: web-2")
			sh.Run("terraform -chdir=app apply tfplan && touch ~/broken")
			logged(1, "tf-inventory run --removed-by plan.json drain.yml", "", "out of date")

			servers["web-3"].stop()
			logged(4, configure+" --timeout 2s", "balancing Linux\nhello inventory", "web-3 was not ready within 2s")
			servers["web-3"].start()
			logged(2, configure, "balancing Linux,Linux\nhello inventory", "reads web-3, which failed: lb")
			sh.Run("rm ~/broken")
			logged(0, configure, "balancing Linux,Linux\nconfigured web-3\nhello inventory", "added: web-3", "not finished in an earlier run: lb")
			logged(0, configure, "", "nothing to do")
			testenv.Equal(t, sh.Run("ls $TMPDIR"), "")
		})
	}
}

func TestRunPassesSignalsOn(t *testing.T) {
	t.Parallel()
	sh := newShell(t, "ansible-playbook")
	writeState(sh, ec2("a", "i-1", "127.0.0.1", ""))
	sh.Write("site.yml", "- hosts: a\n  gather_facts: false\n  tasks:\n    - raw: touch started && sleep 5\n")
	wait, _ := start(sh, "tf-inventory run --var ansible_connection=local --save last.json site.yml & echo $! >pid; wait $!; echo $? >code")
	testenv.Eventually(t, "the play", func() bool { return sh.Try("test -e started").Code == 0 })
	sh.Run("kill -TERM $(cat pid)")
	testenv.Check(t, wait())
	testenv.Equal(t, sh.Run("cat code; ls last.json $TMPDIR/* 2>/dev/null; true"), "143\n")
}

func TestRunUnderNohupOutlivesAHangUp(t *testing.T) {
	t.Parallel()
	sh := newShell(t, "ansible-playbook")
	writeState(sh, ec2("a", "i-1", "127.0.0.1", ""))
	sh.Write("site.yml", "- hosts: a\n  gather_facts: false\n  tasks:\n    - raw: touch started && sleep 2\n")
	wait, _ := start(sh, "nohup tf-inventory run --var ansible_connection=local --save last.json site.yml & echo $! >pid; wait $!; echo $? >code")
	testenv.Eventually(t, "the play", func() bool { return sh.Try("test -e started").Code == 0 })
	sh.Run("kill -HUP $(cat pid)")
	testenv.Check(t, wait())
	testenv.Equal(t, sh.Run("cat code; ls last.json"), "0\nlast.json\n")
}

// A block is one machine in a Terraform config.
type block struct {
	host, address string
	image         int
}

// change alters the blocks at random, and returns the blocks that only one apply needs.
func change(random *rand.Rand, blocks map[string]block, round int) (once string) {
	for _, name := range slices.Sorted(maps.Keys(blocks)) {
		b := blocks[name]
		switch random.IntN(9) {
		case 0:
			delete(blocks, name)
		case 1:
			b.image++
			blocks[name] = b
		case 2:
			b.address += "1"
			blocks[name] = b
		case 3:
			delete(blocks, name)
			blocks[name+"m"] = b
			once += fmt.Sprintf("moved {\nfrom = terraform_data.%s\nto = terraform_data.%[1]sm\n}\n", name)
		case 4:
			delete(blocks, name)
			once += fmt.Sprintf("removed {\nfrom = terraform_data.%s\nlifecycle { destroy = false }\n}\n", name)
		case 5:
			b.host += "x"
			blocks[name] = b
		}
	}
	for i := range 3 {
		name := fmt.Sprintf("r%d_%d", round, i)
		blocks[name] = block{host: fmt.Sprintf("h%d-%d", round, i), address: fmt.Sprintf("%s.a", name)}
		if random.IntN(3) == 0 {
			once += fmt.Sprintf("import {\nto = terraform_data.%s\nid = %[1]q\n}\n", name)
		}
	}
	return once
}

func TestAPreviewNamesWhatTheApplyDoes(t *testing.T) {
	t.Parallel()
	for seed, program := range []string{"terraform", "tofu"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			sh := newShell(t, program)
			writeState(sh.In("other"), ec2("other", "i-1", "127.0.0.1", ""))
			sh.Write(".tf-inventory.yml", "plugin: tf-inventory\nsources: [., other]\nresource_types: {terraform_data: {name: input.host, dns: input.address}}\n")
			changes := func(line string) string { return changesIn(sh, line) }
			random := rand.New(rand.NewPCG(uint64(seed), 8))
			blocks := map[string]block{}
			for round := range 8 {
				text := `resource "terraform_data" "kept" { input = { host = "kept", address = "kept.a" } }` + "\n" + change(random, blocks, round)
				for name, b := range blocks {
					text += fmt.Sprintf("resource \"terraform_data\" %q {\ninput = { host = %q, address = %q }\ntriggers_replace = %d\n}\n", name, b.host, b.address, b.image)
				}
				sh.Write("main.tf", text)
				sh.Run(program + " plan -out plan && " + program + " show -json plan >plan.json")
				if round == 0 {
					sh.Run(program + " apply plan")
					continue
				}
				preview := changes("plan.json")
				sh.Run("tf-inventory --out before.json && cp terraform.tfstate older && " + program + " apply plan")
				testenv.Equal(t, preview, changes("before.json"))
				testenv.Equal(t, changes("older"), preview)
				sh.Write("site.yml", "- hosts: all\n")
				const selected = "tf-inventory run --dry-run site.yml --since "
				testenv.Equal(t, sh.Run(selected+"plan.json"), sh.Run(selected+"before.json"))
			}
		})
	}
}
