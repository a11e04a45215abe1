package check

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/dev/example"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/diff"
	"github.com/tf-inventory/tf-inventory/internal/finding"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/inventory"
)

func loaded(t *testing.T, settings string) *config.Config {
	c, err := config.Parse([]byte("plugin: tf-inventory\n"+settings), "c.yml", nil, nil)
	testenv.Check(t, err)
	return c
}

func inventoryOf(t *testing.T, settings string) (*inventory.Inventory, error) {
	built, err := build.ReadAndMap(t.Context(), loaded(t, settings), nil)
	testenv.Check(t, err)
	return built.Inventory, built.Refused()
}

var quotedLine = regexp.MustCompile(`"([a-z_]+: [^"]+)"`)

// Each line that a finding offers must end that finding, and change only what it is about.
func TestFollowingTheHintOfAFinding(t *testing.T) {
	proxy := fleet.Machine("dbproxy1", "i-3", "10.0.0.3")
	machines := fleet.Machines(fleet.Machine("db1", "i-1", "10.0.0.1"), proxy)
	for name, c := range map[string]struct {
		settings, site, state string
		want                  []string // what differs after each line
	}{
		"a play without hosts": {"", "- hosts: dbservers\n- hosts: [db1, dbproxy1]", machines, []string{"~ db1: changed\n    joined: dbservers\n1 changed.\n", "No differences.\n"}},
		"an empty group":       {"groups: {canary: \"tags.Name == 'x'\"}\n", "", machines, []string{"No differences.\n"}},
		"no address":           {"", "", fleet.Lines(`libvirt_domain.a {"name": "a1", "running": true}` + "\n" + `aws_instance.b {"private_ip": "10.0.0.1"}`), []string{"No differences.\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			testenv.InTree(t, tree{"terraform.tfstate": c.state, "site.yml": c.site, ".git/HEAD": ""})
			job := Job{}
			if c.site != "" {
				job.Playbooks = []string{"site.yml"}
			}
			findings, err := job.Run(t.Context(), loaded(t, c.settings))
			testenv.Check(t, err)
			before, _ := inventoryOf(t, c.settings)
			var got []string
			for _, line := range quotedLine.FindAllStringSubmatch(findings[0].Remedy, -1) {
				left, err := job.Run(t.Context(), loaded(t, c.settings+line[1]))
				testenv.Equal(t, []any{line[1], left, err}, "["+line[1]+" [] <nil>]")
				after, _ := inventoryOf(t, c.settings+line[1])
				got = append(got, diff.Compare(before, after).Text(false))
			}
			testenv.Equal(t, got, fmt.Sprint(c.want))
		})
	}
}

func TestTheHintForAnAddressKeepsThatAddress(t *testing.T) {
	db := fleet.Object{"id": "i-1", "private_ip": "10.0.0.1", "public_ip": "203.0.113.1", "tags": fleet.Object{"Name": "db"}}
	for _, address := range []string{"10.0.0.1", "203.0.113.1"} {
		testenv.InTree(t, tree{"terraform.tfstate": fleet.Machines(db), "group_vars/all.yml": "db_host: " + address, ".git/HEAD": ""})
		findings, err := Job{}.Run(t.Context(), loaded(t, ""))
		testenv.Check(t, err)
		path := regexp.MustCompile(`hostvars\['db']\.(\S+) `).FindStringSubmatch(findings[0].Remedy)[1]
		inv, _ := inventoryOf(t, "compose: {followed: "+path+"}")
		testenv.Equal(t, inv.Host("db").Vars.Text("followed"), address)
	}
}

