package initialize

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestEachWayToStart(t *testing.T) {
	type tree = map[string]string
	const old = "[front]\nweb-1 ansible_host=10.0.0.1\nweb-2 ansible_host=10.0.0.2\n"
	const web = `aws_instance.web {"id": "i-1", "private_ip": "10.0.0.1", "tags": {"Name": "web-1"}}` + "\n"
	prod := fleet.Machines(fleet.Machine("web-1", "i-8", "10.8.0.1"), fleet.Machine("web-2", "i-9", "10.8.0.2"))
	renders := fleet.Lines(web + `local_file.inventory {"filename": "hosts.ini", "content": "[front]\nalpha ansible_host=10.0.0.1\n"}`)
	router, err := os.ReadFile(filepath.Join(testenv.Root(), "testdata/sakura/v2-router/terraform.tfstate"))
	testenv.Check(t, err)
	for name, c := range map[string]struct {
		files tree
		job   Job
		want  []string
	}{
		"the paired directory": {tree{"e/dev/terraform.tfstate": state, "e/prod/terraform.tfstate": prod, "hosts": old}, Job{From: "hosts"},
			[]string{"sources:\n  - e/dev\n\n"}},
		"the paired value": {tree{"e/dev/terraform.tfstate": state, "e/prod/terraform.tfstate": prod, "hosts": old}, Job{From: "hosts", Sources: []string{"e/{env}"}},
			[]string{`select: ["env=dev"]`}},
		"the paired value and the user's": {tree{"e/dev/eu/terraform.tfstate": state, "e/prod/eu/terraform.tfstate": prod, "hosts": old},
			Job{From: "hosts", Sources: []string{"e/{env}/{region}"}, Flags: flag("select", "region=eu")}, []string{"env=dev", "region=eu"}},
		"the only value": {tree{"e/dev/terraform.tfstate": state, "hosts": old}, Job{From: "hosts", Sources: []string{"e/{env}"}},
			[]string{`select: ["env=dev"]`}},
		"the sources of an earlier config": {tree{"a/terraform.tfstate": state, "b/terraform.tfstate": state, "inv/hosts": old, "tf-inventory": "plugin: tf-inventory\nsources: [b]\n"},
			Job{From: "inv/hosts"}, []string{"sources:\n  - ../b\n\n"}},
		"an output": {tree{"terraform.tfstate": fleet.Lines(web + "output.a 1\n" + `output.ini "[front]\nalpha ansible_host=10.0.0.1\n"`)},
			Job{From: "output.ini"}, []string{"It finds 1 host: alpha"}},
		"the paired match": {tree{"e/dev/terraform.tfstate": state, "e/prod/terraform.tfstate": prod, "hosts": old}, Job{From: "hosts", Sources: []string{"e/*"}},
			[]string{"sources:\n  - e/dev\n"}},
		"the paired workspace": {tree{"main.tf": "", "terraform.tfstate.d/dev/terraform.tfstate": state, "terraform.tfstate.d/prod/terraform.tfstate": prod, "hosts": old},
			Job{From: "hosts", Sources: []string{"."}, Flags: flag("workspace", "*")}, []string{"workspace: dev", "are as before"}},
		"nothing pairs": {tree{"terraform.tfstate": state, "hosts": "nas"}, Job{From: "hosts"}, []string{"so nothing was written"}},
		"no hosts":      {tree{"terraform.tfstate": state, "hosts": "[web]"}, Job{From: "hosts"}, []string{"hosts has no hosts", "omit --from"}},
		"a directory that Ansible loads": {
			tree{"terraform.tfstate": state, "inv/hosts": old, "inv/hosts.bak": "", "inv/cloud.yml": "plugin: x", "ansible.cfg": "[defaults]\ninventory = inv", "site.yml": "- hosts: front"},
			Job{From: "inv"}, []string{
				"were skipped, so what they add was not compared:\n  inv/cloud.yml", "tf-inventory check --config inv/tf-inventory site.yml\n",
				"Next: mv inv/hosts inv/hosts.bak.bak && ansible-playbook -i inv/tf-inventory site.yml\n", "sources:\n  - ..\n",
			}},
		"a file that Ansible loads": {tree{"terraform.tfstate": state, "hosts": old, "ansible.cfg": "[defaults]\ninventory = hosts"}, Job{From: "hosts"},
			[]string{"Without -i, Ansible still loads hosts.", "set: inventory = tf-inventory\n", "in CI: tf-inventory check\n"}},
		"an edited config elsewhere": {tree{"infra/terraform.tfstate": state, "inv/hosts": old, "tf-inventory": "plugin: tf-inventory\nsources: [infra]\n"}, Job{From: "inv/hosts"},
			[]string{"still read ./tf-inventory", "  - ../infra\n"}},
		"a plain config elsewhere": {tree{"terraform.tfstate": state, "inv/hosts": old, "tf-inventory": "#!/usr/bin/env tf-inventory\nplugin: tf-inventory\nsources:\n  - .\n"},
			Job{From: "inv/hosts"}, []string{"Removed ./tf-inventory, which a plain init wrote, as inv/tf-inventory takes its place."}},
		"a resource":       {tree{"terraform.tfstate": renders}, Job{From: "local_file.inventory"}, []string{"It finds 1 host: alpha"}},
		"another resource": {tree{"terraform.tfstate": renders}, Job{From: "local_file.typo"}, []string{"these render an inventory: local_file.inventory"}},
		"no such output":   {tree{"terraform.tfstate": state}, Job{From: "output.hosts"}, []string{"which renders no inventory"}},
		"no such file":     {tree{"terraform.tfstate": state}, Job{From: "typo.ini"}, []string{"--from takes the path"}},
		"a cloud's plugin": {tree{"terraform.tfstate": state, "inv/aws_ec2.yml": "plugin: aws_ec2\nprofile: p\nhostnames: ['tag:Name']", "site.yml": "- hosts: typo"}, Job{From: "inv"},
			[]string{"Wrote inv/tf-inventory from inv/aws_ec2.yml.\n  profile: left out", "It finds 2 hosts: web-1, web-2", "Check the rules that should make their groups."}},
		"a plugin before the apply": {tree{"main.tf": "", "aws_ec2.yml": "plugin: aws_ec2"}, Job{From: "aws_ec2.yml"}, []string{"It finds no hosts yet", "compat: aws_ec2\n"}},
		"a plugin's broken rule":    {tree{"terraform.tfstate": state, "a.yml": "plugin: aws_ec2\nfilters: {launch-time: x}"}, Job{From: "a.yml"}, []string{"a.yml cannot be converted"}},
		"HashiCorp's plugin":        {tree{"a.yml": "plugin: hashicorp.terraform.tfc_inv\norganization: acme\nworkspace: app"}, Job{From: "a.yml"}, []string{"Wrote ./tf-inventory from a.yml.", "acme"}},
		"another plugin":            {tree{"a.yml": "plugin: community.vmware.vm"}, Job{From: "a.yml"}, []string{"only the files of aws_ec2"}},
		"a pool": {tree{"terraform.tfstate": fleet.Lines(web + `aws_autoscaling_group.g {"desired_capacity": 1}`)}, Job{},
			[]string{"as a flag: tf-inventory init --pools=live, or tf-inventory init --pools=ignore"}},
		"an unknown type": {tree{"terraform.tfstate": fleet.Lines(web + `acme_vm.x {"name": "x", "ip": "10.0.0.7"}`)}, Job{},
			[]string{"It finds 2 hosts", "Check these lines", "# Instead, if it is not a machine: resource_types: {acme_vm: null}\nresource_types:\n  acme_vm: {"}},
		"offers": {tree{"terraform.tfstate": string(router)}, Job{}, []string{
			"uncomment address in ./tf-inventory", "# A router forwards a public port to fwd-1, fwd-2, nat-1.", "uncomment ssh_from_state", "#   the user ubuntu to dhcp-1, ",
		}},
		"a plugin's file": {tree{"terraform.tfstate": state}, Job{Target: "inv/a.yml"}, []string{"plugin: tf_inventory.core.state\nsources:\n  - ..\n", "install-plugin"}},
	} {
		t.Run(name, func(t *testing.T) {
			files := tree{".git/HEAD": ""}
			maps.Copy(files, c.files)
			testenv.InTree(t, files)
			got := fmt.Sprintln(c.job.Run(t.Context()))
			for _, config := range []string{"tf-inventory", "inv/tf-inventory", "inv/a.yml"} {
				text, _ := os.ReadFile(config)
				got += string(text)
			}
			for _, want := range c.want {
				testenv.Has(t, got, want)
			}
		})
	}
}

func TestWithWildcard(t *testing.T) {
	for want, dirs := range map[string][]string{"e/{env}": {"e/a", "e/b"}, "{env}/x/*": {"a/x/c", "b/x/d"}, "": {"a", "b/c"}} {
		testenv.Equal(t, withWildcard(dirs), want)
	}
	testenv.Equal(t, withWildcard([]string{"../a", "b/a"}), "")
}
