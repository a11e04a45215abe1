//go:build unix

package run

import (
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

type tree = map[string]string

var (
	db1 = fleet.Machine("db-1", "i-5", "10.0.0.5")
	db2 = fleet.Machine("db-2", "i-6", "10.0.0.6")

	withWeb3     = tree{"terraform.tfstate": fleet.Machines(db1, db2, lb, web1, web2, web3)}
	withoutWeb1  = tree{"terraform.tfstate": fleet.Machines(db1, db2, lb, web2)}
	withOtherDB1 = tree{"terraform.tfstate": fleet.Machines(fleet.Machine("db-1", "i-9", "10.0.0.9"), db2, lb, web1, web2)}
)

// shop has a play for each group, with a role of that name.
var shop = tree{
	"terraform.tfstate":        fleet.Machines(db1, db2, lb, web1, web2),
	"c.yml":                    "plugin: tf-inventory\nmembers: {web: ['web-*'], lb: ['lb-*'], db: ['db-*']}\n",
	"site.yml":                 "- {hosts: db, roles: [db]}\n- {hosts: web, roles: [web]}\n- {hosts: lb, roles: [lb]}\n",
	"roles/db/tasks/main.yml":  "",
	"roles/web/tasks/main.yml": "",
	"roles/lb/tasks/main.yml":  "",
}

const (
	dbTasks  = "roles/db/tasks/main.yml"
	webTasks = "roles/web/tasks/main.yml"
	lbTasks  = "roles/lb/tasks/main.yml"
	everyone = "db-1, db-2, lb-1, web-1, web-2"
)

// A change is made to the shop after a first run. want is the reasons that the next run prints.
type change struct {
	project, change tree
	env             map[string]string
	args            string
	want            string
}

func (c change) check(t *testing.T) {
	project := maps.Clone(shop)
	maps.Copy(project, c.project)
	inProjectOf(t, project)
	t.Setenv("BUILD", "1")
	testenv.Has(t, outcome(t, Job{Since: []string{"last.json"}, Save: "last.json"}), "runs on")
	for name, text := range c.change {
		write(t, name, text)
	}
	for name, value := range c.env {
		t.Setenv(name, value)
	}
	_, told, err := runJob(t, Job{Since: []string{"last.json"}, DryRun: true, Args: strings.Fields(c.args)})
	testenv.Check(t, err)
	_, reasons, _ := strings.Cut(told, "\n  ")
	testenv.Equal(t, strings.ReplaceAll(reasons, "\n  ", "\n"), c.want)
}

func checkAll(t *testing.T, changes map[string]change) {
	for name, c := range changes {
		t.Run(name, c.check)
	}
}

func TestAChangeOfTheProject(t *testing.T) {
	checkAll(t, map[string]change{
		"none": {},
		"files that nothing names": {change: tree{
			"README.md": "x", "main.tf": "x", "other.yml": "- hosts: all", "site.retry": "x", "roles/web/meta/.galaxy_install_info": "x",
			"roles/web/files/__pycache__/a.pyc": "x", "roles/unused/tasks/main.yml": "- ping:", "host_vars/gone.yml": "a: 1",
		}},
		"a role":      {change: tree{"roles/web/files/a": "x"}, want: "role web changed: web-1, web-2"},
		"a playbook":  {change: tree{"site.yml": shop["site.yml"] + "# x"}, want: "site.yml changed: " + everyone},
		"group_vars":  {change: tree{"group_vars/web/a.yml": "a: 1"}, want: "group_vars/web changed: web-1, web-2"},
		"host_vars":   {change: tree{"host_vars/db-2.yaml": "a: 1"}, want: "host_vars/db-2.yaml changed: db-2"},
		"a vault":     {project: tree{"group_vars/lb": "$ANSIBLE_VAULT;1.1\n1"}, change: tree{"group_vars/lb": "$ANSIBLE_VAULT;1.1\n2"}, want: "group_vars/lb changed: lb-1"},
		"a new host":  {change: withWeb3, want: "added: web-3"},
		"a plugin":    {change: tree{"filter_plugins/a.py": "x"}, want: "filter_plugins changed: " + everyone},
		"in a role":   {change: tree{"roles/web/library/a.py": "x"}, want: "role web changed: web-1, web-2\nroles/web/library changed: db-1, db-2, lb-1"},
		"ansible.cfg": {change: tree{"ansible.cfg": "[tags]\nrun = x"}, want: "ansible.cfg changed: " + everyone},
		"a setting":   {env: tree{"ANSIBLE_SKIP_TAGS": "x"}, want: "ANSIBLE_SKIP_TAGS changed: " + everyone},
		"an argument": {args: "-e a=1", want: "Ansible's arguments changed: " + everyone},
		"only how Ansible reports or logs in": {
			change: tree{"ansible.cfg": "[defaults]\nforks = 9\n[colors]\nok = blue"},
			env:    tree{"ANSIBLE_FORCE_COLOR": "1", "ANSIBLE_VAULT_PASSWORD_FILE": "/x"},
			args:   "-vvDK -f 9 --private-key /x --vault-id a@/x --check",
		},
		"an imported playbook": {
			project: tree{"site.yml": "- import_playbook: plays/web.yml\n- {hosts: 'db:lb'}", "plays/web.yml": "- hosts: web"},
			change:  tree{"plays/web.yml": "- {hosts: web, become: true}"},
			want:    "plays/web.yml changed: web-1, web-2",
		},
		"a playbook that a variable chooses": {
			project: tree{"site.yml": `- import_playbook: "plays/{{ which }}.yml"`, "plays/web.yml": "- hosts: web"},
			change:  tree{"plays/web.yml": "- {hosts: web, become: true}"},
			want:    "plays/web.yml changed: web-1, web-2",
		},
		"a dependency": {
			project: tree{"roles/lb/meta/main.yml": "dependencies: [{role: web}]"},
			change:  tree{"roles/web/files/a": "x"},
			want:    "role web changed: lb-1, web-1, web-2",
		},
		"a role in roles_path": {
			project: tree{"ansible.cfg": "[defaults]\nroles_path = vendor", "vendor/tls/tasks/main.yml": "", lbTasks: "- include_role: name=tls"},
			change:  tree{"vendor/tls/tasks/main.yml": "- ping:"},
			want:    "role tls changed: lb-1",
		},
		"a role of a collection": {
			project: tree{"collections/ansible_collections/a/b/roles/c/tasks/main.yml": "", lbTasks: "- import_role: {name: a.b.c}"},
			change:  tree{"collections/ansible_collections/a/b/roles/c/tasks/main.yml": "- ping:"},
			want:    "role c changed: lb-1",
		},
		"a collection's module": {
			project: tree{"collections/ansible_collections/a/b/plugins/modules/m.py": "1"},
			change:  tree{"collections/ansible_collections/a/b/plugins/modules/m.py": "2"},
			want:    "collection a.b changed: " + everyone,
		},
		"a role that a template names": {
			project: tree{lbTasks: `- include_role: {name: "{{ extra }}"}`, "roles/unused/tasks/main.yml": ""},
			change:  tree{"roles/unused/tasks/main.yml": "- ping:"},
			want:    "role unused changed: lb-1",
		},
		"a play on a template": {
			project: tree{"site.yml": `- {hosts: "{{ target }}", roles: [lb]}`},
			change:  tree{lbTasks: "- ping:"},
			want:    "role lb changed: " + everyone,
		},
		"the variables of a group that a play makes": {
			project: tree{webTasks: "- group_by: key=os_{{ ansible_distribution }}"},
			change:  tree{"group_vars/os_Debian.yml": "a: 1"},
			want:    "group_vars/os_Debian.yml changed: web-1, web-2",
		},
		"a play on localhost": {
			project: tree{"site.yml": "- {hosts: localhost, roles: [lb]}\n- hosts: all"},
			change:  tree{lbTasks: "- ping:"},
			want:    "role lb changed: localhost",
		},
	})
}

func TestAFileThatAPlayNames(t *testing.T) {
	for name, c := range map[string]struct{ tasks, file, input string }{
		"in files":           {"- copy: src=a.conf dest=/etc", "files/a.conf", "files/a.conf"},
		"by a lookup":        {`- debug: {msg: "{{ lookup('file', playbook_dir + '/conf/a') }}"}`, "conf/a", "conf/a"},
		"a nested template":  {`- debug: {msg: "{{ lookup('file', '{{ playbook_dir }}/conf/a') }}"}`, "conf/a", "conf/a"},
		"a computed name":    {`- debug: {msg: "{{ lookup('file', playbook_dir ~ '/conf/' ~ name) }}"}`, "conf/deep/b", "conf"},
		"through a variable": {`- {copy: {src: "{{ cert }}"}, vars: {cert: "{{ dir }}/a.pem", dir: certs}}`, "certs/a.pem", "certs/a.pem"},
		"through a loop":     {`- {template: {src: "{{ item.src }}"}, loop: [{src: conf/a.j2, dest: /etc}]}`, "conf/a.j2", "conf/a.j2"},
		"a glob":             {`- {copy: {src: "{{ item }}"}, with_fileglob: ["keys/*.pub"]}`, "keys/new.pub", "keys"},
		"the first found":    {`- {include_vars: "{{ item }}", with_first_found: [{files: [a.yml], paths: [os]}]}`, "os/a.yml", "os"},
		"a script":           {"- script: bin/setup.sh --fast", "bin/setup.sh", "bin/setup.sh"},
		"a local command":    {"- {command: make -f build/rules.mk, delegate_to: localhost}", "build/rules.mk", "build/rules.mk"},
		"a directory":        {"- synchronize: {src: app/, dest: /srv}", "app/lib/a.py", "app"},
		"above a role":       {`- copy: {src: "{{ role_path }}/../../conf/a"}`, "conf/a", "conf/a"},
		"joined":             {`- copy: {src: "{{ [playbook_dir, 'conf', 'a'] | path_join }}"}`, "conf/a", "conf/a"},
		"a table":            {`- debug: {msg: "{{ lookup('ini', 'port section=db file=conf/a.ini') }}"}`, "conf/a.ini", "conf/a.ini"},
		"tasks":              {`- include_tasks: "{{ playbook_dir }}/tasks/a.yml"`, "tasks/a.yml", "tasks/a.yml"},
		"a test":             {`- {ping: , when: "(playbook_dir ~ '/flag') is exists"}`, "flag", "flag"},
		"wholly unknown":     {`- copy: {src: "{{ from_a_vault }}"}`, "any/where", "the working directory"},
	} {
		t.Run(name, change{project: tree{lbTasks: c.tasks}, change: tree{c.file: "a: 1"}, want: c.input + " changed: lb-1"}.check)
	}
	checkAll(t, map[string]change{
		"by an included template": {
			project: tree{lbTasks: "- template: src=conf/a.j2", "conf/a.j2": "{% include 'b.j2' ignore missing %}"},
			change:  tree{"conf/b.j2": "x"},
			want:    "conf/b.j2 changed: lb-1",
		},
		"but not its neighbours": {
			project: tree{lbTasks: `- {template: {src: "{{ item }}"}, loop: [a.j2]}`, "templates/a.j2": ""},
			change:  tree{"templates/b.j2": "x", "README.md": "x"},
		},
		"nor a path on the host": {
			project: tree{lbTasks: "- {file: {src: conf, path: /tmp}}\n- copy: {src: conf, remote_src: true}"},
			change:  tree{"conf/a": "x"},
		},
		"nor Terraform's files in a directory that counts whole": {
			project: tree{lbTasks: `- copy: {src: "{{ from_a_vault }}"}`},
			change:  tree{"main.tf": "x", "plan.json": `{"format_version":"1.2","terraform_version":"1.15.0"}`, "terraform.tfstate.backup": "x"},
		},
		"an environment variable": {
			project: tree{"group_vars/db.yml": `build: "{{ lookup('ansible.builtin.env', 'BUILD') }}"`},
			env:     tree{"BUILD": "2", "OTHER": "2"},
			want:    "environment variable BUILD changed: db-1, db-2",
		},
		"a value of the state": {
			project: tree{lbTasks: `- debug: {msg: "{{ lookup('tf_inventory.core.value', 'aws_instance.db1.id') }}"}`},
			change:  withOtherDB1,
			want:    "replaced: db-1\nthe state's aws_instance.db1.id changed: lb-1",
		},
	})
}

func TestWhatCannotBeFingerprinted(t *testing.T) {
	checkAll(t, map[string]change{
		"the outside": {project: tree{lbTasks: "- {ping: , with_lines: date}"}, want: lbTasks + ":1 uses the lookup lines: lb-1"},
		"a secret store": {
			project: tree{"host_vars/db-1.yml": "\nkey: \"{{ lookup('community.hashi_vault.hashi_vault', 'a') }}\""},
			want:    "host_vars/db-1.yml:2 uses the lookup community.hashi_vault.hashi_vault: db-1",
		},
		"a missing role": {project: tree{lbTasks: "- include_role: {name: gone}"}, want: lbTasks + ":1 uses the role gone, which was not found: lb-1"},
		"a dynamic inventory": {
			project: tree{"ansible.cfg": "[defaults]\ninventory = c.yml,cloud.sh", "cloud.sh": "#!/bin/sh", lbTasks: "- debug: var=groups.web"},
			want:    "reads web, which cloud.sh can change: lb-1\nand the hosts that only Ansible can list: those of cloud.sh",
		},
	})
}

func TestVariablesFromAPipeAreNeverRead(t *testing.T) {
	inProjectOf(t, shop)
	job := Job{Since: []string{"last.json"}, Save: "last.json", Args: []string{"-e", "@/dev/stdin"}}
	testenv.Has(t, outcome(t, job), "runs on")
	testenv.Has(t, outcome(t, job), "variables come from a pipe: "+everyone)
}

func TestWhichHostsAPlayReads(t *testing.T) {
	const (
		web  = "added: web-3\nreads web: lb-1"
		all  = "added: web-3\nreads all hosts at roles/lb/templates/a.j2:1: lb-1"
		none = "added: web-3"
	)
	for template, want := range map[string]string{
		"{{ groups.web }}":                     web,
		"{{ groups.get('web', []) | length }}": web,
		"{% if 'web' in groups %}{% endif %}":  web,
		"{{ groups.db }}":                      none,
		"{{ groups[name] }}":                   all,
		"{{ groups.keys() }}":                  all,
		"{{ vars['groups'] }}":                 all,
		"{{ tf_changes.added }}":               all,
		"{{ user.groups }} {{ f(groups=1) }}":  none,
		"groups.web {# {{ groups.web }} #}":    none,
		"{{ '}}' ~ groups.web }}":              web,

		"{% raw %}{{ groups.web }}{% endraw %}":                             none,
		"{{ inventory_hostname in groups['web'] }}":                         none,
		"{{ hostvars[inventory_hostname].a }}":                              none,
		"{{ hostvars[inventory_hostname ~ '-2'].a }}":                       all,
		"{{ hostvars['db-1'].a }} {{ hostvars[groups.db | first].a }}":      none,
		"{{ hostvars[peer].a }}":                                            all,
		"{{ hostvars | length }}":                                           all,
		"{% for h in groups.db %}{{ hostvars[h].a }}{% endfor %}":           none,
		"{% for h in groups.db %}{% endfor %}{{ hostvars[h].a }}":           all,
		"{% for h in groups.db + peers %}{{ hostvars[h].a }}{% endfor %}":   all,
		"{% set h = groups.db[0] %}{{ hostvars[h].a }}":                     none,
		"{% set l = [] %}{% for h in l %}{{ hostvars[h].a }}{% endfor %}":   all,
		"{{ groups.db | sort | map('extract', hostvars, ['a', 'b']) }}":     none,
		"{{ groups.db | map('upper') | map('extract', hostvars, 'a') }}":    all,
		"{{ query('inventory_hostnames', 'db:!db-1') }}":                    none,
		"{{ query('inventory_hostnames', 'web:db') }}":                      "added: web-3\nreads the pattern web:db: lb-1",
		"#jinja2:variable_start_string:'[%', variable_end_string:'%]'\n[%]": all,
	} {
		t.Run(template, change{project: tree{"roles/lb/templates/a.j2": template}, change: withWeb3, want: want}.check)
	}
	checkAll(t, map[string]change{
		"in a condition":     {project: tree{lbTasks: "- {ping: , when: [groups.web | length > 2]}"}, change: withWeb3, want: web},
		"in its variables":   {project: tree{"group_vars/lb.yml": `pool: "{{ groups.web }}"`}, change: withWeb3, want: web},
		"in the config":      {project: tree{"c.yml": shop["c.yml"] + `group_vars: {lb: {pool: "{{ groups.web }}"}}`}, change: withWeb3, want: web},
		"not in unsafe text": {project: tree{"group_vars/lb.yml": `pool: !unsafe "{{ groups.web }}"`}, change: withWeb3, want: none},
		"by delegating":      {project: tree{lbTasks: `- {ping: , delegate_to: "{{ item }}", loop: "{{ groups.web }}"}`}, change: withWeb3, want: web},
		"not the controller": {project: tree{lbTasks: "- {ping: , delegate_to: localhost}"}, change: withWeb3, want: none},
		"a removed host":     {project: tree{lbTasks: "- debug: var=groups.web"}, change: withoutWeb1, want: "reads web: lb-1"},
		"their variables": {
			project: tree{lbTasks: "- debug: var=hostvars['web-2'].weight"},
			change:  tree{"host_vars/web-2.yml": "weight: 2"},
			want:    "host_vars/web-2.yml changed: web-2\nreads the host web-2: lb-1",
		},
		"what their variables read": {
			project: tree{lbTasks: "- debug: var=hostvars['web-2'].url", "host_vars/web-2.yml": `url: "{{ hostvars['db-1'].ansible_host }}"`},
			change:  withOtherDB1,
			want:    "reads the host db-1: lb-1, web-2\nreplaced: db-1",
		},
		"but not their roles": {
			project: tree{lbTasks: "- debug: var=hostvars['web-2'].ansible_hostname"},
			change:  tree{webTasks: "- ping:"},
			want:    "role web changed: web-1, web-2",
		},
	})
}

func TestWhichHostsAPlayNeeds(t *testing.T) {
	const (
		readsToken = "- debug: var=hostvars[groups.db[0]].token"
		first      = "added: web-3\nruns the run_once tasks of site.yml:2: web-1"
		whole      = "added: web-3\nreads the hosts of site.yml:2: web-1, web-2"
	)
	checkAll(t, map[string]change{
		"run_once":             {project: tree{webTasks: "- {ping: , run_once: true}"}, change: withWeb3, want: first},
		"a pause":              {project: tree{webTasks: "- pause:"}, change: withWeb3, want: first},
		"another first host":   {project: tree{webTasks: "- {ping: , run_once: true}"}, change: withoutWeb1, want: "its plays, or their first host, changed: web-2"},
		"only with run_once":   {change: withoutWeb1},
		"its own hosts":        {project: tree{webTasks: "- debug: var=ansible_play_hosts_all"}, change: withWeb3, want: whole},
		"run_once in batches":  {project: tree{"site.yml": "- hosts: 'db:lb'\n- {hosts: web, serial: 2, tasks: [{ping: , run_once: true}]}"}, change: withWeb3, want: whole},
		"run_once for some":    {project: tree{webTasks: "- {include_tasks: b.yml, when: b}", "roles/web/tasks/b.yml": "- {ping: , run_once: true}"}, change: withWeb3, want: whole},
		"a fact that is set":   {project: tree{dbTasks: "- set_fact: token=1", webTasks: readsToken}, change: withWeb3, want: "added: web-3\nsets token for site.yml:2: db-1, db-2"},
		"a registered result":  {project: tree{dbTasks: "- {ping: , register: token}", webTasks: readsToken}, change: withWeb3, want: "added: web-3\nsets token for site.yml:2: db-1, db-2"},
		"not any other result": {project: tree{dbTasks: "- {ping: , register: result}", webTasks: readsToken + "\n- debug: var=result"}, change: withWeb3, want: "added: web-3"},
		"through a variable": {
			project: tree{dbTasks: "- {ping: , register: result}", "group_vars/db.yml": `token: "{{ result.ping }}"`, webTasks: readsToken},
			change:  withWeb3,
			want:    "added: web-3\nsets result for site.yml:2: db-1, db-2",
		},
		"variables that are included": {
			project: tree{dbTasks: "- include_vars: a.yml", "roles/db/vars/a.yml": "token: 1", webTasks: readsToken},
			change:  withWeb3,
			want:    "added: web-3\nsets token for site.yml:2: db-1, db-2",
		},
		"a fetched file": {
			project: tree{dbTasks: "- fetch: {src: /a, dest: keys/}", webTasks: "- copy: src=keys/db-1/a"},
			change:  withWeb3,
			want:    "added: web-3\nwrites a file that site.yml:2 reads: db-1, db-2",
		},
		"a provider's change reaches its reader": {
			project: tree{dbTasks: "- set_fact: token=1", webTasks: readsToken},
			change:  tree{dbTasks: "- set_fact: token=2"},
			want:    "role db changed: db-1, db-2, web-1, web-2",
		},
		"and so does a first host's, if it shares a result": {
			project: tree{dbTasks: "- {ping: , run_once: true, register: token}"},
			change:  withOtherDB1,
			want:    "reads the first host of site.yml:1: db-2\nreplaced: db-1",
		},
		"a provider selects none of its own readers": {
			project: tree{dbTasks: "- set_fact: token=1", webTasks: readsToken, lbTasks: "- debug: var=groups.db"},
			change:  withWeb3,
			want:    "added: web-3\nsets token for site.yml:2: db-1, db-2",
		},
	})
}

func TestAStaticInventoryIsComparedLikeOurs(t *testing.T) {
	project := tree{"ansible.cfg": "[defaults]\ninventory = c.yml,hosts", "hosts": "[web]\nold-1 a=1\nold-2\n", lbTasks: "- debug: var=groups.web"}
	checkAll(t, map[string]change{
		"unchanged":  {project: project},
		"a variable": {project: project, change: tree{"hosts": "[web]\nold-1 a=2\nold-2\n"}, want: "host old-1 in hosts changed: old-1\nreads web: lb-1"},
		"a host":     {project: project, change: tree{"hosts": "[web]\nold-1 a=1\nold-3\n"}, want: "added: old-3\nreads web: lb-1"},
		"our groups": {project: project, change: tree{"hosts": project["hosts"] + "[backup]\ndb-2\n"}, want: "changed: db-2"},
	})
}

func TestACheckoutElsewhereChangesNothing(t *testing.T) {
	project := maps.Clone(shop)
	project[lbTasks] = `- copy: {src: "{{ playbook_dir }}/conf/{{ name }}"}`
	project["conf/a"] = "x"
	inProjectOf(t, project)
	job := func() Job {
		here, _ := os.Getwd()
		return Job{Since: []string{"last.json"}, Save: "last.json", Playbooks: []string{here + "/site.yml"}, Args: []string{"-e", "home=" + here}}
	}
	testenv.Has(t, outcome(t, job()), "first run")
	elsewhere := t.TempDir() + "/deeper/copy"
	testenv.Check(t, os.CopyFS(elsewhere, os.DirFS(".")))
	t.Chdir(elsewhere)
	testenv.Has(t, outcome(t, job()), "nothing to do")
}
