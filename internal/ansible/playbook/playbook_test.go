package playbook

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

func parse(t *testing.T, ini string) *inventory.Inventory {
	inv, err := static.Parse([]byte(ini))
	testenv.Check(t, err)
	return inv
}

func TestPatterns(t *testing.T) {
	inv := parse(t, "[web]\nweb1\nweb2\n[db]\ndb1\n[site:children]\nweb\n[spare]\n")
	for want, patterns := range map[int]string{
		0: "all site web:cache web[1] web[-2] web[1:] w* ~(web|x)\\d web[!1] web[^1] site:&web web:!web1 !web localhost {{x}} spare[0] web:&spare a* ~a web:db",
		1: "cache web[2] web[-3] web[2:] x* ~eb web[!12] web[^3] web:&db web:!site web[0]:!web1 ungrouped spare:cache web:db,!x web1:22",
	} {
		for pattern := range strings.FieldsSeq(patterns) {
			book := Book{Plays: []Play{{Pattern: pattern, Terms: Terms(pattern)}}}
			if got := len(book.Misses(inv, "spare")); got != want {
				t.Errorf("%s has %d misses", pattern, got)
			}
		}
	}
}

func TestImportsAndGroupsMadeAtRunTime(t *testing.T) {
	testenv.InTree(t, map[string]string{
		"site.yml": "- import_playbook: acme.tools.sub.run\n- import_playbook: site.yml\n- import_playbook: '{{ chosen }}.yml'\n" +
			"- {hosts: [localhost], tasks: [{group_by: {key: 'os_{{ x }}'}}, {add_host: name=h groups=made}]}\n- hosts: os_linux\n- hosts: made\n",
		"lib/ansible_collections/acme/tools/playbooks/sub/run.yaml": "- hosts: far\n",
		"broken.yml": "- import_playbook: acme.other.run\n",
		"vars.yml":   "a: 1\n",
	})
	book := Book{Collections: []string{"lib"}}
	book.ReadAll([]string{"."})
	testenv.Equal(t, Unknown(book.Misses(&inventory.Inventory{})), "[far]")
	testenv.Has(t, new(Book).Read("broken.yml"), "broken.yml imports acme.other.run, which no installed collection has")
	testenv.Has(t, new(Book).Read("vars.yml"), "a list of plays")
}

func TestGroupsThatARoleMakesOfOthers(t *testing.T) {
	testenv.InTree(t, map[string]string{
		"plays/site.yml":            "- {hosts: all, roles: [absent, {role: join}]}\n- hosts: both\n- hosts: neither\n",
		"roles/join/tasks/main.yml": "- {vars: {table: {both: [a, b], neither: [c]}}, group_by: {key: '{{ item.key }}'}}\n- debug:\n",
	})
	var book Book
	testenv.Check(t, book.Read("plays/site.yml"))
	testenv.Equal(t, Unknown(book.Misses(parse(t, "[b]\nh"))), "[neither]")
}

func TestOnlyThePlainReadingIsGuessed(t *testing.T) {
	for _, c := range []struct{ hosts, missing, want string }{
		{"k8s-master-1 k8s-master-2 k8s-worker-1", "masters kube_workers etcd", "map[kube_workers:k8s-worker-* masters:k8s-master-*]"},
		{"web-1 web-lb", "webservers", "map[]"},
		{"db-1 db-2", "db_primary", "map[]"},
		{"app-db other", "app db", "map[]"},
		{"vm-1", "web", "map[web:vm-1]"},
		{"vm-1", "web db", "map[]"},
		{"bastion", "web", "map[]"},
		{"[tag_Role_cache] a b", "caches", "map[caches:tag_Role_cache]"},
		{"[zone_cache] a b", "caches", "map[]"},
	} {
		origins := map[string][]mapping.GroupOrigin{"tag_Role_cache": {{Kind: mapping.ByTag}}, "zone_cache": {{Kind: mapping.ByZone}}}
		inv := parse(t, strings.ReplaceAll(c.hosts, " ", "\n"))
		testenv.Equal(t, fmt.Sprint(Guesses(strings.Fields(c.missing), inv, origins)), c.want)
	}
}

func TestGroupsThatTasksAndRolesMake(t *testing.T) {
	testenv.InTree(t, map[string]string{
		"site.yml":                "- hosts: web\n  roles: [a]\n  tasks: [import_tasks: tasks/one.yml]\n- hosts: made\n- hosts: by_role\n- hosts: typo\n",
		"tasks/one.yml":           "- block:\n  - include_tasks: {file: two.yml}\n",
		"tasks/two.yml":           "- add_host: {name: x, groups: made}\n- import_tasks: one.yml\n",
		"roles/a/meta/main.yml":   "dependencies: [b]\n",
		"roles/b/tasks/main.yaml": "- group_by: key=by_role\n- group_by: {key: '{{ any }}'}\n",
	})
	var book Book
	testenv.Check(t, book.Read("site.yml"))
	testenv.Equal(t, Unknown(book.Misses(parse(t, "[web]\na"))), "[typo]")
}
