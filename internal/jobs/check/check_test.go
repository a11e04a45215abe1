package check

import (
	"maps"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

var (
	web1 = fleet.Machine("web-1", "i-1", "10.0.0.1")
	db1  = fleet.Machine("db-1", "i-2", "10.0.0.2")
)

type tree = map[string]string

// findingsOf checks a config, with site.yml and plan.json if the files have them.
func findingsOf(t *testing.T, keys string, files tree, ignored ...string) string {
	all := tree{"c.yml": "plugin: tf-inventory\n" + keys, "terraform.tfstate": fleet.Machines(web1, db1), ".git/HEAD": ""}
	maps.Copy(all, files)
	testenv.InTree(t, all)
	c, err := config.Load("c.yml", nil)
	testenv.Check(t, err)
	job := Job{Ignored: ignored}
	if files["site.yml"] != "" {
		job.Playbooks = []string{"site.yml"}
	}
	if files["plan.json"] != "" {
		job.Plans = []string{"plan.json"}
	}
	findings, err := job.Run(t.Context(), c)
	if err != nil {
		return err.Error()
	}
	var lines []string
	for _, f := range findings {
		if f.Message == "" || f.Remedy == "" || strings.Contains(f.Message+f.Remedy, "10.0.0.") {
			t.Errorf("%+v lacks a part, or has a value", f)
		}
		lines = append(lines, f.Place()+f.ID+" "+f.Subject)
	}
	return strings.Join(lines, "; ")
}

func TestFindings(t *testing.T) {
	counted := string(fleet.Of(
		fleet.Instance{Type: "aws_instance", Name: "n", Key: 0, Attributes: web1},
		fleet.Instance{Type: "aws_instance", Name: "n", Key: 1, Attributes: db1},
	).Bytes(fleet.V4))
	environments := tree{"envs/dev/terraform.tfstate": fleet.Machines(web1, db1), "envs/prod/terraform.tfstate": fleet.Machines(fleet.Machine("db-1", "i-3", "10.1.0.2"))}
	with := func(files tree, name, text string) tree {
		files = maps.Clone(files)
		files[name] = text
		return files
	}
	keep := func(name string, m fleet.Object) fleet.Change {
		return fleet.Change{Actions: "no-op", Name: name, Before: m, After: m}
	}
	unknownRole := fleet.Machine("new-1", "?", "?")
	unknownRole["instance_type"] = "?"
	growing := fleet.Plan(keep("web1", web1), keep("db1", db1), fleet.Change{Actions: "create", Name: "new", After: unknownRole})
	for name, c := range map[string]struct {
		keys  string
		files tree
		want  string
	}{
		"sound":             {"members: {web: ['web-*'], spare: []}", tree{"site.yml": "- hosts: web:db1\n- hosts: spare", "group_vars/web.yml": "a: 10.0.0.11"}, ""},
		"a dead key":        {"rename:\n  gone: x\nhost_vars: {web-1: {a: 1}}", nil, "c.yml:3: unused-rule gone"},
		"a skipped rule":    {"compose:\n  a: tags.Gone\n  b: tags.Name\nhostnames: ['tag:Gone']", nil, "c.yml:5: unused-rule hostnames.0; c.yml:3: unused-rule compose.a"},
		"an empty group":    {"groups: {a-b: 'false', c-d: 'true'}\nmembers: {e: ['x*']}", nil, "c.yml:2: empty-group a-b; c.yml:3: empty-group e"},
		"a play":            {"", tree{"site.yml": "- hosts: all\n- hosts: web1:db1\n- hosts: x"}, "site.yml:3: play-without-hosts x"},
		"unassigned":        {"", tree{"site.yml": "- hosts: all:!web1\n- hosts: web1"}, "unassigned-host db-1"},
		"only all":          {"", tree{"site.yml": "- hosts: all\n- hosts: localhost"}, ""},
		"a templated play":  {"", tree{"site.yml": "- hosts: web1\n- hosts: '{{ target }}'"}, ""},
		"files":             {"", tree{"group_vars/x/a.yml": "", "host_vars/web-9": "", "host_vars/web-1.yml": ""}, "group_vars/x: unused-vars-file group_vars/x; host_vars/web-9: unused-vars-file host_vars/web-9"},
		"a file for a play": {"", tree{"group_vars/os_linux.yml": "", "other.yml": "- hosts: all\n  tasks: [group_by: {key: 'os_{{ a }}'}]"}, ""},
		"an address":        {"vars: {dsn: 'db://10.0.0.2:5432'}", tree{"group_vars/all": "a: 1\nb: [{c: 10.0.0.1/32}]\nc: 10.0.0.1.2"}, "group_vars/all:2: hard-coded-address b; c.yml:2: hard-coded-address dsn"},
		"an index":          {"host_vars: {'aws_instance.n[1]': {a: 1}}", tree{"terraform.tfstate": counted}, "c.yml:2: fragile-name aws_instance.n[1]"},
		"no address":        {"", tree{"terraform.tfstate": fleet.Machines(web1, fleet.Machine("db-1", "i-2", ""))}, "no-address db-1"},
		"a broken file":     {"", tree{"group_vars/all.yml": "a: [b"}, "group_vars/all.yml:"},
		"each environment": {"sources: ['envs/{env}']\nmembers: {web: ['web-*'], live: [env_prod]}", with(environments, "site.yml", "- hosts: web\n- hosts: db1:&env_prod\n- hosts: live:db1"),
			"c.yml:3: empty-group web@env=prod; site.yml:1: play-without-hosts web@env=prod"},
		"one environment": {"sources: ['envs/{env}']\nselect: env=prod\nrename: {web-1: w}", with(environments, "host_vars/web-1", ""), ""},
		"a plan":          {"", tree{"site.yml": "- hosts: web1:db1\n- hosts: db1", "plan.json": fleet.Plan(keep("web1", web1), fleet.Change{Actions: "delete", Name: "db1", Before: db1})}, "site.yml:2: play-without-hosts db1"},
		"unknown values":  {`groups: {big: "instance_type | default('') == 'xl'", none: "tags.Name == 'x'"}`, tree{"plan.json": growing}, "c.yml:2: empty-group none"},
	} {
		t.Run(name, func(t *testing.T) {
			got := findingsOf(t, c.keys, c.files)
			if strings.HasSuffix(c.want, ":") {
				testenv.Has(t, got, c.want)
			} else {
				testenv.Equal(t, got, c.want)
			}
		})
	}
}

func TestIgnoring(t *testing.T) {
	for item, want := range map[string]string{
		"unused-rule":     "",
		"unused-rule:a*":  "c.yml:2: unused-rule b",
		"empty-group:*":   "c.yml:2: unused-rule a; c.yml:2: unused-rule b",
		"unused-rule:[":   `--ignore: "[" is not a valid glob`,
		"unused-rule:c.*": "",
	} {
		testenv.Equal(t, findingsOf(t, "rename: {a: x, b: y}", nil, item), want)
	}
	testenv.Has(t, findingsOf(t, "", nil, "unused"), "is not one of unused-rule, ")
}
