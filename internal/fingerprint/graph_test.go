package fingerprint

import (
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/ansible/scan"
	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

// Which hosts a change selects is tested in package run.

const site = `
- {hosts: db, tasks: [{set_fact: {token: "{{ hostvars[groups.vault[0]].key }}"}}]}
- {hosts: vault, tasks: [{command: make-key, register: key}]}
- {hosts: web, tasks: [{debug: {var: "hostvars[groups.db[0]].token"}}, {ping: , run_once: true}]}
- {hosts: lb, tasks: [{debug: {var: "groups.web | map('extract', hostvars, 'address')"}}]}
`

func graph(t *testing.T) *Graph {
	testenv.InTree(t, map[string]string{"site.yml": site, "group_vars/web.yml": `address: "{{ ansible_default_ipv4.address }}"`})
	inv, err := static.Parse([]byte("[db]\ndb1\n[vault]\nvault1\n[web]\nweb2\nweb1\n[lb]\nlb1\n"))
	testenv.Check(t, err)
	book, err := playbook.ReadBook(setup.Load(), []string{"site.yml"})
	testenv.Check(t, err)
	return New(scan.Request{Book: book, Ansible: setup.Load(), Inventory: inv}.Run(), inv, Dynamic{})
}

func TestNeedsAreFollowedToTheirEnd(t *testing.T) {
	selected := map[string]string{"web1": "changed"}
	graph(t).AddNeeded(selected, func(string) bool { return true })
	testenv.Equal(t, selected, "map[db1:sets token for site.yml:4 vault1:sets key for site.yml:2 web1:changed web2:runs the run_once tasks of site.yml:4]")
}

func TestFactsAreGatheredOnlyWhereTheyAreRead(t *testing.T) {
	g := graph(t)
	testenv.Equal(t, g.FactsToGather(map[string]string{"lb1": "changed", "web1": "changed"}, false), "[web2]")
	testenv.Equal(t, g.FactsToGather(map[string]string{"web1": "changed"}, false), "[]")
}

func TestWhatAProviderLackedItsReaderLacksToo(t *testing.T) {
	selected := map[string]string{"db1": "changed", "web1": "changed", "web2": "changed", "lb1": "changed"}
	testenv.Equal(t, graph(t).Lacking(Outcome{Selected: selected}), "map[db1:ran without vault1 web1:ran without vault1 web2:ran without vault1]")
}
