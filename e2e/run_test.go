//go:build linux

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

const configure = "tf-inventory run --since last.json --save last.json site.yml"

// A localFleet is hosts with a local connection, whose plays write to a log outside the project.
type localFleet struct{ *testenv.Shell }

func withEachAnsible(t *testing.T, test func(t *testing.T, sh localFleet)) {
	t.Parallel()
	for name, prefix := range ansibles {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sh := localFleet{newShell(t, prefix+"ansible-playbook").With("ANSIBLE_SSH_EXECUTABLE=/bin/false")}
			sh.Write("tf-inventory", `#!/usr/bin/env tf-inventory
plugin: tf-inventory
members: {web: ["web-*"], lb: ["lb-*"]}
vars: {ansible_connection: local, ansible_python_interpreter: "{{ ansible_playbook_python }}"}
`)
			sh.have("lb-1", "web-1", "web-2")
			test(t, sh)
		})
	}
}

// have takes hosts as NAME or NAME=ID.
func (sh localFleet) have(hosts ...string) {
	var machines []fleet.Object
	for _, host := range hosts {
		name, id, _ := strings.Cut(host, "=")
		machines = append(machines, fleet.Machine(name, "i-"+name+id, name+".invalid"))
	}
	sh.Write("terraform.tfstate", fleet.Machines(machines...))
}

func (sh localFleet) expectLog(code int, line, want string, texts ...string) {
	sh.T.Helper()
	sh.Run(": >~/log")
	result := sh.Expect(code, line, texts...)
	if got := strings.TrimSpace(sh.Run("sort ~/log")); got != want {
		sh.T.Fatalf("%s logged\n%s\nwant\n%s\n%s%s", line, got, want, result.Stdout, result.Stderr)
	}
}

const (
	logHost  = `{raw: "test ! -e ~/broken-{{ inventory_hostname }} && echo {{ inventory_hostname }} >>~/log"}`
	logFacts = `{raw: "echo facts {{ groups.web | map('extract', hostvars, 'ansible_system') | select('defined') | join(',') }} >>~/log"}`
	lbPlay   = "- {hosts: lb, gather_facts: false, tasks: [" + logFacts + "]}\n"
)

func TestABrokenCallbackReachesNoUnselectedHost(t *testing.T) {
	withEachAnsible(t, func(t *testing.T, sh localFleet) {
		sh.Write("site.yml", "- {hosts: web, gather_subset: min, tasks: ["+logHost+"]}\n"+lbPlay)
		sh.Run(configure)
		sh.have("lb-1", "web-1", "web-2", "web-3")
		program := strings.TrimSpace(sh.Run("readlink " + sh.Bin + "/ansible-playbook && rm " + sh.Bin + "/ansible-playbook"))
		sh.Write(sh.Bin+"/ansible-playbook", `#!/bin/sh
sed -i "$BREAK" "${ANSIBLE_CALLBACK_PLUGINS%%:*}/tf_inventory_run.py" && exec `+program+` "$@"`)
		for _, c := range []struct {
			edit string
			code int
			log  string
		}{
			{"s/^import json/import no_such_module/", 1, "facts Linux\nweb-3"},                         // it does not load
			{"s/^        self.has_started = False/        raise ValueError/", 1, "facts Linux\nweb-3"}, // or start
			{"s/^        run_batch(apart, gathering)/        raise ValueError/", 250, ""},              // while it gathers
		} {
			localFleet{sh.With("BREAK=" + c.edit)}.expectLog(c.code, configure, c.log)
			testenv.Equal(t, sh.Run("tf-inventory run --since last.json --dry-run site.yml"), "lb-1\nweb-3\n")
		}
		sh.expectLog(0, configure, "facts Linux,Linux,Linux\nweb-3")
	})
}

func TestFactsAreGatheredAsEachPlayWould(t *testing.T) {
	withEachAnsible(t, func(t *testing.T, sh localFleet) {
		sh.Run("echo secret >~/vault && ln -s " + testenv.Tool(t, "oldest/python") + " python")
		sh.Write("vars/main.yml", "ansible_python_interpreter: '{{ playbook_dir }}/python'")
		sh.Write("roles/web/defaults/main.yml", "proxy: {no_proxy: '*'}")
		sh.Write("roles/web/tasks/main.yml", "- setup: {gather_subset: min}\n- "+logHost)
		sh.Write("site.yml", `- {hosts: "{{ target }}", gather_facts: false, vars_files: [main.yml], environment: "{{ proxy }}", roles: [web]}`+"\n"+lbPlay)
		const line = "cat ~/vault | " + configure + " -- -e target=web --vault-password-file /dev/stdin"
		sh.Run(line)
		sh.have("lb-1", "web-1", "web-2", "web-3")
		sh.expectLog(0, strings.Replace(line, " -- ", " --no-facts -- ", 1), "facts Linux\nweb-3", "lacked the facts of web-1: lb-1")
		sh.expectLog(0, line, "facts Linux,Linux,Linux")
	})
}

