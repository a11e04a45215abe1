package initialize

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/jobs/explain"
	"github.com/tf-inventory/tf-inventory/internal/jobs/list"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/inventory"
)

var state = fleet.Machines(fleet.Machine("web-1", "i-1", "10.0.0.1"), fleet.Machine("web-2", "i-2", "10.0.0.2"))

// written returns the report or the error, and then the config.
func written(t *testing.T, j Job) string {
	report, err := j.Run(t.Context())
	text, _ := os.ReadFile("tf-inventory")
	return fmt.Sprintln(report, err, string(text))
}

func flag(key string, values ...string) []config.Override {
	return []config.Override{{Key: key, Values: values}}
}

func TestPlain(t *testing.T) {
	type tree = map[string]string
	untagged := fleet.Lines(`sakuracloud_server.a {"name": "a"}`)
	for name, c := range map[string]struct {
		files tree
		job   Job
		want  string
	}{
		"here":                     {tree{"terraform.tfstate": state}, Job{}, "sources:\n  - .\n"},
		"next door":                {tree{"infra/terraform.tfstate": state, "infra/main.tf": ""}, Job{}, "sources:\n  - infra\n"},
		"several":                  {tree{"e/a/terraform.tfstate": state, "e/b/terraform.tfstate": state}, Job{}, "tf-inventory init 'e/{env}'"},
		"deeper than an empty one": {tree{"net/terraform.tfstate": fleet.Lines("aws_vpc.main"), "net/main.tf": "", "a/b/c/terraform.tfstate": state, "a/b/c/main.tf": ""}, Job{}, "a/b/c"},
		"only an empty one":        {tree{"net/terraform.tfstate": fleet.Lines("aws_vpc.main"), "net/main.tf": ""}, Job{}, "It finds no hosts yet"},
		"no machines here":         {tree{"terraform.tfstate": fleet.Lines("aws_vpc.main"), "main.tf": "", "app/terraform.tfstate": state}, Job{}, "sources:\n  - app\n"},
		"own machines":             {tree{"terraform.tfstate": untagged, "dev/terraform.tfstate": state}, Job{}, "sources:\n  - .\n"},
		"nothing":                  {nil, Job{}, "no Terraform directory here or nearby"},
		"not applied":              {tree{"main.tf": ""}, Job{}, "It finds no hosts yet"},
		"flags":                    {tree{"terraform.tfstate": state}, Job{Flags: append(flag("lock", "no"), flag("vars", "a={{ b }}", "n=1")...)}, "lock: false\nvars: {a: \"{{ b }}\", n: \"1\"}\n"},
		"a play":                   {tree{"terraform.tfstate": state, "site.yml": "- hosts: webservers"}, Job{}, "# members:\n#   webservers: [\"web-*\"]\n"},
		"a broken playbook":        {tree{"terraform.tfstate": state, "site.yml": "- hosts: web\n  tasks: [a"}, Job{}, "Before your plays can run:\n  site.yml:"},
		"taken":                    {tree{"terraform.tfstate": state, ".tf-inventory.yml": ""}, Job{}, "already exists"},
		"a credential":             {tree{"terraform.tfstate": state}, Job{Flags: flag("backend_config", "secret_key=x")}, "does not write credentials"},
		"a signed URL":             {nil, Job{Sources: []string{"https://127.0.0.1:1/s?sig=x"}}, "does not write credentials"},
		"a password":               {tree{"terraform.tfstate": state}, Job{Flags: flag("vars", "db_pwd=x")}, "db_pwd looks like one"},
	} {
		t.Run(name, func(t *testing.T) {
			files := tree{".git/HEAD": ""}
			maps.Copy(files, c.files)
			testenv.InTree(t, files)
			testenv.Has(t, written(t, c.job), c.want)
		})
	}
}

func TestARemoteStateIsDownloadedOnce(t *testing.T) {
	var downloads atomic.Int32
	server := testenv.Serve(t, func(w http.ResponseWriter, _ *http.Request) {
		downloads.Add(1)
		fmt.Fprint(w, state)
	})
	for _, from := range []string{"", "hosts", "aws_ec2.yml"} {
		testenv.InTree(t, map[string]string{".git/HEAD": "", "hosts": "a ansible_host=10.0.0.1", "aws_ec2.yml": "plugin: amazon.aws.aws_ec2"})
		downloads.Store(0)
		testenv.Has(t, written(t, Job{Sources: []string{server}, From: from}), "It finds ")
		testenv.Equal(t, downloads.Load(), "1")
	}
}

func TestAdoptionReplacesOnlyAPlainConfig(t *testing.T) {
	testenv.InTree(t, map[string]string{".git/HEAD": "", "infra/terraform.tfstate": state, "hosts": "[front]\na ansible_host=10.0.0.1\nb ansible_host=10.0.0.2"})
	t.Setenv("TF_INVENTORY_FILTER", "false")
	testenv.Has(t, written(t, Job{Sources: []string{"infra"}}), "tf-inventory init --from hosts")
	testenv.Has(t, written(t, Job{From: "hosts"}), "It finds 2 hosts: a, b")
	testenv.Has(t, written(t, Job{From: "hosts"}), "already exists")
	text, _ := os.ReadFile("ansible.cfg")
	testenv.Has(t, string(text), "inventory = tf-inventory\n")
}

