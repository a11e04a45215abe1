//go:build linux

package e2e

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

var projects = flag.Int("projects", 1, "how many projects TestRunLeavesMachinesAsAFullRunWould generates for each Ansible")

// idioms are tasks that write something to the machine, in a role of the group OWN. OTHER is another group, and OUT a file.
var idioms = []string{
	`- raw: echo {{ level }} {{ lookup('env', 'BUILD') }} >OUT`,
	`- raw: echo {{ lookup('file', playbook_dir ~ '/conf/' ~ 'OWN') }} >OUT`,
	`- raw: echo {{ lookup('template', 'page.j2') }} >OUT`,
	`- raw: echo {{ groups.OTHER | join(',') }} >OUT`,
	`- raw: echo {% for h in groups['OTHER'] %}{{ hostvars[h].level }}-{{ hostvars[h].tf.id }} {% endfor %} >OUT`,
	`- raw: echo {{ groups.OTHER | map('extract', hostvars, 'ansible_system') | select('defined') | join(',') }} >OUT`,
	`- raw: echo {{ hostvars[groups.OTHER | last].token | default('none') }} >OUT`,
	`- raw: echo {{ hostvars[groups.OTHER[0]].derived | default('none') }} >OUT`,
	`- raw: echo {{ hostvars[peer].ansible_host }} >OUT`,
	`- raw: echo {{ ansible_play_hosts_all | join(',') }} >OUT`,
	`- {raw: "echo first >OUT", run_once: true}`,
	`- {raw: "echo {{ tf.id }}", run_once: true, register: leader}` + "\n" + `- raw: echo {{ leader.stdout | trim }} >OUT`,
	`- {raw: "echo {{ level }} >{{ machines }}/{{ hostvars[item].tf.id }}/from-{{ inventory_hostname }}", delegate_to: "{{ item }}", loop: "{{ groups.OTHER }}"}`,
	`- {include_role: {name: "{{ item }}"}, loop: [common]}`,
	`- include_tasks: "{{ playbook_dir }}/tasks/{{ tier }}.yml"`,
	`- group_by: key=tier_{{ tier }}`,
}

var groupsOfProject = []string{"db", "web", "lb"}

// A generated project has a role for each group. Its machines are directories, named by id, so a replaced one starts empty.
type generated struct {
	sh       *testenv.Shell
	random   *rand.Rand
	machines map[string]int // by host
	serial   int
	build    int
}

func (g *generated) next() int {
	g.serial++
	return g.serial
}

