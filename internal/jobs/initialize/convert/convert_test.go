package convert

import (
	"os"
	"strings"
	"testing"

	tfinventory "github.com/tf-inventory/tf-inventory"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func converted(t *testing.T, head, text string) string {
	t.Helper()
	testenv.InTree(t, map[string]string{"old.yml": text})
	document := documentOf(head)
	start := document.String()
	notes, err := Open("old.yml").Convert(document)
	if err != nil {
		return err.Error()
	}
	return strings.TrimPrefix(document.String(), start) + strings.Join(notes, "\n")
}

func documentOf(head string) *config.Document {
	document := config.NewDocument(false)
	for _, setting := range config.LinesAsSettings([]string{head}) {
		document.Set(setting.Key, setting.Value, "")
	}
	document.Pin()
	return document
}

func TestACloudsFile(t *testing.T) {
	testenv.Equal(t, converted(t, "\npools: live\n", `
plugin: amazon.aws.aws_ec2
# aws_secret_key: top-secret
aws_secret_key: !vault top-secret
cache: true
pools: warn
regions: [a]
regions: [b]
typo: 1
compose:
  ansible_host: private_ip_address
  ansible_password: "'top-secret'"
  ansible_ssh_private_key_file: ~/.ssh/key
`), `compat: aws_ec2
regions: [b]
compose:
  ansible_host: private_ip_address
typo: left out, as aws_ec2 has no such key and ignores it
compose.ansible_password: left out, as it looks like a secret. Put it in group_vars/, encrypted with ansible-vault
compose.ansible_ssh_private_key_file: left out, as it is not an expression, so the plugin did not set it either. Put plain text in "vars"
aws_secret_key, cache: left out, as no credential, endpoint or cache is copied`)
}

func TestOtherFilesAreNotOpened(t *testing.T) {
	testenv.InTree(t, map[string]string{"a.yml": "plugin: constructed", "b.yml": "all: {hosts: {a: }}", "c": "[web]\na"})
	for _, name := range []string{"a.yml", "b.yml", "c", "missing"} {
		testenv.Equal(t, Open(name) == nil, "true")
	}
}

const hcp = "plugin: hashicorp.terraform.tfc_inv\norganization: acme\n"

func TestHCPSources(t *testing.T) {
	for text, want := range map[string]string{
		"workspace: prod\ntfe_address: https://tfe.example.com":                        `- "remote://tfe.example.com/acme/prod"`,
		"workspace_filters: {name_search: web}":                                        `/acme/*web*"`,
		"workspace_filters: {tags: [a]}":                                               "workspaces: {tags: [a]}",
		"workspace_filters: {exclude_tags: [a]}":                                       "workspace_filters.exclude_tags has no counterpart",
		"workspace_id: ws-1":                                                           "workspace_id has no counterpart\n  hint: add the workspace",
		"workspace: a\nhostvars_prefix: tf_":                                           "hostvars_prefix has no counterpart",
		"workspace: a\nsource: outputs\nhosts_from: {output: vms, type: list(object)}": "hosts_from: [outputs]\noutputs: [vms]\n",
	} {
		testenv.Has(t, converted(t, "", hcp+text), want)
	}
}

func TestHCPNamesAndFilters(t *testing.T) {
	state := fleet.Lines(`
		aws_instance.a {"id": "i-1", "instance_type": "t3.small", "tags": {"Name": "web", "Env": "prod"}}
		aws_instance.b {"id": "i-2", "instance_type": "t3.small", "instance_state": "stopped", "tags": {}}
		aws_instance.c {"id": "i-3", "instance_type": "t3.small", "tags": {"Env": "dev"}}
		aws_instance.d {"id": "i-4", "instance_type": "m5.large"}`)
	state = strings.Replace(state, `"name": "b", "instances": [{`, `"name": "b", "instances": [{"index_key": "x", `, 1)
	testenv.InTree(t, map[string]string{"terraform.tfstate": state, "old.yml": hcp + `
hostnames: [{name: "tag:Name", prefix: "tag:Env", separator: "-"}]
include_filters: [{instance_type: t3.small}]
exclude_filters: [{tags.Env: dev}]`})
	const head = "plugin: tf-inventory\nsources: [.]\n"
	document := documentOf(head)
	_, err := Open("old.yml").Convert(document)
	testenv.Check(t, err)
	testenv.Check(t, os.WriteFile("new.yml", []byte(document.String()), 0o600))
	loaded, err := tfinventory.LoadConfig("new.yml")
	testenv.Check(t, err)
	built, err := loaded.Build(t.Context())
	testenv.Check(t, err)
	var names []string
	for _, h := range built.Inventory.Hosts {
		names = append(names, h.Name)
	}
	testenv.Equal(t, names, "[aws_instance_b_x prod-web]")
}