// secretForms are the ways in which a variable holds a secret. %s is the secret.
var secretForms = []struct{ name, value string }{
	{"become_password", "%s"}, {"db_pwd", "%s"}, {"root_pw", "%s"}, {"psk", "%s"}, {"apiKey", "%s"}, {"db_password", "%s-{{ env }}"},
	{"admin_token", "{{ given | default('%s') }}"}, {"url", "postgres://app:%s@{{ host }}:{{ port }}/db"}, {"repo", "https://x%s@git.test/r"},
	{"blob", "https://a.test/c?sv=1&sig=x%s"}, {"dump", "mysqldump -uroot -p%s shop"}, {"probe", "curl -u ops:%s http://localhost/"},
	{"proxy", "sshpass -p %s ssh gate"}, {"options", "A=1 DB_PASSWORD=%s"}, {"header", "Authorization: Bearer %s"},
	{"pem", "-----BEGIN PRIVATE KEY-----\n%s"},
}

func TestASecretInAnyFormIsWrittenNowhere(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for i := range testenv.Rounds(100) {
		form := secretForms[i%len(secretForms)]
		marker := []string{"", "&", ",", ";", "*", "-", "1"}[random.IntN(7)] + "MARKER" + []string{"", "!", "+9", "$"}[random.IntN(4)]
		var value any = fmt.Sprintf(form.value, marker)
		field := fleet.Object{form.name: value}
		if random.IntN(2) == 0 {
			field = fleet.Object{"nested": []any{field}}
		}
		machine := fleet.Machine("web-1", "i-1", "10.0.0.1")
		machine["tags"].(fleet.Object)[form.name] = value
		machines := fleet.Of(fleet.Instance{Type: "aws_instance", Name: "web", Attributes: machine})
		record := fleet.Object{"name": "web-1", "ansible_host": "10.0.0.1"}
		maps.Copy(record, field)
		machines.Outputs = map[string]fleet.Output{"nodes": {Value: []any{record}}, "other": {Value: field}}
		old, _ := json.Marshal(fleet.Object{"front": fleet.Object{"vars": field, "hosts": fleet.Object{"web-1": record}}})
		testenv.InTree(t, map[string]string{".git/HEAD": "", "terraform.tfstate": string(machines.Bytes(fleet.V4)), "hosts.yml": string(old)})

		seen := written(t, Job{From: "hosts.yml"})
		testenv.Has(t, seen, "These secrets were not copied")
		c, err := config.Load("tf-inventory", append(flag("attributes", "all"), flag("output_vars", "all")...))
		testenv.Check(t, err)
		built, err := build.Inventory(t.Context(), c)
		testenv.Check(t, err)
		for _, format := range list.Formats() {
			var text strings.Builder
			err := list.Job{Format: format}.Write(&text, built)
			seen += fmt.Sprintln(&text, err)
		}
		for _, host := range []string{"", "web-1"} {
			seen += fmt.Sprintln(explain.Job{Host: host}.Run(t.Context(), c))
		}
		for _, reference := range []string{"aws_instance.web", "output.other", "output.nodes"} {
			seen += fmt.Sprintln(build.Get(t.Context(), c, reference))
		}
		if strings.Contains(seen, "MARKER") {
			t.Fatalf("%s = %q leaks:\n%s", form.name, value, seen)
		}
	}
}

func TestInitMentionsOnlyAnInventoryThatIsThere(t *testing.T) {
	for _, isThere := range []bool{true, false} {
		files := map[string]string{".git/HEAD": "", "terraform.tfstate": state}
		if isThere {
			files["aws_ec2.yml"] = "plugin: amazon.aws.aws_ec2"
		}
		testenv.InTree(t, files)
		report := written(t, Job{})
		if strings.Contains(report, "There is already an inventory") != isThere {
			t.Error(report)
		}
	}
}

func TestNamesThatRepeatBetweenEnvironmentsAlwaysGetTheirSuffix(t *testing.T) {
	machine := func(name, ip string) string {
		return fmt.Sprintf(`hcloud_server.%s {"name": "%[1]s-1", "ipv4_address": %q}`, name, ip) + "\n"
	}
	prod := fleet.Lines(machine("db", "192.0.2.1") + machine("vpn", "192.0.2.2"))
	for name, c := range map[string]struct{ dev, hostVars, want string }{
		"a name repeats":                   {"db", "other", "[db-1-prod vpn-1-prod]"},
		"host_vars has the longer name":    {"db", "db-1-dev", "[db-1-prod vpn-1-prod]"},
		"host_vars has a name without one": {"db", "vpn-1", "[db-1 vpn-1]"},
		"no name repeats":                  {"web", "other", "[db-1 vpn-1]"},
	} {
		t.Run(name, func(t *testing.T) {
			testenv.InTree(t, map[string]string{
				"prod/terraform.tfstate":           prod,
				"dev/terraform.tfstate":            fleet.Lines(machine(c.dev, "192.0.2.3")),
				"host_vars/" + c.hostVars + ".yml": "a: 1",
			})
			_, err := Job{Sources: []string{"{env}/terraform.tfstate"}}.Run(t.Context())
			testenv.Check(t, err)
			onlyProd, err := config.Load("tf-inventory", []config.Override{{Key: "select", Values: []string{"env=prod"}}})
			testenv.Check(t, err)
			built, err := build.Inventory(t.Context(), onlyProd)
			testenv.Check(t, err)
			testenv.Equal(t, lists.Map(built.Inventory.Hosts, func(h *inventory.Host) string { return h.Name }), c.want)
		})
	}
}