func TestOneFailureRetriesOneHost(t *testing.T) {
	withEachAnsible(t, func(t *testing.T, sh localFleet) {
		for name, c := range map[string]struct {
			keywords, tasks string
			code            int
			log, due        string
		}{
			"and the later plays go on": {"", logHost, 2, "lb-2", "web-3\n"},
			"unless errors are fatal":   {"any_errors_fatal: true, ", logHost, 2, "", "lb-2\nweb-3\n"},
			"or it is a whole batch":    {"serial: 1, ", logHost, 2, "", "lb-2\nweb-3\n"},
			"even if it is cleared":     {"", "{block: [" + logHost + "], always: [meta: clear_host_errors]}", 0, "lb-2", "web-3\n"},
			"or ignored as unreachable": {"", "{ping: , vars: {ansible_connection: ssh}, ignore_unreachable: true, when: inventory_hostname == 'web-3'}", 0, "lb-2", "web-3\n"},
			"but not if it is rescued":  {"", "{block: [" + logHost + "], rescue: [debug: ]}", 0, "lb-2", ""},
		} {
			t.Log(name)
			sh.Write("site.yml", fmt.Sprintf("- {hosts: web, gather_facts: false, %stasks: [%s]}\n- {hosts: lb, gather_facts: false, tasks: [%s]}", c.keywords, c.tasks, logHost))
			sh.have("lb-1", "web-1")
			sh.Run("touch ~/broken-web-3; " + configure)
			sh.have("lb-1", "lb-2", "web-1", "web-3")
			sh.expectLog(c.code, configure+" --no-wait", c.log)
			testenv.Equal(t, sh.Run("tf-inventory run --since last.json --dry-run site.yml"), c.due)
		}
	})
}

func TestAHostThatIsDown(t *testing.T) {
	withEachAnsible(t, func(_ *testing.T, sh localFleet) {
		sh.Write("group_vars/all.yml", `ansible_connection: "{{ 'ssh' if ('~/down-' ~ inventory_hostname) | expanduser | realpath is ansible.builtin.mount else 'local' }}"`)
		sh.Write("site.yml", "- {hosts: web, gather_subset: min, tasks: ["+logHost+"]}\n"+lbPlay)
		sh.Run(configure + " && ln -s / ~/down-web-1")
		sh.Write("host_vars/web-2.yml", "a: 1")
		sh.expectLog(4, configure, "facts Linux\nweb-2", "the plays lacked the facts of web-1", "reads web-1, which failed: lb-1")

		sh.Write("site.yml", "- {hosts: web, gather_subset: min, tasks: ["+logHost+"]}\n")
		sh.Run("rm ~/down-web-1 && " + configure + " && ln -s / ~/down-web-1")
		sh.have("lb-1", "web-1", "web-2", "web-3")
		sh.expectLog(0, configure, "web-3")
	})
}

func TestPlaysOnLocalhostAndOnOtherInventories(t *testing.T) {
	withEachAnsible(t, func(t *testing.T, sh localFleet) {
		sh = localFleet{sh.With("TMPDIR=" + sh.In(sh.Home+"/a,b:c").Dir)}
		sh.Write("roles/report/tasks/main.yml", "- "+logHost)
		sh.Write("site.yml", "- {hosts: localhost, gather_facts: false, roles: [report]}\n- {hosts: web, gather_facts: false, tasks: ["+logHost+"]}\n")
		sh.Write("ansible.cfg", "[defaults]\ninventory = tf-inventory,static/\n")
		sh.Write("static/hosts", "[web]\nold-1 ansible_connection=local\n")
		sh.expectLog(0, configure, "localhost\nold-1\nweb-1\nweb-2")
		sh.Write("roles/report/tasks/main.yml", `- raw: echo {{ ansible_limit | default('all') }} >>~/log`)
		sh.expectLog(0, configure, "localhost", "role report changed: localhost")
		sh.Write("static/host_vars/old-1.yml", "a: 1")
		sh.expectLog(0, configure, "old-1\nold-1")

		sh.Write("static/cloud", "#!/bin/sh\n"+`echo '{"web": ["far-1"], "_meta": {"hostvars": {"far-1": {"ansible_connection": "local"}}}}'`)
		sh.Run(configure)
		sh.expectLog(0, configure, "far-1\nfar-1", "only Ansible can list")
		sh.have("lb-1", "web-1", "web-2", "web-3")
		sh.expectLog(0, configure+" --only added", "web-3\nweb-3")
		testenv.Equal(t, sh.Run("ls -A $TMPDIR"), "")
	})
}

func TestAReplacedHostDoesNotKeepItsCachedFacts(t *testing.T) {
	withEachAnsible(t, func(_ *testing.T, sh localFleet) {
		sh.Write("ansible.cfg", "[defaults]\ngathering = smart\nfact_caching = jsonfile\nfact_caching_connection = ~/facts\n")
		sh.Write("site.yml", `- {hosts: web, gather_subset: min, tasks: [raw: "echo {{ ansible_facts.env.BOOT }} >>~/log"]}`)
		sh.expectLog(0, "BOOT=1 "+configure, "1\n1")
		sh.have("lb-1", "web-1", "web-2=new")
		sh.expectLog(0, "BOOT=2 "+configure, "2")
		sh.expectLog(0, "BOOT=3 tf-inventory run site.yml -- --flush-cache", "3\n3")
	})
}
