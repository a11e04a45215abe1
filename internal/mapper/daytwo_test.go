package mapper_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// listed spells the warnings and the inventory of states, or their error.
func listed(rules mapping.Rules, states ...string) string {
	var texts [][]byte
	for _, lines := range states {
		texts = append(texts, []byte(fleet.Lines(lines)))
	}
	rules.AutoGroups = []string{"resource"}
	result, err := build(rules, nil, texts...)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(result.Warnings, " ", sketch(result.Inventory))
}

func TestDayTwo(t *testing.T) {
	const (
		web  = `aws_instance.web {"id": "i-1", "public_ip": "192.0.2.1", "tags": {"Name": "web-1"}}` + "\n"
		eip  = `aws_eip.web {"instance": "i-1", "public_ip": "192.0.2.99"}` + "\n"
		pool = `aws_autoscaling_group.g {"desired_capacity": 1, "tag": [{"key": "%s"}]}`
	)
	moved := strings.Replace(web, "aws_instance.web", "aws_instance.front", 1)
	for name, c := range map[string]struct {
		rules  mapping.Rules
		states []string
		want   string
	}{
		"a pool":                 {states: []string{web + fmt.Sprintf(pool, "Role")}, want: `or "pools: ignore" to leave them out, or "pools: warn"`},
		"a pool and allow_empty": {rules: mapping.Rules{AllowEmpty: true}, states: []string{fmt.Sprintf(pool, "Role")}, want: "would be missing"},
		"a pool of Kubernetes":   {states: []string{web + fmt.Sprintf(pool, "eks:cluster-name")}, want: "[] web-1("},
		"a pool of kubeadm":      {states: []string{web + fmt.Sprintf(pool, "kubernetes.io/cluster/a")}, want: "would be missing"},

		"a machine in two states":  {states: []string{web, moved}, want: "is also aws_instance.front in B] web-1(host=192.0.2.1) @front[web-1] @web[web-1]"},
		"by either address":        {rules: mapping.Rules{Rename: map[string]string{"aws_instance.front": "x"}}, states: []string{web, moved}, want: "in B] x(host"},
		"one id at two addresses":  {states: []string{web, strings.Replace(moved, "2.1", "2.2", 1)}, want: "[] web-1-front(host=192.0.2.2) web-1-web("},
		"two ids at one address":   {states: []string{web, strings.Replace(moved, "i-1", "i-2", 1)}, want: "although they are of different states"},
		"a declared lost address":  {states: []string{web + eip + `ansible_host.a {"name": "a", "variables": {"ansible_host": "192.0.2.1"}}`}, want: "instead] a(host=192.0.2.99)"},
		"the same as a name":       {states: []string{web + eip + `ansible_host.a {"name": "192.0.2.1"}`}, want: "instead] 192.0.2.1(host=192.0.2.99)"},
		"a name that joins":        {states: []string{`ansible_host.a {"name": "192.0.2.1, 192.0.2.2"}`}, want: "ansible_host.a joins several addresses"},
		"a name with a space":      {states: []string{`ansible_host.a {"name": "my host"}`}, want: "[] my host"},
		"called localhost":         {states: []string{`proxmox_vm_qemu.a {"name": "LocalHost.localdomain"}`}, want: "(host=LocalHost.localdomain.invalid)"},
		"called by a number":       {states: []string{`proxmox_vm_qemu.a {"name": "0x7f.1"}`}, want: "(host=0x7f.1.invalid)"},
		"renamed to a number":      {rules: mapping.Rules{Hostnames: []string{"vmid"}}, states: []string{`proxmox_vm_qemu.a {"name": "a.1", "vmid": 101}`}, want: "101(host=101.invalid)"},
		"names that match nothing": {rules: mapping.Rules{Members: map[string][]string{"db": {"pg", "pg-*", "!tag_Off_true", "web"}}}, states: []string{web}, want: "[members.db: nothing matches pg, tag_Off_true."},
		"a dead exclusion":         {rules: mapping.Rules{Members: map[string][]string{"db": {"web", "!aws_instance.x[0]"}}}, states: []string{web}, want: "so the group would be too wide"},
		"a group that is empty":    {rules: mapping.Rules{Members: map[string][]string{"db": {"spare"}, "spare": {}}}, states: []string{web}, want: "[] web-1"},
		"a dead key":               {rules: mapping.Rules{Rename: map[string]string{"aws_instance.old": "x"}}, states: []string{web}, want: "[rename: nothing matches aws_instance.old."},
		"rules without hosts": {
			rules:  mapping.Rules{AllowEmpty: true, Outputs: []string{"o"}, Filter: "typo", Rename: map[string]string{"a": "b"}, Compose: map[string]string{"ansible_user": "typo"}},
			states: []string{""}, want: "[] ",
		},
	} {
		t.Run(name, func(t *testing.T) { testenv.Has(t, listed(c.rules, c.states...), c.want) })
	}
}

func TestANewIndexNeverComesFirst(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfNDistinct(rapid.StringMatching(`[a-c]{1,2}-[0-9]{1,2}`), 3, 14, rapid.ID).Draw(t, "names")
		sizes := map[string]int{}
		var estate []fleet.Instance
		var firsts []string
		for i, name := range names {
			resource := []string{"x", "y"}[i%2]
			in := fleet.Instance{Type: "aws_instance", Name: resource, Attributes: obj{"private_ip": fmt.Sprint("10.0.0.", i+1), "tags": obj{"Name": name}}}
			if resource == "x" {
				in.Key = sizes[resource]
			} else {
				in.Module = fmt.Sprintf("module.m[%d]", sizes[resource]*2)
			}
			sizes[resource]++
			estate = append(estate, in)
			result, err := build(mapping.Rules{Members: map[string][]string{"both": {"type_*"}}}, nil, fleet.Of(estate...).Bytes(fleet.V4))
			if err != nil {
				t.Fatal(err)
			}
			var now []string
			for _, group := range []string{"all", "x", "y", "type_aws_instance", "both"} {
				now = append(now, append(inventory.NewView(result.Inventory, inventory.Surroundings{}).Members(group), "")[0])
			}
			if i > 1 && !slices.Equal(now, firsts) {
				t.Fatalf("%s moved the first hosts from %v to %v", name, firsts, now)
			}
			firsts = now
		}
	})
}
