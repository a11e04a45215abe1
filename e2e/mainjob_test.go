//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

// applyExample applies examples/ with one node: the server.
func applyExample(sh *testenv.Shell, program string, server *sshd, fields map[string]string) {
	for _, name := range []string{"main.tf", "outputs.tf", "site.yml"} {
		sh.Copy("examples/"+name, name)
	}
	node := map[string]any{"host": "127.0.0.1", "port": server.port, "user": server.user, "ansible_ssh_private_key_file": server.key}
	for name, value := range fields {
		node[name] = value
	}
	vars, err := json.Marshal(map[string]any{"nodes": map[string]any{"node1": node}})
	testenv.Check(sh.T, err)
	sh.Write("terraform.tfvars.json", string(vars))
	sh.Run(program + " init && " + program + " apply -auto-approve")
}

func TestMainJob(t *testing.T) {
	t.Parallel()
	for _, run := range [][2]string{{"terraform", "newest"}, {"terraform", "oldest"}, {"tofu", "newest"}} {
		t.Run(run[0]+"/"+run[1], func(t *testing.T) {
			t.Parallel()
			sh := newSSHShell(t, run[0], ansibles[run[1]]+"ansible-playbook")
			texts := map[string]string{
				"expression": "{{ 6*7 }}", "statement": "{% if true %}42{% endif %}", "comment": "a{# 42 #}b",
				"piped":  "{{ lookup('pipe', 'touch " + sh.Path("ran") + "') }}",
				"header": "#jinja2:variable_start_string:'[%',variable_end_string:'%]'\n[% 6*7 %]",
			}
			applyExample(sh, run[0], newSSHD(sh, "server").start(), texts)

			sh.Expect(0, "tf-inventory init --var greeting=Config", "1 host: node1", "Wrote ./ansible.cfg")
			const play = "ansible-playbook -i tf-inventory site.yml"
			sh.Expect(0, play, "changed=1").Lacks(t, "WARNING", "ERROR")
			if got := sh.Read("node1.txt"); got != "Config from node1\n" {
				t.Errorf("the host got %q", got)
			}

			sh.Write("group_vars/all.yml", "greeting: File\n")
			sh.Run(play)
			if got := sh.Read("node1.txt"); got != "File from node1\n" {
				t.Errorf("group_vars/ must beat the config's vars, and the host got %q", got)
			}

			var pairs []string
			for name := range texts {
				pairs = append(pairs, fmt.Sprintf("'%s': %s", name, name))
			}
			sh.Write("texts.yml", `[{hosts: all, gather_facts: false, tasks: [{copy: {dest: "{{ playbook_dir }}/texts.json", content: "{{ {`+
				strings.Join(pairs, ", ")+`} | to_json }}"}}]}]`)
			sh.Run("ansible-playbook -i tf-inventory texts.yml")
			var arrived map[string]string
			testenv.Check(t, json.Unmarshal([]byte(sh.Read("texts.json")), &arrived))
			for name, text := range texts {
				if arrived[name] != text {
					t.Errorf("%s arrived as %q, want %q", name, arrived[name], text)
				}
			}
			if exists(sh.Path("ran")) {
				t.Error("text from the state ran a command")
			}

			for _, line := range []string{" show -json", " output -json", " output -json target_nodes", " state pull"} {
				expectHosts(sh, run[0]+line+" | tf-inventory -", "node1")
			}

			state := sh.Read("terraform.tfstate")
			sh.Write("terraform.tfstate", state[:len(state)/2])
			if r := sh.Try(play); r.Code == 0 || !strings.Contains(strings.Join(strings.Fields(r.Stderr), " "), "truncated") {
				t.Errorf("a broken state must fail the playbook: %+v", r)
			}
		})
	}
}

func TestExampleAsItStands(t *testing.T) {
	t.Parallel()
	sh := newShell(t, "terraform", "ansible-playbook").With("ANSIBLE_PYTHON_INTERPRETER=auto_silent")
	for _, name := range []string{"main.tf", "outputs.tf", "site.yml"} {
		sh.Copy("examples/"+name, name)
	}
	sh.Expect(0, "terraform apply -auto-approve && tf-inventory init && tf-inventory wait && ansible-playbook -i tf-inventory site.yml", "2 hosts ready")
	if got := sh.Read("node2.txt"); got != "Hello from node2\n" {
		t.Errorf("the host got %q", got)
	}
}

