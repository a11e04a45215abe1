package check

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/diff"
	"github.com/tf-inventory/tf-inventory/inventory"
)

func loaded(t *testing.T, settings string) *config.Config {
	c, err := config.Parse([]byte("plugin: tf-inventory\n"+settings), "c.yml", nil, nil)
	testenv.Check(t, err)
	return c
}

func inventoryOf(t *testing.T, settings string) (*inventory.Inventory, error) {
	built, err := build.ReadAndMap(t.Context(), loaded(t, settings), nil)
	testenv.Check(t, err)
	return built.Inventory, built.Refused()
}

var quotedLine = regexp.MustCompile(`"([a-z_]+: [^"]+)"`)

// Each line that a finding offers must end that finding, and change only what it is about.
func TestFollowingTheHintOfAFinding(t *testing.T) {
	proxy := fleet.Machine("dbproxy1", "i-3", "10.0.0.3")
	machines := fleet.Machines(fleet.Machine("db1", "i-1", "10.0.0.1"), proxy)
	for name, c := range map[string]struct {
		settings, site, state string
		want                  []string // what differs after each line
	}{
		"a play without hosts": {"", "- hosts: dbservers\n- hosts: [db1, dbproxy1]", machines, []string{"~ db1: changed\n    joined: dbservers\n1 changed.\n", "No differences.\n"}},
		"an empty group":       {"groups: {canary: \"tags.Name == 'x'\"}\n", "", machines, []string{"No differences.\n"}},
		"no address":           {"", "", fleet.Lines(`libvirt_domain.a {"name": "a1", "running": true}` + "\n" + `aws_instance.b {"private_ip": "10.0.0.1"}`), []string{"No differences.\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			testenv.InTree(t, tree{"terraform.tfstate": c.state, "site.yml": c.site, ".git/HEAD": ""})
			job := Job{}
			if c.site != "" {
				job.Playbooks = []string{"site.yml"}
			}
			findings, err := job.Run(t.Context(), loaded(t, c.settings))
			testenv.Check(t, err)
			before, _ := inventoryOf(t, c.settings)
			var got []string
			for _, line := range quotedLine.FindAllStringSubmatch(findings[0].Remedy, -1) {
				left, err := job.Run(t.Context(), loaded(t, c.settings+line[1]))
				testenv.Equal(t, []any{line[1], left, err}, "["+line[1]+" [] <nil>]")
				after, _ := inventoryOf(t, c.settings+line[1])
				got = append(got, diff.Compare(before, after).Text(false))
			}
			testenv.Equal(t, got, fmt.Sprint(c.want))
		})
	}
}

func TestTheHintForAnAddressKeepsThatAddress(t *testing.T) {
	db := fleet.Object{"id": "i-1", "private_ip": "10.0.0.1", "public_ip": "203.0.113.1", "tags": fleet.Object{"Name": "db"}}
	for _, address := range []string{"10.0.0.1", "203.0.113.1"} {
		testenv.InTree(t, tree{"terraform.tfstate": fleet.Machines(db), "group_vars/all.yml": "db_host: " + address, ".git/HEAD": ""})
		findings, err := Job{}.Run(t.Context(), loaded(t, ""))
		testenv.Check(t, err)
		path := regexp.MustCompile(`hostvars\['db']\.(\S+) `).FindStringSubmatch(findings[0].Remedy)[1]
		inv, _ := inventoryOf(t, "compose: {followed: "+path+"}")
		testenv.Equal(t, inv.Host("db").Vars.Text("followed"), address)
	}
}

// Each choice that a refusal offers must end it, and leave the hosts that were right as they were.
func TestFollowingTheHintOfARefusal(t *testing.T) {
	const web = `aws_instance.web {"id": "i-1", "private_ip": "10.0.0.1", "tags": {"Name": "web-1"}}` + "\n"
	withOutputs := func(state, outputs string) string { return strings.Replace(state, "{", `{"outputs": `+outputs+",", 1) }
	for name, c := range map[string]struct {
		settings string
		files    tree
		choices  [][]string // the lines of each, which the refusal must contain
		want     []string   // the hosts after each
	}{
		"a pool": {"", tree{"terraform.tfstate": fleet.Lines(web + `aws_autoscaling_group.g {"id": "g", "desired_capacity": 1}`)},
			[][]string{{"pools: ignore"}, {"pools: warn"}}, []string{"web-1", "web-1"}},
		"an unknown type": {"", tree{"terraform.tfstate": fleet.Lines(web + `acme_server.a {"name": "a1", "ip": "10.0.0.2"}`)},
			[][]string{{"resource_types: {acme_server: {name: name, private_ip: ip}}"}, {"resource_types: {acme_server: null}"}}, []string{"a1 web-1", "web-1"}},
		"a sensitive output": {"", tree{"terraform.tfstate": withOutputs(fleet.Lines(web), `{"db": {"sensitive": true, "value": {"ansible_host": "10.0.0.2"}}}`)},
			[][]string{{"outputs: [db]", "hosts_from: [outputs, resources]"}, {"hosts_from: [resources]"}}, []string{"db web-1", "web-1"}},
		"plain addresses": {"sources: [a, b]\n", tree{"a/terraform.tfstate": fleet.Lines(web), "b/terraform.tfstate": withOutputs(fleet.Lines(`random_id.a {}`), `{"dns": {"value": "10.0.0.53"}}`)},
			[][]string{{"outputs: [dns]", "hosts_from: [outputs, resources]"}, {"hosts_from: [resources]"}}, []string{"dns web-1", "web-1"}},
		"a lost suffix": {"sources: ['{env}/terraform.tfstate']\n", tree{"prod/terraform.tfstate": fleet.Lines(web), "host_vars/web-1-prod.yml": "a: 1"},
			[][]string{{`hostnames: ["inventory_hostname ~ '-' ~ tf.env"]`}}, []string{"web-1-prod"}},
	} {
		t.Run(name, func(t *testing.T) {
			testenv.InTree(t, c.files)
			before, refusal := inventoryOf(t, c.settings)
			for i, lines := range c.choices {
				for _, line := range lines {
					testenv.Has(t, refusal, line)
				}
				after, err := inventoryOf(t, c.settings+strings.Join(lines, "\n"))
				testenv.Check(t, err)
				testenv.Equal(t, inventory.NewView(after, inventory.Surroundings{}).Members(inventory.All), "["+c.want[i]+"]")
				for _, h := range diff.Compare(before, after).Hosts {
					if len(h.Variables)+len(h.Left) > 0 {
						t.Errorf("%v changes %+v", lines, h)
					}
				}
			}
		})
	}
}

func TestAnExclusionThatMatchesNothingIsAFinding(t *testing.T) {
	testenv.Equal(t, findingsOf(t, "members: {g: [web1, 'cache*', '!old-*']}", nil), "c.yml:2: unused-rule !old-*")
}
