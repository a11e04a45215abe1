//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func newPluginShell(t *testing.T, tools ...string) *testenv.Shell {
	sh := newShell(t, tools...).With("ANSIBLE_PYTHON_INTERPRETER=auto_silent")
	sh.Run("tf-inventory install-plugin")
	return sh
}

// showAll prints every host's variables as a play sees them, and every group in its order.
const showAll = `- hosts: localhost
  gather_facts: false
  tasks:
    - ansible.builtin.copy: {dest: "{{ playbook_dir }}/seen.json", content: "{{ {'groups': groups, 'hosts': hostvars} | to_json }}"}
`

func seenThrough(sh *testenv.Shell, inventory string) map[string]map[string]any {
	sh.Write("show.yml", showAll)
	sh.Run("ansible-playbook -i " + inventory + " show.yml")
	var seen map[string]map[string]any
	decoder := json.NewDecoder(strings.NewReader(sh.Read("seen.json")))
	decoder.UseNumber()
	testenv.Check(sh.T, decoder.Decode(&seen))
	for _, vars := range seen["hosts"] {
		for _, name := range []string{"inventory_file", "ansible_inventory_sources", "omit"} {
			delete(vars.(map[string]any), name)
		}
	}
	return seen
}

func TestPluginAndScriptAgree(t *testing.T) {
	t.Parallel()
	states, _ := filepath.Glob(filepath.Join(testenv.Root(), "testdata", "tfstate", "*"))
	for name, prefix := range ansibles {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sh := newPluginShell(t, prefix+"ansible-playbook", "terraform")
			sh.Copy("examples", ".")
			sh.Run("for dir in . environments/envs/*/*; do terraform -chdir=$dir init && terraform -chdir=$dir apply -auto-approve || exit; done")
			configs := map[string]string{"tf-inventory": "plugin: tf-inventory\n"}
			for _, example := range []string{"kubespray/inventory/cluster/tf-inventory", "sakura/tf-inventory", "environments/tf-inventory"} {
				configs[example] = sh.Read(example)
			}
			for _, state := range states {
				configs["of-"+filepath.Base(state)] = fmt.Sprintf("plugin: tf-inventory\nsources: [%q]\nattributes: all\noutput_vars: all\n"+
					"vars: {twice: '{{ inventory_hostname * 2 }}', half: 0.5}\nchildren: {top: [web, db]}\n", state)
			}
			for path, text := range configs {
				sh.Write(path, "#!/usr/bin/env tf-inventory\n"+text)
				sh.Write(path+".yml", text)
				sh.Run("chmod -x " + path + ".yml")
				script := seenThrough(sh, path)
				if diff := cmp.Diff(script, seenThrough(sh, path+".yml")); diff != "" || len(script["hosts"]) == 0 {
					t.Errorf("%s, - script, + plugin:\n%s", path, diff)
				}
			}
		})
	}
}

func TestPlugin(t *testing.T) {
	t.Parallel()
	texts := []string{"{{ 6*7 }}", "{% if 1 %}x{% endif %}", "a{# b #}", "#jinja2:variable_start_string:'[[',variable_end_string:']]'\n[[ 6*7 ]]", "[1, 2]"}
	hostile, _ := json.Marshal(map[string]any{"list": texts, "number": 7})
	state := fmt.Sprintf(`{"version": 4, "outputs": {"data": {"value": %[1]s}, "password": {"value": "{{ 7*8 }}", "sensitive": true},
		"nodes": {"value": {"one": {"ansible_host": "127.0.0.1", "ansible_connection": "local", "data": %[1]s}}}}, "resources": []}`, hostile)
	for name, prefix := range ansibles {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sh := newPluginShell(t, prefix+"ansible-playbook", prefix+"ansible-doc").With("ANSIBLE_INVENTORY_ENABLED=auto")
			sh.Write("terraform.tfstate", state)
			sh.Write("site.yml", `- hosts: one
  gather_facts: false
  vars:
    looked_up: "{{ lookup('tf_inventory.core.value', 'output.data') }}"
    password: "{{ lookup('tf_inventory.core.value', 'output.password', config='inventory.yml') }}"
  tasks:
    - ansible.builtin.copy: {dest: "{{ playbook_dir }}/seen.json", content: "{{ [data, through, looked_up, password, sum | int] | to_json }}"}
`)
			sh.Expect(0, "tf-inventory init --config inventory.yml", "Next: ansible-playbook -i inventory.yml site.yml")
			sh.Run(`echo 'vars: {sum: "{{ 1 + 2 }}", through: "{{ data }}"}' >>inventory.yml; echo 'cache: true' >>inventory.yml`)
			const play = "ansible-playbook -i inventory.yml site.yml"
			sh.Expect(0, play).Lacks(t, "WARNING", "ERROR")
			var seen any
			testenv.Check(t, json.Unmarshal([]byte(sh.Read("seen.json")), &seen))
			got, _ := json.Marshal(seen)
			testenv.Equal(t, string(got), fmt.Sprintf(`[%[1]s,%[1]s,%[1]s,"{{ 7*8 }}",3]`, hostile))

			sh.Run("echo 'members: {g: [nothing]}' >>inventory.yml")
			sh.Expect(0, play, "[WARNING]: tf-inventory: ").Lacks(t, "ERROR")
			sh.Run("cp inventory.yml second.yml")
			sh.Expect(2, play+" -i second.yml", "config=FILE")
			sh.Expect(0, "ansible-doc -t inventory tf_inventory.core.state && ansible-doc -t lookup tf_inventory.core.value", "no cache", "output.db_password")

			sh.Write("terraform.tfstate", `{"version": 4, "resources": [`)
			fails := func(text string) {
				t.Helper()
				if r := sh.Try(play); r.Code == 0 || !strings.Contains(strings.Join(strings.Fields(r.Stderr), " "), text) {
					t.Errorf("want a failure with %q: %+v", text, r)
				}
			}
			fails("terraform.tfstate")
			sh.Run("sed -i 's/^PROTOCOL = .*/PROTOCOL = 99/' ~/.ansible/collections/ansible_collections/tf_inventory/core/plugins/inventory/state.py")
			fails("too old for the collection")
			sh.Run("rm " + sh.Bin + "/tf-inventory")
			fails("is not on PATH")
		})
	}
}

func TestRunnerWithThePlugin(t *testing.T) {
	t.Parallel()
	sh := newPluginShell(t, "oldest/ansible-runner", "oldest/ansible-playbook")
	sh.Copy("examples/runner/project", "job/project")
	sh.Copy("testdata/tfstate/aws.tfstate", "job/project/terraform.tfstate")
	sh.Write("job/inventory/state.yml", "plugin: tf_inventory.core.state\nsources: [../project]\n")
	sh.Expect(0, "chmod -x job/inventory/* && ansible-runner run job -p site.yml", "web-2 is at 203.0.113.20")
}