// Each choice that a refusal offers must end it, and leave the hosts that were right as they were.
func TestFollowingTheHintOfARefusal(t *testing.T) {
	const web = `aws_instance.web {"id": "i-1", "private_ip": "10.0.0.1", "tags": {"Name": "web-1"}}` + "\n"
	withOutputs := func(state, outputs string) string { return strings.Replace(state, "{", `{"outputs": `+outputs+",", 1) }
	for name, c := range map[string]struct {
		settings string
		files    tree
		choices  [][]string // the lines of each, which the refusal must contain
		want     []string   // the hosts after each
	}{
		"a pool": {"", tree{"terraform.tfstate": fleet.Lines(web + `aws_autoscaling_group.g {"id": "g", "desired_capacity": 1}`)},
			[][]string{{"pools: ignore"}, {"pools: warn"}}, []string{"web-1", "web-1"}},
		"an unknown type": {"", tree{"terraform.tfstate": fleet.Lines(web + `acme_server.a {"name": "a1", "ip": "10.0.0.2"}`)},
			[][]string{{"resource_types: {acme_server: {name: name, private_ip: ip}}"}, {"resource_types: {acme_server: null}"}}, []string{"a1 web-1", "web-1"}},
		"a sensitive output": {"", tree{"terraform.tfstate": withOutputs(fleet.Lines(web), `{"db": {"sensitive": true, "value": {"ansible_host": "10.0.0.2"}}}`)},
			[][]string{{"outputs: [db]", "hosts_from: [outputs, resources]"}, {"hosts_from: [resources]"}}, []string{"db web-1", "web-1"}},
		"plain addresses": {"sources: [a, b]\n", tree{"a/terraform.tfstate": fleet.Lines(web), "b/terraform.tfstate": withOutputs(fleet.Lines(`random_id.a {}`), `{"dns": {"value": "10.0.0.53"}}`)},
			[][]string{{"outputs: [dns]", "hosts_from: [outputs, resources]"}, {"hosts_from: [resources]"}}, []string{"dns web-1", "web-1"}},
		"a pool that lists its members": {"", tree{"terraform.tfstate": fleet.Lines(web + `aws_autoscaling_group.g {"name": "g", "desired_capacity": 1}
			data.aws_instances.a {"instance_tags": {"aws:autoscaling:groupName": "g"}, "ids": ["i-2"], "private_ips": ["10.0.0.2"]}`)},
			[][]string{{"pools: state"}}, []string{"i-2 web-1"}},
		"a host with a group's name": {"members: {db: [web]}\n", tree{"terraform.tfstate": fleet.Lines(web + `output.db {"ansible_host": "10.0.0.2"}`)},
			[][]string{{"rename: {db: db-host}"}}, []string{"db-host web-1"}},
		"a host that is called all": {"", tree{"terraform.tfstate": fleet.Lines(`ansible_host.a {"name": "all", "variables": {"ansible_host": "10.0.0.2"}}`)},
			[][]string{{"rename: {all: all-host}"}}, []string{"all-host"}},
		"a lost suffix": {"sources: ['{env}/terraform.tfstate']\n", tree{"prod/terraform.tfstate": fleet.Lines(web), "host_vars/web-1-prod.yml": "a: 1"},
			[][]string{{`hostnames: ["inventory_hostname ~ '-' ~ tf.env"]`}}, []string{"web-1-prod"}},
	} {
		t.Run(name, func(t *testing.T) {
			testenv.InTree(t, c.files)
			before, refusal := inventoryOf(t, c.settings)
			for i, lines := range c.choices {
				for _, line := range lines {
					testenv.Has(t, refusal, line)
				}
				after, err := inventoryOf(t, c.settings+strings.Join(lines, "\n"))
				testenv.Check(t, err)
				testenv.Equal(t, inventory.NewView(after, inventory.Surroundings{}).Members(inventory.All), "["+c.want[i]+"]")
				for _, h := range diff.Compare(before, after).Hosts {
					if len(h.Variables)+len(h.Left) > 0 {
						t.Errorf("%v changes %+v", lines, h)
					}
				}
			}
		})
	}
}

