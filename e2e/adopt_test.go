//go:build linux

package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/inventory"
)

func TestAdoptARepository(t *testing.T) {
	t.Parallel()
	for name, prefix := range ansibles {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sh := newSSHShell(t, prefix+"ansible-playbook")
			server := newSSHD(sh, "server").start()
			// Nothing listens on 127.0.0.9, so the jump and the kind of address must both be kept.
			writeState(sh.In("infra"), ec2("gate", "i-0000000001", "127.0.0.1", "127.0.0.9"), ec2("app", "i-0000000002", "127.0.0.8", "127.0.0.1"))
			sh.Write("inventory/hosts.ini", fmt.Sprintf(`[edge]
gate ansible_host=127.0.0.1
[backend]
app ansible_host=127.0.0.1 shard=3 ansible_ssh_common_args='-o ProxyCommand="ssh -W %%h:%%p -p %d -i \"%s\" gate"'
[site:children]
edge
backend
[all:vars]
ansible_port=%[1]d
ansible_ssh_private_key_file=%[2]s
gate_inside=tcp://127.0.0.9:80
`, server.port, server.key))
			sh.Write("inventory/group_vars/site.yml", "colour: blue")
			sh.Write("inventory/host_vars/app.yml", "size: large")
			sh.Write("ansible.cfg", "[defaults]\ninventory = inventory/hosts.ini\nremote_user = "+server.user)
			sh.Write("site.yml", `- hosts: site
  gather_facts: false
  tasks:
    - ansible.builtin.copy:
        dest: "{{ playbook_dir }}/{{ inventory_hostname }}.txt"
        content: "{{ colour }} {{ size | default('-') }} {{ shard | default(0) + 1 }} {{ gate_inside }} {{ groups.site[0] }}"
`)
			sh.Expect(0, "tf-inventory init --from inventory/hosts.ini", "are as before", "set: inventory = inventory/tf-inventory",
				"Next: ansible-playbook -i inventory/tf-inventory site.yml")
			sh.Expect(0, "cat inventory/tf-inventory", "bastion: gate").Lacks(t, "127.0.0.")
			sh.Expect(0, "ansible-playbook -i inventory/tf-inventory site.yml").Lacks(t, "WARNING")
			testenv.Equal(t, sh.Read("gate.txt"), "blue - 1 tcp://127.0.0.9:80 gate")
			testenv.Equal(t, sh.Read("app.txt"), "blue large 4 tcp://127.0.0.9:80 gate")
			sh.Expect(0, "tf-inventory explain --config inventory/tf-inventory --playbook site.yml", "1 play checked")
		})
	}
}

// A drawer writes inventories at random. Each has names of its own, so that one run of Ansible reads many.
type drawer struct {
	*rand.Rand
	prefix string
}

func (d drawer) one(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d drawer) host() string {
	return d.prefix + d.one("a", "b", "c.example.com", "d[1:3]", "e[01:10:4]", "f[a:c].lan", "g[1:2]x[0:1]", "a:2222", "h[8:10]:22")
}

func (d drawer) ini() string {
	value := func() string {
		return d.one("1", "-2", "1.5", "007", "0x1f", "1e3", "True", "true", "None", "text", `"two words"`, `'"quoted"'`, `"'1'"`, `"[1, 'a']"`,
			`"{'k': [None]}"`, "a=b", "10.0.0.1", "1_000", `""`, "é", "x#y", "1,2", `a\ b`)
	}
	var lines []string
	for group := range 4 {
		name := fmt.Sprint(d.prefix, "group", group)
		lines = append(lines, "["+name+"]"+d.one("", " # remark"), d.one("", "# remark", "; remark"))
		for range d.IntN(3) {
			line := d.one("", "  ") + d.host()
			for range d.IntN(3) {
				line += d.one(" ", "\t") + d.one("x", "y", "z") + "=" + value()
			}
			lines = append(lines, line+d.one("", " # remark"))
		}
		if d.IntN(2) == 0 {
			lines = append(lines, "["+name+":vars]", d.one("x", "y", "w")+d.one("=", " = ")+value())
		}
		if group < 3 && d.IntN(2) == 0 {
			lines = append(lines, "["+name+":children]", fmt.Sprint(d.prefix, "group", group+1+d.IntN(3-group)))
		}
	}
	return strings.Join(lines, d.one("\n", "\r\n")) + "\n"
}

func (d drawer) yaml() string {
	vars := func() string {
		value := d.one("1", "1.5", "010", "0x1f", "yes", "Off", "~", "text", `"1"`, "[1, a]", "{k: [null]}", "1_000", "1e3", "''", "y")
		return "{" + d.one("x", "y1", "z") + ": " + value + "}"
	}
	var text strings.Builder
	for group := range 4 {
		fmt.Fprintf(&text, "%sgroup%d:\n  vars: %s\n  hosts:\n", d.prefix, group, vars())
		for range d.IntN(3) {
			fmt.Fprintf(&text, "    %q: %s\n", d.host(), d.one("", vars()))
		}
		if group < 3 && d.IntN(2) == 0 {
			fmt.Fprintf(&text, "  children:\n    %sgroup%d: {hosts: {%q: %s}}\n", d.prefix, group+1+d.IntN(3-group), d.host(), vars())
		}
	}
	return text.String()
}

func TestStaticInventoriesAsAnsibleReadsThem(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"newest", "oldest"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sh := newShell(t, name+"/ansible-inventory").With("ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED=true", "ANSIBLE_DUPLICATE_YAML_DICT_KEY=ignore")
			random := rand.New(rand.NewPCG(7, 11))
			for i := range 100 {
				sh.Write(fmt.Sprintf("drawn/i%03d", i), drawer{random, fmt.Sprint("i", i, "_")}.ini())
				sh.Write(fmt.Sprintf("drawn/y%03d.yml", i), drawer{random, fmt.Sprint("y", i, "_")}.yaml())
			}
			ours, err := static.Load(sh.Path("drawn"))
			testenv.Check(t, err)
			var saved strings.Builder
			testenv.Check(t, ours.WriteJSON(&saved))
			theirs := sh.Run("ansible-inventory -i drawn --list")
			if diff := cmp.Diff(resolve(t, theirs), resolve(t, saved.String())); diff != "" {
				t.Errorf("- Ansible, + ours:\n%s", diff)
			}
			listed, err := inventory.ParseJSON([]byte(theirs))
			testenv.Check(t, err)
			theirView := inventory.NewView(listed, inventory.Surroundings{})
			for _, g := range ours.Groups {
				// Ansible 2.14 sorts what it lists.
				got, want := inventory.NewView(ours.Inventory, inventory.Surroundings{}).Members(g.Name), theirView.Members(g.Name)
				if name == "newest" && !slices.Equal(got, want) {
					t.Errorf("%s has %v, and in Ansible %v", g.Name, got, want)
				}
			}
		})
	}
}

func TestAnOldInventoryMayComeThroughAPipe(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.Copy("testdata/tfstate/aws.tfstate", "terraform.tfstate")
	sh.Expect(0, "echo front ansible_host=203.0.113.10 | tf-inventory init --from /dev/stdin --config adopted", "1 host: front")
}
