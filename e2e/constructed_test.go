//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/inventory"
)

const constructedHosts = `{"all": {"hosts": {
	"h1": {"big": 113000000001, "cpu": 2, "empty": [], "name": "web-01",
		"nics": [{"ip": "10.0.0.1", "primary": true}, {"ip": "10.0.0.2", "primary": false}],
		"nul": null, "ports": [22, 80], "private_ip": "10.0.0.1", "public_ip": "", "taglist": ["a", "b"],
		"tags": {"Groups": "a,b", "Port": "22", "Role": "web", "kubernetes.io/role": "node"}},
	"h2": {"big": -5, "cpu": 7, "empty": [], "name": "DB-7", "nics": [], "nul": null, "ports": [5432, 1, 3], "private_ip": "10.0.0.3",
		"public_ip": "192.0.2.3", "taglist": ["a", ""], "tags": {"Blank": "", "Role": "1st db"}}}}}`

// resolved is an inventory as Ansible sees it: each host's variables and groups.
type resolved map[string]struct {
	Vars   map[string]any
	Groups []string
}

func resolve(t *testing.T, text string) resolved {
	t.Helper()
	inv, err := inventory.ParseJSON([]byte(text))
	testenv.Check(t, err)
	view, all := inventory.NewView(inv, inventory.Surroundings{}), resolved{}
	for _, h := range inv.Hosts {
		host := all[h.Name]
		decoder := json.NewDecoder(strings.NewReader(string(inventory.AppendJSON(nil, view.Vars(h)))))
		decoder.UseNumber() // 1 and 1.0 differ
		testenv.Check(t, decoder.Decode(&host.Vars))
		for _, g := range view.Groups(h.Name) {
			host.Groups = append(host.Groups, g.Name)
		}
		all[h.Name] = host
	}
	return all
}

// constructedShell has the same two hosts for Ansible and, as machines, for us.
func constructedShell(t *testing.T) (sh *testenv.Shell, theirs func(rules string) resolved, ours func(rules string) testenv.Result) {
	sh = newShell(t, "ansible-inventory")
	sh.Write("hosts.json", constructedHosts)
	var document struct {
		All struct{ Hosts map[string]json.RawMessage }
	}
	testenv.Check(t, json.Unmarshal([]byte(constructedHosts), &document))
	sh.Write("terraform.tfstate", fmt.Sprintf(`{"version": 4, "resources": [{"type": "box", "name": "n", "instances": [
		{"index_key": 0, "attributes": {"label": "h1", %s}, {"index_key": 1, "attributes": {"label": "h2", %s}]}]}`,
		document.All.Hosts["h1"][1:], document.All.Hosts["h2"][1:]))
	theirs = func(rules string) resolved {
		sh.Write("theirs.yml", "plugin: ansible.builtin.constructed\n"+rules)
		return resolve(t, sh.With("ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED=true").Run("ansible-inventory -i hosts.json -i theirs.yml --list"))
	}
	ours = func(rules string) testenv.Result {
		sh.Write("ours.yml", "plugin: tf-inventory\nauto_groups: none\nresource_types: {box: {name: label}}\n"+rules)
		return sh.Try("tf-inventory ours.yml")
	}
	return sh, theirs, ours
}