// These hints replace a line, or have a place for a value. Each ends with the hosts that the user meant.
func TestFollowingAHintThatChangesTheConfig(t *testing.T) {
	const machines = `
		aws_instance.web[0] {"private_ip": "10.0.0.1", "tags": {"Name": "web-1", "Env": "dev"}}
		aws_instance.web[1] {"private_ip": "10.0.0.2", "tags": {"Name": "web-2"}}
	`
	const both = "web-1 ansible_host=10.0.0.1\nweb-2 ansible_host=10.0.0.2\n"
	for name, c := range map[string]struct{ state, before, hint, after, want string }{
		"an exclusion of a child's host": {
			machines, "members: {app: ['!web-1'], web: [web-*]}\nchildren: {app: [web]}", `"members: {app: [web, '!web-1']}"`,
			"members: {app: [web, '!web-1'], web: [web-*]}", both + "[app]\nweb-2\n[web]\nweb-1\nweb-2\n",
		},
		"a filter on a tag that a host lacks": {
			machines, "filter: tags.Env != 'dev'", `"(tags.Env | default(''))"`,
			"filter: (tags.Env | default('')) != 'dev'", "web-2 ansible_host=10.0.0.2\n",
		},
		"two machines at one address": {
			strings.Replace(machines, "10.0.0.2", "10.0.0.1", 1), "", `"host_vars: {web-2: {ansible_host: ADDRESS}}"`,
			"host_vars: {web-2: {ansible_host: 10.0.0.2}}", both,
		},
		"a template in the bastion's user": {
			`output.gate {"ansible_host": "10.0.0.1", "user": "{{ u }}"}` + "\n" + `output.app {"ansible_host": "10.0.0.2"}`, "bastion: gate", `"allow_templates: true"`,
			"bastion: gate\nallow_templates: true", `app ansible_host=10.0.0.2 ansible_ssh_common_args="-o ProxyCommand=\"ssh -W '[%h]:%p' -l {{ u }} -- 10.0.0.1\""` +
				"\n" + `gate ansible_host=10.0.0.1 ansible_user="{{ u }}"` + "\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			testenv.InTree(t, tree{"terraform.tfstate": fleet.Lines(c.state)})
			_, refusal := inventoryOf(t, "auto_groups: []\n"+c.before)
			testenv.Has(t, refusal, c.hint)
			after, err := inventoryOf(t, "auto_groups: []\n"+c.after)
			testenv.Check(t, err)
			testenv.Equal(t, example.INI(after), c.want)
		})
	}
}

func TestFollowingTheHintOfASource(t *testing.T) {
	state := fleet.Lines(`aws_instance.web {"private_ip": "10.0.0.1", "tags": {"Name": "web-1"}}`)
	// lockedServer has an apply under way for its first two requests for the lock.
	lockedServer := func() string {
		var asked atomic.Int32
		return testenv.Serve(t, func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.Method == http.MethodGet:
				fmt.Fprint(w, state)
			case r.Method == "LOCK" && asked.Add(1) <= 2:
				http.Error(w, `{"ID": "1", "Operation": "OperationTypeApply"}`, http.StatusLocked)
			}
		})
	}
	overHTTP := func(keys ...string) string {
		url := lockedServer()
		arguments := lists.Map(keys, func(key string) string { return key + ": '" + url + "'" })
		return "sources: [{backend: http, config: {" + strings.Join(arguments, ", ") + "}}]\n"
	}
	edited := tree{
		"main.tf":                      `terraform {` + "\n" + `backend "local" { path = "new.tfstate" }` + "\n}",
		".terraform/terraform.tfstate": `{"version": 3, "backend": {"type": "local", "config": {"path": "old.tfstate"}, "hash": 1}}`,
		"new.tfstate":                  state,
	}
	const web = "web-1 ansible_host=10.0.0.1\n"
	for name, c := range map[string]struct {
		files                      tree
		settings, hint, line, want string
	}{
		"waiting for a lock":     {nil, overHTTP("address", "lock_address", "unlock_address"), "lock_timeout: 5m", "lock_timeout: 5m", web},
		"reading beside a lock":  {nil, overHTTP("address", "lock_address", "unlock_address"), "lock: false", "lock: false", web},
		"no way to unlock":       {nil, overHTTP("address", "lock_address"), "lock: false", "lock: false", web},
		"before the first apply": {tree{"main.tf": ""}, "", "allow_empty: true", "allow_empty: true", ""},
		"an edited backend":      {edited, "", "backend_config: [path=VALUE]", "backend_config: [path=new.tfstate]", web},
		"a killed apply": {
			tree{"terraform.tfstate": state, ".terraform.tfstate.lock.info": `{"ID": "1", "Operation": "OperationTypeApply"}`},
			"", "lock: false", "lock: false", web,
		},
	} {
		t.Run(name, func(t *testing.T) {
			testenv.InTree(t, c.files)
			t.Setenv("PATH", "")
			_, err := build.Inventory(t.Context(), loaded(t, c.settings))
			testenv.Has(t, err, `"`+c.hint+`"`)
			built, err := build.Inventory(t.Context(), loaded(t, "auto_groups: []\n"+c.settings+c.line))
			testenv.Check(t, err)
			testenv.Equal(t, example.INI(built.Inventory), c.want)
		})
	}
}

