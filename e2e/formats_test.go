//go:build linux

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	tfinventory "github.com/tf-inventory/tf-inventory"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func awkwardState(text string) string {
	machine := ec2("web-1", "i-1", "192.0.2.1", "10.0.0.1")
	machine.Attributes["tags"] = fleet.Object{"Name": "web-1", "Note": "a \"b\" 'c' #d\n[all:vars]\nx=1 \x1b[31m\u2028\\", "Port": "22", "Text": text}
	f := fleet.Of(machine)
	f.Outputs = map[string]fleet.Output{
		"order": {Value: []any{fleet.Object{"name": "z", "ansible_host": "::1"}, fleet.Object{"ansible_host": "2001:db8::2"}}},
		"inventory": {Value: fleet.Object{
			"parent": fleet.Object{"children": fleet.Object{"empty": nil, "kids": fleet.Object{"hosts": fleet.Object{"no": nil}}}, "vars": fleet.Object{"mode": "0644", "list": []any{1, "a b"}}},
			"all": fleet.Object{"vars": fleet.Object{"answer": "yes", "real": true, "quoted": "it's"}, "hosts": fleet.Object{"lone": fleet.Object{
				"date": "2024-01-02", "time": "12:30", "number": 22, "float": 1.5, "huge": 1e30, "blank": "", "null_text": "null", "truth": "True",
				"nested": fleet.Object{"on": []any{nil, false, fleet.Object{}}, "1": "~", "é": "1e3"},
			}}},
		}},
	}
	return string(f.Bytes(fleet.V4))
}

func TestFormatsReadBack(t *testing.T) {
	t.Parallel()
	for name, prefix := range ansibles {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sh := newShell(t, prefix+"ansible-inventory", prefix+"ansible", "ssh").With("ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED=true")
			sh.Write("tf-inventory", "#!/usr/bin/env tf-inventory\nplugin: tf-inventory\nvars: {ansible_user: ops, sum: '{{ 1 + 1 }}'}")
			same := func(file, format string) {
				t.Helper()
				sh.Run(fmt.Sprintf("tf-inventory --format %s --out %s", format, file))
				if diff := cmp.Diff(resolve(t, sh.Run("ansible-inventory --list -i tf-inventory")), resolve(t, sh.Run("ansible-inventory --list -i "+file))); diff != "" {
					t.Errorf("%s differs from the JSON:\n%s", format, diff)
				}
				sh.Expect(0, "ansible --list-hosts order -i "+file, "z\n    2001:db8::2")
			}
			sh.Write("terraform.tfstate", awkwardState("plain"))
			same("hosts.ini", "ini")
			if diff := cmp.Diff(sh.Run("ansible-inventory -i tf-inventory --graph"), sh.Run("tf-inventory --graph")); diff != "" {
				t.Errorf("the graph differs from Ansible's:\n%s", diff)
			}
			sh.Expect(0, "tf-inventory --format ssh-config --out config && ssh -F config -G web-1", "hostname 192.0.2.1\n", "user ops\n")

			sh.Write("terraform.tfstate", awkwardState("{{ 6*7 }}"))
			same("hosts.yml", "yaml")
			sh.Expect(0, "ansible -i hosts.yml web-1 -m debug -a 'msg={{tf.tags.Text}}/{{sum}}'", "{{ 6*7 }}/2")
			sh.Expect(1, "tf-inventory --format ini", "cannot represent the variable tf of web-1")
			sh.Expect(0, "ansible-inventory -i tf-inventory --list | tf-inventory diff --exit-code - .", "No differences")
		})
	}
}

func TestCompletion(t *testing.T) {
	t.Parallel()
	for shell, line := range map[string]string{
		"bash": `source <(tf-inventory completion bash); COMP_WORDS=(tf-inventory diff --format ""); COMP_CWORD=3; _tf_inventory; echo "${COMPREPLY[@]}"`,
		"zsh":  `compdef() { :; }; _describe() { echo "${completions[@]}"; }; source <(tf-inventory completion zsh); words=(tf-inventory diff --format ""); CURRENT=4; _tf-inventory`,
		"fish": `tf-inventory completion fish | source; complete -C "tf-inventory diff --format "`,
	} {
		t.Run(shell, func(t *testing.T) {
			sh := newShell(t, shell)
			sh.Expect(0, shell+" "+sh.Write("script", line), "limit", "json").Lacks(t, "mermaid")
		})
	}
}

func TestDiffOfARealPlan(t *testing.T) {
	t.Parallel()
	sh := newShell(t, "terraform")
	sh.Copy("examples/main.tf", "main.tf")
	sh.Copy("examples/outputs.tf", "outputs.tf")
	sh.Write(".tf-inventory.yml", "plugin: tf-inventory\nresource_types: {terraform_data: {name: input.label, ip: output.host}}")
	const preview = "terraform plan -out=plan >/dev/null && terraform show -json plan | tf-inventory diff --exit-code -"
	sh.Write("terraform.tfvars", `nodes = {a = {label = "keep", host = "127.0.0.1"}, b = {label = "old", host = "127.0.0.2"}}`)
	sh.Expect(2, preview, "+ keep: added, at (known after apply)", "2 added")
	sh.Run("terraform apply plan")
	expectHosts(sh, "tf-inventory", "keep old")
	sh.Expect(0, preview, "No differences")
	sh.Write("terraform.tfvars", `nodes = {a = {label = "keep", host = "127.0.0.9"}, c = {label = "new", host = "127.0.0.3"}}`)
	sh.Expect(2, preview, `ansible_host: "127.0.0.1" -> "(known after apply)"`, "- old: removed", "+ new: added")
	expectHosts(sh, "terraform show -json plan | tf-inventory -", "keep old")
}

// A plan's prior state holds the new outputs already.
func TestPlanOfHostsFromOutputs(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"terraform", "tofu"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			sh := newShell(t, program)
			const config = `output "nodes" { value = { %s = { ansible_host = "127.0.0.1" } } }`
			sh.Write("main.tf", fmt.Sprintf(config, "old"))
			sh.Run(program + " apply -auto-approve")
			sh.Write("main.tf", fmt.Sprintf(config, "new"))
			sh.Run(program + " plan -out=plan && " + program + " show -json plan >plan.json")
			expectHosts(sh, "tf-inventory plan.json", "old")
			sh.Expect(2, "tf-inventory diff --exit-code 'plan*.json'", "new").Lacks(t, "No differences")
		})
	}
}

func TestLimitNamesJustItsHosts(t *testing.T) {
	t.Parallel()
	for name, prefix := range ansibles {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sh := newShell(t, prefix+"ansible")
			sh.Write("before.yml", "all: {hosts: {web: , db: }}")
			sh.Write("after.yml", `all: {hosts: {web: , db: , "web:db": }}`)
			sh.Expect(0, `ansible -i after.yml all --list-hosts --limit "$(tf-inventory diff --format limit before.yml after.yml)"`, "hosts (1):\n    web:db")
		})
	}
}

func TestTheAPIGivesTheCommandsBytes(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.Copy("examples/kubespray", ".")
	path := sh.Path("inventory/cluster/tf-inventory")
	config, err := tfinventory.LoadConfig(path)
	testenv.Check(t, err)
	result, err := config.Build(t.Context())
	testenv.Check(t, err)
	var written strings.Builder
	testenv.Check(t, result.Inventory.WriteJSON(&written))
	testenv.Equal(t, written.String(), sh.Run("tf-inventory "+path+" --list"))
}