func TestExpressionsAgainstAnsible(t *testing.T) {
	t.Parallel()
	sh, theirs, ours := constructedShell(t)
	sh.Copy("e2e/testdata/expressions.txt", "expressions.txt")
	expressions := strings.Split(strings.TrimSpace(sh.Read("expressions.txt")), "\n")
	rules := "compose:\n"
	for i, e := range expressions {
		rules += fmt.Sprintf("  v%d: %q\n", i, e)
	}
	want := theirs(rules)
	var refused []string
	for i, e := range expressions {
		name := fmt.Sprint("v", i)
		r := ours(fmt.Sprintf("compose:\n  %s: %q\n", name, e))
		if r.Code != 0 {
			if refused = append(refused, e); !strings.Contains(r.Stderr, "ours.yml:5: compose."+name) {
				t.Errorf("%s: the error lacks its key and line: %s", e, r.Stderr)
			}
			continue
		}
		for host, got := range resolve(t, r.Stdout) {
			ourValue, ourSet := got.Vars[name]
			theirValue, theirSet := want[host].Vars[name]
			if ourSet != theirSet || !reflect.DeepEqual(ourValue, theirValue) {
				t.Errorf("%s on %s: got %#v (set: %t), and Ansible %#v (set: %t)", e, host, ourValue, ourSet, theirValue, theirSet)
			}
		}
	}
	// An error is never wrong, so the list is pinned: the subset must not shrink.
	wantRefused := []string{"'{}-x'.format(name)", "name | nosuchfilter", "cpu +", "cpu cpu", `name | regex_search('(?<=-)\d+')`}
	if diff := cmp.Diff(wantRefused, refused); diff != "" {
		t.Error(diff)
	}
}

func TestGroupRulesAgainstAnsible(t *testing.T) {
	t.Parallel()
	_, theirs, ours := constructedShell(t)
	const rules = `
compose:
  role: tags.Role | lower
  unseen: role ~ '!'
groups:
  web: tags.Role == 'web'
  big-ones: cpu > 4
  2nd: "'b' in taglist"
  composed: role == 'web'
  not_composed: unseen is not defined
  missing: tags.Nope == 'x'
  not_missing: tags.Nope != 'x'
  guarded: tags.Port is defined and tags.Port | int == 22
  public: public_ip | length > 0
  one_backslash: name is match('web-\d+')
  two_backslashes: name is match('web-\\d+')
  searched: name is search('db', ignorecase=true)
  both: cpu > 1 and not name.startswith('web')
  by_name: inventory_hostname == 'h2'
  after_web: "'web' in group_names"
  always: true
  never: false
  wrong_type: name > 1
keyed_groups:
  - {key: tags.Role}
  - {key: tags.Role, prefix: role}
  - {key: tags.Role, prefix: dash, separator: "-"}
  - {key: tags.Role, separator: ""}
  - {key: role, prefix: lower, parent_group: roles}
  - {key: name, prefix: name, parent_group: "of_{{ tags.Role }}"}
  - {key: tags, prefix: tag}
  - {key: tags, prefix: trimmed, trailing_separator: false}
  - {key: tags, prefix: kept, trailing_separator: true}
  - {key: tags, prefix: filled, default_value: none}
  - {key: tags, prefix: dotted, separator: "."}
  - {key: taglist, prefix: list}
  - {key: taglist, prefix: listed, default_value: blank}
  - {key: ports, prefix: port}
  - {key: public_ip, prefix: public}
  - {key: public_ip, prefix: reach, default_value: private}
  - {key: nul, prefix: nul}
  - {key: nul, prefix: nul, default_value: unset}
  - {key: empty, prefix: empty}
  - {key: tags.Nope, prefix: nope}
  - {key: tags.Nope, prefix: nope, default_value: unset}
  - {key: "tags.Nope | default('x')", prefix: fallback}
  - {key: "cpu | string", prefix: cpu}
  - {key: "tags.Groups.split(',')", prefix: split}
  - {key: "nics | map(attribute='ip') | list", prefix: nic, parent_group: all-nics}
`
	for _, more := range []string{"", "leading_separator: false"} {
		want, r := theirs(rules+more), ours(rules+more)
		if r.Code != 0 {
			t.Fatal(r.Stderr)
		}
		for host, got := range resolve(t, r.Stdout) {
			if diff := cmp.Diff(want[host].Groups, got.Groups); diff != "" {
				t.Errorf("%s with %q, Ansible's groups against ours:\n%s", host, more, diff)
			}
		}
	}
}