func pick[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

func (g *generated) writeRole(group string) {
	tasks := fmt.Sprintf("- raw: test ! -e {{ disk }}/broken\n- set_fact: {token: '%d-{{ tf.id }}'}\n", g.next())
	for i := range 3 {
		others := slices.DeleteFunc(slices.Clone(groupsOfProject), func(other string) bool { return other == group })
		names := strings.NewReplacer("OWN", group, "OTHER", pick(g.random, others), "OUT", fmt.Sprint("{{ disk }}/", i))
		tasks += names.Replace(pick(g.random, idioms)) + "\n"
	}
	g.sh.Write("roles/"+group+"/tasks/main.yml", tasks)
}

// editable are files that any role may read. N is a number that is new each time.
var editable = map[string]string{
	"conf/db": "N", "conf/web": "N", "conf/lb": "N", "templates/page.j2": "N {% include 'footer.j2' %}", "templates/footer.j2": "N",
	"group_vars/db.yml": "level: N", "group_vars/web.yml": "level: N", "group_vars/lb.yml": "level: N", "group_vars/tier_a.yml": "level: N",
	"host_vars/web-1.yml": "level: N", "host_vars/db-1.yml": "level: N", "README.md": "N",
	"roles/common/tasks/main.yml": "- raw: echo N >{{ disk }}/common", "roles/tiered/tasks/main.yml": "- raw: echo N >{{ disk }}/tiered",
	"tasks/a.yml": "- raw: echo N >{{ disk }}/tier",
}

func (g *generated) edit(name string) {
	g.sh.Write(name, strings.ReplaceAll(editable[name], "N", fmt.Sprint(g.next()))+"\n")
}

func generate(sh *testenv.Shell, seed uint64) *generated {
	g := &generated{sh: sh, random: rand.New(rand.NewPCG(seed, 46)), machines: map[string]int{}}
	sh.Write("tf-inventory", `#!/usr/bin/env tf-inventory
plugin: tf-inventory
members: {db: ["db-*"], web: ["web-*"], lb: ["lb-*"]}
vars: {ansible_connection: local, ansible_python_interpreter: "{{ ansible_playbook_python }}"}
`)
	sh.Write("group_vars/all.yml", `{machines: "{{ lookup('env', 'MACHINES') }}", disk: "{{ machines }}/{{ tf.id }}", tier: a, peer: lb-1, derived: "{{ token }}"}`)
	site := ""
	for _, group := range groupsOfProject {
		site += fmt.Sprintf("- {hosts: %s, roles: [%[1]s], gather_subset: ['!all', '!min', platform], gather_facts: %t}\n", group, g.random.IntN(2) == 0)
		g.writeRole(group)
	}
	if g.random.IntN(2) == 0 {
		site += `- {hosts: "{{ target | default('lb') }}", gather_facts: false, roles: [tiered]}`
	}
	sh.Write("site.yml", site)
	for _, name := range slices.Sorted(maps.Keys(editable)) {
		g.edit(name)
	}
	for _, host := range []string{"db-1", "db-2", "web-1", "web-2", "lb-1"} {
		g.machines[host] = g.next()
	}
	return g
}

// change makes one change, and says which. broken is a host that fails in this step.
func (g *generated) change() (about, broken string) {
	host := pick(g.random, slices.Sorted(maps.Keys(g.machines)))
	group, _, _ := strings.Cut(host, "-")
	inGroup := 0
	for other := range g.machines {
		if strings.HasPrefix(other, group) {
			inGroup++
		}
	}
	switch kind := g.random.IntN(10); {
	case kind == 0 && inGroup > 1 && host != "lb-1":
		delete(g.machines, host)
		return "remove " + host, ""
	case kind <= 1:
		host = fmt.Sprint(group, "-", g.next())
		g.machines[host] = g.next()
		return "add " + host, ""
	case kind == 2:
		g.machines[host] = g.next()
		return "replace " + host, ""
	case kind == 3:
		g.writeRole(group)
		return "rewrite the role " + group, ""
	case kind == 4:
		g.edit("group_vars/" + group + ".yml")
		return "edit the variables of " + group + " while " + host + " fails", host
	case kind == 5:
		g.build++
		return "set BUILD", ""
	}
	name := pick(g.random, slices.Sorted(maps.Keys(editable)))
	g.edit(name)
	return "edit " + name, ""
}

// play runs a command on one set of machines, and returns its output and their files.
func (g *generated) play(line, set, broken string) (testenv.Result, string) {
	var machines []fleet.Object
	dirs := ""
	for _, host := range slices.Sorted(maps.Keys(g.machines)) {
		id := fmt.Sprint("i-", g.machines[host])
		machines = append(machines, fleet.Machine(host, id, fmt.Sprint("127.0.0.", g.machines[host])))
		dirs += " " + id
	}
	g.sh.Write("terraform.tfstate", fleet.Machines(machines...))
	disks := g.sh.In(g.sh.Home + "/" + set)
	disks.Run("mkdir -p" + dirs)
	if broken != "" {
		disks.Write(fmt.Sprintf("i-%d/broken", g.machines[broken]), "")
	}
	result := g.sh.With("MACHINES="+disks.Dir, fmt.Sprint("BUILD=", g.build)).Try(line)
	return result, disks.Run("rm -f */broken; grep -r ''" + dirs + " | sort")
}

func TestRunLeavesMachinesAsAFullRunWould(t *testing.T) {
	t.Parallel()
	for i, name := range slices.Sorted(maps.Keys(ansibles)) {
		for project := range *projects {
			seed := uint64(2*project + i)
			t.Run(fmt.Sprint(name, " seed ", seed), func(t *testing.T) {
				t.Parallel()
				g := generate(newShell(t, ansibles[name]+"ansible-playbook"), seed)
				about, broken := "the first run", ""
				for range 10 {
					ours, got := g.play(configure, "ours", broken)
					full, want := g.play("ansible-playbook -i tf-inventory site.yml", "full", broken)
					t.Logf("%s\n%s", about, ours.Stderr)
					if broken == "" && (ours.Code != 0 || full.Code != 0) {
						t.Fatalf("exit %d, and %d in full\n%s%s", ours.Code, full.Code, ours.Stdout, full.Stdout)
					}
					if difference := cmp.Diff(want, got); broken == "" && difference != "" {
						t.Fatalf("the machines differ from a full run's:\n%s%s", difference, g.sh.Run("tail site.yml roles/*/tasks/*"))
					}
					about, broken = g.change()
				}
				g.play(configure, "ours", "")
				again, _ := g.play(configure, "ours", "")
				testenv.Has(t, again.Stderr, "nothing to do")
			})
		}
	}
}