// These remedies have no line to paste. Doing what each says ends the finding, and changes only what it is about.
func TestFollowingARemedyInWords(t *testing.T) {
	state := fleet.Lines(`
		aws_instance.web[0] {"private_ip": "10.0.0.1", "tags": {"Name": "web-1"}}
		aws_instance.web[1] {"private_ip": "10.0.0.2", "tags": {"Name": "web-2"}}
		aws_instance.cache {"private_ip": "10.0.0.3", "tags": {"Name": "cache-1"}}`)
	const same, plays = "No differences.\n", "- hosts: [web, cache]"
	for name, c := range map[string]struct{ site, before, remedy, after, renamed, want string }{
		"fragile-name":     {site: plays, before: `rename: {"aws_instance.web[1]": b}`, remedy: "as the key: web-2", after: "rename: {web-2: b}", want: same},
		"unused-rule":      {site: plays, before: "members: {web: [wbe]}", remedy: "or remove it", want: same},
		"unused-vars-file": {site: plays, remedy: "rename it after a group", renamed: "group_vars/webs.yml", want: same},
		"unassigned-host": {
			site: "- hosts: web", remedy: `with "members"`, after: "members: {web: [web-*, cache-1]}",
			want: "~ cache-1: changed\n    joined: web\n1 changed.\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			testenv.InTree(t, tree{"terraform.tfstate": state, "site.yml": c.site, ".git/HEAD": "", cmp.Or(c.renamed, "notes.txt"): "a: 1"})
			job := Job{Playbooks: []string{"site.yml"}}
			findings, err := job.Run(t.Context(), loaded(t, c.before))
			testenv.Check(t, err)
			testenv.Equal(t, lists.Map(findings, func(f finding.Finding) string { return f.ID }), "["+name+"]")
			testenv.Has(t, findings, c.remedy)
			before, _ := inventoryOf(t, c.before)

			if c.renamed != "" {
				testenv.Check(t, os.Rename(c.renamed, "group_vars/web.yml"))
			}
			findings, err = job.Run(t.Context(), loaded(t, c.after))
			testenv.Check(t, err)
			testenv.Equal(t, findings, "[]")
			after, _ := inventoryOf(t, c.after)
			testenv.Equal(t, diff.Compare(before, after).Text(false), c.want)
		})
	}
}

func TestAnExclusionThatMatchesNothingIsAFinding(t *testing.T) {
	testenv.Equal(t, findingsOf(t, "members: {g: [web1, 'cache*', '!old-*']}", nil), "c.yml:2: unused-rule !old-*")
}
