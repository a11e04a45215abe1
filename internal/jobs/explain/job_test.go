package explain

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

const header = "#!/usr/bin/env tf-inventory\nplugin: tf-inventory\n"

func explained(t *testing.T, j Job, files map[string]string) string {
	testenv.InTree(t, files)
	c, err := config.Load(config.Find(""), nil)
	testenv.Check(t, err)
	text, _, err := j.Run(t.Context(), c)
	if err != nil {
		return err.Error()
	}
	return text
}

func TestTheOverviewOfTwoStates(t *testing.T) {
	testenv.Equal(t, explained(t, Job{}, map[string]string{
		"tf-inventory": header + "sources: [app, out.json]\nrename: {gone: x}\nhosts_from: [resources, outputs]",
		"app/terraform.tfstate": fleet.Lines(`
			aws_instance.a {"id": "a", "private_ip": "10.0.0.1", "tags": {"Name": "a-1"}}
			aws_instance.b {"id": "b", "private_ip": "10.0.0.1", "tags": {"Name": "b-1"}}
			aws_instance.c {"id": "c", "tags": {"Name": "c-1"}}
			acme_vm.x {}
			acme_vm.y {}`),
		"out.json": `{"db": {"value": {"ansible_host": "10.0.0.2"}, "type": "x", "sensitive": false}}`,
	}), `Config: tf-inventory

Sources
  app/terraform.tfstate  local backend, workspace default, serial 0, 5 resources, 0 outputs
  out.json               outputs, 0 resources, 1 output

Hosts (3)
  a-1  10.0.0.1  aws_instance.a in app/terraform.tfstate
  b-1  10.0.0.1  aws_instance.b in app/terraform.tfstate
  db   10.0.0.2  output.db in out.json

Hosts reached by name only (1)
  c-1  aws_instance.c in app/terraform.tfstate  the state has no address for it, so its name must resolve

Keys and rules that apply to no host (1)
  rename: gone  it matches nothing

Not a host: unknown type (1)
  acme_vm.x in app/terraform.tfstate  if it is a machine, add to the config: resource_types: {acme_vm: {}}

Hosts that share an address and port
  10.0.0.1 port 22  a-1, b-1

Warnings
  app/terraform.tfstate: acme_vm.x is named like a machine, but is not a host, as its type is unknown. Set "resource_types: {acme_vm: {}}" if it is one, or "resource_types: {acme_vm: null}" if it is not
  rename: nothing matches gone. Correct or remove it, unless an apply is about to create it

Errors that stop a listing
  app/terraform.tfstate: a-1, b-1 would all be reached at 10.0.0.1, port 22
    hint: if the state is out of date, run terraform apply -refresh-only. Otherwise choose another "address", or set "host_vars: {b-1: {ansible_host: ADDRESS}}"
`)
}

func TestALongOverviewIsShortened(t *testing.T) {
	for _, c := range []struct {
		hosts int
		job   Job
		shown string
	}{{60, Job{}, "60"}, {61, Job{}, "40"}, {61, Job{All: true}, "61"}} {
		text := explained(t, c.job, map[string]string{"terraform.tfstate": string(fleet.AWS(c.hosts, fleet.Shape{}).Bytes(fleet.V4))})
		testenv.Equal(t, strings.Count(text, "aws_instance."), c.shown)
		testenv.Equal(t, strings.Contains(text, "and 21 more (--all"), fmt.Sprint(c.shown == "40"))
	}
}

func TestAnOverviewWithoutHostsPointsToTerraform(t *testing.T) {
	files := map[string]string{".git/HEAD": "", "terraform.tfstate": fleet.Machines(), "infra/main.tf": ""}
	testenv.Has(t, explained(t, Job{}, files), "\nNo hosts\n\nTerraform files are in: infra\n")
	testenv.Has(t, explained(t, Job{Host: "a"}, files), "as the inventory is empty")
	files["terraform.tfstate"] = fleet.Machines(fleet.Machine("a", "i-1", "10.0.0.1"))
	testenv.Equal(t, strings.Contains(explained(t, Job{}, files), "infra"), "false")
	testenv.Has(t, explained(t, Job{}, nil), "there is no state")
}

func TestWhereAHostComesFrom(t *testing.T) {
	testenv.Equal(t, explained(t, Job{Host: "front"}, map[string]string{
		"tf-inventory":        header + "rename: {web-1: front}\ncompose: {team: tags.Team | default('a'), zone: tags.Zone}",
		"terraform.tfstate":   fleet.Machines(fleet.Machine("web-1", "i-1", "10.0.0.1"), fleet.Machine("db", "i-2", "10.0.0.2")),
		"host_vars/front.yml": "ansible_host: 10.9.9.9",
		"group_vars/all.yml":  "ansible_user: ops",
	}), `front
  aws_instance.web1  in terraform.tfstate  host

Name
  front  tags.Name; then rename

Address
  10.9.9.9  its file in host_vars/

Route
  direct
  ssh -l ops 10.9.9.9

Groups
  type_aws_instance  the resource's type
  web1               the resource's name

Variables
  ansible_host = 10.9.9.9  its file in host_vars/
  ansible_user = ops       group_vars/ or Ansible's config
  team                     compose
  tf                       the state

Rules
  compose.zone  skipped: tags.Zone is undefined
`)
}

func TestPlaybooks(t *testing.T) {
	for plays, want := range map[string]string{
		"[{hosts: web1}, {hosts: all}]": "2 plays checked, and all have hosts.\n",
		"[{hosts: typo}]":               "site.yml:1: Ansible would skip this play",
		"{}":                            "a playbook is a list of plays",
	} {
		files := map[string]string{"terraform.tfstate": fleet.Machines(fleet.Machine("web-1", "i-1", "10.0.0.1")), "site.yml": plays}
		testenv.Has(t, explained(t, Job{Playbooks: []string{"site.yml"}}, files), want)
	}
}

func TestSplitArguments(t *testing.T) {
	testenv.InTree(t, map[string]string{"infra/main.tf": "", "web/tasks/main.yml": "", "state": ""})
	for _, c := range []struct{ args, sources, subject string }{
		{},
		{args: "web", subject: "web"},
		{args: "infra", sources: "infra"},
		{args: "./web", sources: "./web"},
		{args: "state web", sources: "state", subject: "web"},
		{args: "web infra -", sources: "infra -", subject: "web"},
		{args: "a.tfstate b.json e/*", sources: "a.tfstate b.json e/*"},
		{args: "web.example.com", subject: "web.example.com"},
	} {
		sources, subject := SplitArguments(strings.Fields(c.args))
		testenv.Equal(t, strings.Join(sources, " "), c.sources)
		testenv.Equal(t, subject, c.subject)
	}
}

func TestADerivedGroupSaysWhatItIsNamedAfter(t *testing.T) {
	testenv.InTree(t, map[string]string{"terraform.tfstate": fleet.Lines(`
		aws_instance.web {"private_ip": "10.0.0.1", "tags": {"Name": "a"}}
		aws_instance.other {"private_ip": "10.0.0.2", "tags": {"Name": "b", "ansible_groups": "web"}}`)})
	text, _, err := Job{Host: "web"}.Run(t.Context(), &config.Config{})
	testenv.Check(t, err)
	testenv.Equal(t, text, `web: 2 hosts
  a  10.0.0.1  aws_instance.web    in terraform.tfstate
  b  10.0.0.2  aws_instance.other  in terraform.tfstate

Named after
  tags      ansible_groups: web
  resource  web
`)
}
