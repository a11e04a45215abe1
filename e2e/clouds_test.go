//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

// withProviders lets Terraform take providers from those that make tools installs, and from nowhere else.
func withProviders(sh *testenv.Shell) *testenv.Shell {
	mirror := filepath.Join(filepath.Dir(testenv.Tool(sh.T, "cloud/moto_server")), "..", "plugins")
	file := sh.Write(filepath.Join(sh.Home, "terraformrc"), fmt.Sprintf("provider_installation {\n filesystem_mirror { path = %q }\n}\n", mirror))
	return sh.With("TF_CLI_CONFIG_FILE=" + file)
}

// applyToMoto applies a configuration to an AWS on the loopback, and returns the shell that talks to that.
func applyToMoto(t *testing.T, sh *testenv.Shell, configuration string) *testenv.Shell {
	port := freePort(t)
	sh = withProviders(sh).With(
		fmt.Sprint("AWS_ENDPOINT_URL=http://127.0.0.1:", port), "AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_REGION=ap-south-1",
		"ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED=true")
	start(sh, fmt.Sprint(testenv.Tool(t, "cloud/moto_server"), " -H 127.0.0.1 -p ", port))
	sh.Copy(configuration, "main.tf")
	sh.Run("terraform init")
	awaitPort(t, port)
	sh.Run("terraform apply -auto-approve")
	return sh
}

// awsFiles are for the real plugin and for us. Each also has regions, unless it names its own.
var awsFiles = []string{
	`compose: {id: instance_id}`,
	`{hostnames: ["tag:Name", instance-id], filters: {instance-state-name: running}, compose: {ansible_host: private_ip_address}}`,
	`{regions: [us-east-1], hostnames: [private-ip-address], keyed_groups: [{key: placement.region, prefix: aws}]}`,
	`{hostnames: [instance-id], keyed_groups: [{key: tags, prefix: tag}, {key: instance_type, prefix: type}, {key: architecture}]}`,
	`{filters: {"tag:Role": "w*", instance-type: [t3.micro, m5.large]}, keyed_groups: [{key: tags.Role, separator: ""}]}`,
	`{include_filters: [{"tag:Env": prod}, {instance-type: t3.micro}], exclude_filters: [{"tag:Name": "db-?"}], hostnames: [private-dns-name]}`,
	`{hostnames: [{name: instance-id, prefix: "tag:Role", separator: "-"}], groups: {up: "state.name == 'running'", front: "'web' in tags.Role"}}`,
	`{hostnames: ["tag:Name | upper"], filters: {tag-key: Name}, compose: {code: state.code, zone: placement.availability_zone, ami: image_id}}`,
	`{hostvars_prefix: aws_, hostnames: [instance-id], compose: {vpc: aws_vpc_id, subnet: aws_subnet_id}, keyed_groups: [{key: aws_tags.Env, prefix: env, parent_group: envs}]}`,
	`{filters: {tag-key: Env}, hostnames: ["tag:Env=dev", "tag:Name"], leading_separator: false, keyed_groups: [{key: "tags.Name.split('-')"}]}`,
	`{hostnames: [instance-id], filters: {"tag:aws:autoscaling:groupName": workers}, compose: {owner: owner_id, first: "network_interfaces[0].private_ip_address"}}`,
	`{use_contrib_script_compatible_ec2_tag_keys: true, filters: {"tag:Name": web-1}, hostnames: [ip-address], compose: {role: ec2_tag_Role, dns: public_dns_name}}`,
}

func TestAWSPluginAndPools(t *testing.T) {
	t.Parallel()
	sh := applyToMoto(t, newShell(t, "terraform", "cloud/ansible-inventory"), "e2e/testdata/moto/main.tf")

	sh.Expect(1, "tf-inventory --list", `aws_autoscaling_group.workers["eu-west-1"]`, "pools: live")
	testenv.Equal(t, strings.Count(hostsOf(sh, "tf-inventory --pools state"), "i-"), "2")
	testenv.Equal(t, strings.Count(hostsOf(sh, "tf-inventory --pools live"), "i-"), "3")

	for i, text := range awsFiles {
		var file map[string]any
		testenv.Check(t, yaml.Unmarshal([]byte(text), &file))
		file["plugin"] = "amazon.aws.aws_ec2"
		if file["regions"] == nil {
			file["regions"] = []string{"eu-west-1", "us-east-1"}
		}
		whole, _ := yaml.Marshal(file)
		theirs, ours := fmt.Sprintf("%d/inventory.aws_ec2.yml", i), fmt.Sprintf("%d/tf-inventory", i)
		sh.Write(theirs, string(whole))
		sh.Run("tf-inventory init --pools live --from " + theirs)
		composed, _ := file["compose"].(map[string]any)
		want := viewOf(sh, theirs, composed)
		if len(want.Hosts) == 0 {
			t.Errorf("%s gives the plugin no hosts", text)
		}
		if difference := cmp.Diff(want, viewOf(sh, ours, composed)); difference != "" {
			t.Errorf("%s: -theirs +ours\n%s", text, difference)
		}
	}
}

type ansibleView struct {
	Hosts  map[string]map[string]any
	Groups map[string][]string // hosts and children
}

// viewOf returns what Ansible makes of an inventory, with only the wanted variables.
func viewOf(sh *testenv.Shell, inventory string, wanted map[string]any) ansibleView {
	var listing map[string]struct {
		Hosts, Children []string
		Hostvars        map[string]map[string]any
	}
	text := regexp.MustCompile(`\{\s*"__ansible_unsafe": (".*")\s*\}`).ReplaceAllString(sh.Run("ansible-inventory --list -i "+inventory), "$1")
	testenv.Check(sh.T, json.Unmarshal([]byte(text), &listing))
	view := ansibleView{Hosts: listing["_meta"].Hostvars, Groups: map[string][]string{}}
	for _, vars := range view.Hosts {
		maps.DeleteFunc(vars, func(name string, _ any) bool { return wanted[name] == nil })
	}
	for name, g := range listing {
		view.Groups[name] = slices.Sorted(slices.Values(slices.Concat(g.Hosts, g.Children)))
	}
	return view
}