func TestKubesprayExample(t *testing.T) {
	t.Parallel()
	for name, prefix := range ansibles {
		t.Run(name, func(t *testing.T) {
			sh := newShell(t, prefix+"ansible-inventory")
			sh.Copy("examples/kubespray", ".")
			sh.Expect(0, "ansible-inventory -i inventory/cluster --graph", `
  |--@calico_rr:
  |--@etcd:
  |  |--control-1
  |--@k8s_cluster:
  |  |--@kube_control_plane:
  |  |  |--control-1
  |  |--@kube_node:
  |  |  |--worker-1
  |  |  |--ingress-1
`).Lacks(t, "WARNING", "lab-1")
			sh.Expect(0, "ansible-inventory -i inventory/cluster --host ingress-1", `"kube_network_plugin": "calico"`, `"ip": "10.0.0.12"`,
				`"node-role.kubernetes.io/ingress": ""`, `"node-role.kubernetes.io/ingress=:NoSchedule"`)
		})
	}
}

func TestSakuraExample(t *testing.T) {
	t.Parallel()
	sh := newShell(t, "ansible")
	sh.Copy("examples/sakura", ".")
	sh.Expect(0, "ansible -i tf-inventory --list-hosts _group_a", "hosts (2)", "hoge-01.staging.example.com", "redis-01.staging.example.com").Lacks(t, "WARNING")
	sh.With("TF_INVENTORY_SELECT=env=dev").Expect(0, "ansible -i tf-inventory --list-hosts 'hoge:&env_dev'", "hosts (2)", "hoge-02.dev.example.com")
}

func TestRunnerExample(t *testing.T) {
	t.Parallel()
	sh := newShell(t, "oldest/ansible-runner", "oldest/ansible-playbook")
	sh = sh.With("PATH=" + sh.Bin) // no Terraform
	for _, name := range []string{"cp", "mv", "rm"} {
		sh.Link(name, testenv.Tool(t, name))
	}
	sh.Copy("examples/runner", "first")
	sh.Copy("testdata/tfstate/aws.tfstate", "first/project/terraform.tfstate")
	sh.Run("cp " + binary + " first/inventory/tf-inventory && rm " + sh.Bin + "/tf-inventory")
	const want = "web-2 is at 203.0.113.20"
	sh.Expect(0, "ansible-runner run first -p site.yml", want)
	sh.Expect(0, "mv first moved && ansible-runner run moved -p site.yml", want)
	sh.In("results").Expect(0, "ansible-runner transmit ../moved -p site.yml | ansible-runner worker | ansible-runner process .", want)

	sh.Write("moved/project/terraform.tfstate", `{"version": 4, "resources": [`)
	if r := sh.Try("ansible-runner run moved -p site.yml"); r.Code == 0 || !strings.Contains(r.Stdout, "terraform.tfstate") {
		t.Errorf("a broken state must fail the job: %+v", r)
	}
}

func TestLongTaskExample(t *testing.T) {
	t.Parallel()
	sh := newSSHShell(t, "terraform", "ansible-playbook")
	server := newSSHD(sh, "server")
	applyExample(sh, "terraform", server, nil)
	sh.Copy("examples/long-task/site.yml", "long.yml")
	sh.Expect(1, "tf-inventory wait --timeout 1s", "node1", "connection refused")

	waited, _ := start(sh, "tf-inventory init && tf-inventory wait")
	server.start()
	testenv.Check(t, waited())
	// On a hang-up, sshd closes its port and starts afresh.
	sh.Write("vars.yml", fmt.Sprintf("long_command: sleep 2 && touch %s\nrestart_command: kill -HUP $(cat %s) && touch %s\n",
		sh.Path("finished"), server.sh.Path("pid"), sh.Path("restarted")))
	sh.Expect(0, "ansible-playbook -i tf-inventory -e @vars.yml long.yml", "ok=5")
	if !exists(sh.Path("finished")) || !exists(sh.Path("restarted")) {
		t.Error("the long task or the restart did not happen")
	}
}
