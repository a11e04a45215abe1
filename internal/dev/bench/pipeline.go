//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

// It reports one play with no failure, so that a large record can be made without hours of Ansible.
const mockAnsible = `#!/bin/sh
printf '{"event":"playbook"}\n{"event":"play"}\n' >"${ANSIBLE_CALLBACK_PLUGINS%%:*}/../events.json"
`

const roleTasks = `- name: Install the packages of ROLE
  ansible.builtin.package: {name: "{{ ROLE_packages }}"}
- name: Write the config of ROLE
  ansible.builtin.template: {src: N.j2, dest: "/etc/ROLE/N.conf", mode: "0644"}
  notify: Restart ROLE
- name: Copy a file of ROLE
  ansible.builtin.copy: {src: N.txt, dest: "{{ ROLE_home }}/N.txt"}
  when: ansible_os_family == 'Debian' and ROLE_enabled | default(true)
`

const roleTemplate = `# {{ ansible_managed }}
listen {{ ansible_host }}:{{ ROLE_port }}
{% for host in groups.type_aws_instance[:3] %}
peer {{ hostvars[host].ansible_host }}
{% endfor %}
`

// recordedProject makes a project of roles with 20 files each, records a run of it, and returns the command that finds nothing to do.
func recordedProject(hosts, files int) []string {
	dir := fmt.Sprint("project-", hosts, "-", files)
	write := func(name, text string) {
		check(os.MkdirAll(filepath.Dir(filepath.Join(work, dir, name)), 0o700))
		file(filepath.Join(dir, name), text)
	}
	var site strings.Builder
	for i := range files / 20 {
		role := fmt.Sprint("role", i)
		fmt.Fprintf(&site, "- {hosts: '%s', roles: [%s]}\n", []string{"all", "*0", "*1", "*2", "*3"}[i%5], role)
		var imports strings.Builder
		for n := range 6 {
			names := strings.NewReplacer("ROLE", role, "N.", fmt.Sprint(n, "."))
			write(fmt.Sprintf("roles/%s/tasks/%d.yml", role, n), names.Replace(roleTasks))
			write(fmt.Sprintf("roles/%s/templates/%d.j2", role, n), names.Replace(roleTemplate))
			write(fmt.Sprintf("roles/%s/files/%d.txt", role, n), strings.Repeat(role+"\n", 300))
			fmt.Fprintf(&imports, "- import_tasks: %d.yml\n", n)
		}
		write("roles/"+role+"/tasks/main.yml", imports.String())
		write("roles/"+role+"/defaults/main.yml", strings.ReplaceAll("ROLE_port: 80\nROLE_home: /srv/ROLE\nROLE_packages: [ROLE]\n", "ROLE", role))
	}
	write("site.yml", site.String())
	write("tf-inventory", "plugin: tf-inventory\nsources: ["+generate(plainState, hosts)+"]\n")
	write("mock/ansible-playbook", mockAnsible)
	line := fmt.Sprintf("cd %s && PATH=$PWD/mock exec %s run -c tf-inventory --since last.json --save last.json site.yml", filepath.Join(work, dir), *binary)
	check(exec.Command("sh", "-c", line).Run())
	return []string{"sh", "-c", line}
}

func pipeline() {
	large := recordedProject(10_000, 2000)
	c := measure(*rounds, large, []string{*binary, generate(plainState, 10_000)}, recordedProject(1000, 2000), recordedProject(10_000, 200))
	row("10,000 hosts, 2,000 files, nothing changed: run --since --save over a listing", c[0].ms, c[1].ms, "ms", 8)
	row("2,000 files, nothing changed: run on 10,000 hosts over 1,000", c[0].ms, c[2].ms, "ms", 13)
	row("10,000 hosts, nothing changed: run with 2,000 files over 200", c[0].ms, c[3].ms, "ms", 13)
	c = measure(5, recordedProject(1000, 20_000), recordedProject(1000, 2000))
	row("1,000 hosts, nothing changed: run with 20,000 files over 2,000", c[0].ms, c[1].ms, "ms", 13)

	playbook, err := testenv.Find("ansible-playbook")
	if err != nil {
		return
	}
	var machines []fleet.Object
	for i := range 300 {
		machines = append(machines, fleet.Machine(fmt.Sprint("h", i), fmt.Sprint("i-", i), fleet.PrivateIP(i)))
	}
	site := file("site.yml", "- hosts: all\n  gather_facts: false\n  tasks: [ping: ]\n")
	small := file("small", "#!"+*binary+"\nplugin: tf-inventory\nsources: [small.tfstate]\n"+
		"vars: {ansible_connection: local, ansible_python_interpreter: '{{ ansible_playbook_python }}'}\n")
	oldFile("small.tfstate", fleet.Machines(machines...))
	check(os.Setenv("PATH", strings.Join([]string{filepath.Dir(*binary), filepath.Dir(playbook), os.Getenv("PATH")}, ":")))
	full := measure(1, []string{*binary, "run", "--config", small, "--save", "small.json", site})
	for _, m := range machines[:3] {
		m["id"] = fmt.Sprint("new", m["id"])
	}
	oldFile("small.tfstate", fleet.Machines(machines...))
	run := []string{*binary, "run", "--config", small, "--since", "small.json", "--save", "next.json", site}
	c = measure(*rounds, run, []string{playbook, "-i", small, "--limit", "h0,h1,h2", site})
	row("3 of 300 local hosts: run --since --save over --limit", c[0].ms, c[1].ms, "ms", 1.3)
	row("3 of 300 local hosts: run --since --save over a full run", c[0].ms, full[0].ms, "ms", 1)
}

func plans() {
	state, plan := generate(plainState, 10_000), filepath.Join(work, "plan.json")
	check(exec.Command("sh", "-c", self+" plan >"+plan).Run())
	age(plan)
	size := float64(must(os.Stat(state)).Size()+must(os.Stat(plan)).Size()) / 1e6
	config := "--config=" + file("plans", "plugin: tf-inventory\nsources: ["+state+"]\n")
	site := file("drain.yml", "- hosts: all\n")
	c := measure(*rounds, []string{*binary, config},
		[]string{*binary, "diff", config, plan}, []string{*binary, "check", config, "--plan", plan}, []string{*binary, "run", config, "--removed-by", plan, "--dry-run", site})
	for i, name := range []string{"diff", "check --plan", "run --removed-by --dry-run"} {
		row("a plan for 10,000 hosts: CPU time of "+name+" over a listing", c[i+1].cpu, c[0].cpu, "ms", 8)
		row("a plan for 10,000 hosts: peak memory of "+name+" over the plan and the state", c[i+1].mb, size, "MB", 1.5)
	}
}
