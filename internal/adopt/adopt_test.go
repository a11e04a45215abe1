package adopt

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/sensitive"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// ec2 returns a machine at 192.0.2.N and 10.0.0.N.
func ec2(resource string, key any, name string, n int) fleet.Instance {
	return fleet.Instance{Type: "aws_instance", Name: resource, Key: key, Attributes: fleet.Object{
		"id": fmt.Sprint("i-", n), "public_ip": fmt.Sprint("192.0.2.", n), "private_ip": fmt.Sprint("10.0.0.", n),
		"private_dns": fmt.Sprintf("ip%d.internal", n), "tags": fleet.Object{"Name": name},
	}}
}

func site() fleet.Fleet {
	f := fleet.Of(ec2("gate", nil, "gate-1", 1), ec2("web", 0, "web-1", 11), ec2("web", 1, "web-2", 12), ec2("web", 2, "web-3", 13))
	f.Outputs = map[string]fleet.Output{
		"api": {Value: "https://api.example.com"}, "login": {Value: "ubuntu"}, "hidden": {Value: "opensesame", Sensitive: true},
	}
	return f
}

func jobOf(t *testing.T, f fleet.Fleet, old string) Job {
	t.Helper()
	inv, err := static.Parse([]byte(old))
	testenv.Check(t, err)
	job := Job{Name: "hosts", Old: inv, Stacks: stacksOf(t, f), Config: config.NewDocument(false)}
	job.Parse = func(document *config.Document) (*config.Config, error) {
		c, err := config.Parse([]byte(document.String()), "config.yml", nil, nil)
		if err != nil {
			return nil, fmt.Errorf("%w\n%s", err, document)
		}
		return c, nil
	}
	return job
}

func stacksOf(t *testing.T, f fleet.Fleet) []stack.Stack {
	return []stack.Stack{{State: f.State(t, fleet.V4), Location: "state"}}
}

type adoption struct {
	*Outcome
	Config *config.Document
}

func adopt(t *testing.T, job Job) adoption {
	t.Helper()
	outcome, err := Adopt(job)
	testenv.Check(t, err)
	if err := outcome.Built.Refused(); err != nil {
		t.Fatalf("%v\n%s", err, job.Config)
	}
	return adoption{outcome, job.Config}
}

// pin sets keys as flags would.
func pin(job Job, lines string) {
	for _, setting := range config.LinesAsSettings([]string{lines}) {
		job.Config.Set(setting.Key, setting.Value, "")
	}
	job.Config.Pin()
}

// settingsOf returns a config less its head, its comments and its empty lines.
func settingsOf(document *config.Document) string {
	text := "\n"
	for line := range strings.Lines(strings.TrimPrefix(document.String(), config.NewDocument(false).String())) {
		line, _, _ = strings.Cut(line, "# ")
		if line = strings.TrimRight(line, " \n"); line != "" {
			text += line + "\n"
		}
	}
	return text
}

func TestTagsAndNameGlobs(t *testing.T) {
	machines := []fleet.Instance{ec2("vm", "a", "lead-1", 1), ec2("vm", "b", "lead-2", 2), ec2("vm", "c", "eu-db", 3), ec2("vm", "d", "us-db", 4)}
	adopted := adopt(t, jobOf(t, fleet.Of(machines...), "[a]\nlead-[1:2]\n[b]\neu-db\nus-db"))
	testenv.Equal(t, settingsOf(adopted.Config), `
address: [name]
members:
  a: [lead-1, "lead-[0-9]*"]
  b: [eu-db, "*-db"]
`)

	for i, m := range machines {
		m.Attributes["tags"] = fleet.Object{"Alias": fmt.Sprint("n", i), "Half": fmt.Sprint(i % 2)}
	}
	adopted = adopt(t, jobOf(t, fleet.Of(machines...), "n0 ansible_host=192.0.2.1\nn2 ansible_host=192.0.2.3\n[odd]\nn1 ansible_host=192.0.2.2\nn3 ansible_host=192.0.2.4"))
	testenv.Equal(t, settingsOf(adopted.Config), `
hostnames: [tf.tags.Alias]
members:
  odd: [n1, tag_Half_1]
`)
}

func TestFilesKeepTheirPower(t *testing.T) {
	job := jobOf(t, site(), "gate-1 ansible_host=192.0.2.1 size=1 tier=a\nweb-1 ansible_host=192.0.2.11 size=1 tier=a")
	job.Files = []setup.VarsEntry{{Owner: "web", IsOfGroup: true, Variables: []setup.Variable{{Field: inventory.Field{Key: "size", Value: "2"}}}}}
	job.Idle = []string{"calico_rr", "typo"}
	adopted := adopt(t, job)
	// The file of web must not start to apply, and size must still override every file.
	testenv.Has(t, settingsOf(adopted.Config), `
members:
  web: ["!*"]
  calico_rr: []
vars:
  tier: a
compose:
  size: "1"
`)
	testenv.Equal(t, lists.Distinct(adopted.Built.Config.MeantEmpty()), "[calico_rr web]")
}

func TestStoppedMachinesComeInOnlyIfTheyWereThere(t *testing.T) {
	stopped := ec2("b", nil, "two", 2)
	stopped.Attributes["instance_state"] = "stopped"
	for old, want := range map[string]string{
		"192.0.2.1":     "\nhostnames: [tf.public_ip]\n",
		"192.0.2.[1:2]": "\ninclude_stopped: true\nhostnames: [tf.public_ip]\n",
	} {
		adopted := adopt(t, jobOf(t, fleet.Of(ec2("a", nil, "one", 1), stopped), old))
		testenv.Equal(t, settingsOf(adopted.Config), want)
	}
}

func TestAHostsVariablesReachNoGroupOfItsName(t *testing.T) {
	adopted := adopt(t, jobOf(t, fleet.Of(ec2("a", 0, "box", 1), ec2("a", 1, "box", 2)), "box ansible_host=192.0.2.1 lead=1\nbox-1 ansible_host=192.0.2.2"))
	testenv.Equal(t, adopted.Built.Inventory.Host("box").Vars.Text("lead"), "1")
	testenv.Equal(t, adopted.Built.Inventory.Host("box-1").Vars.Text("lead"), "")
}

func TestKubespraysFormerNamesAreMeantToBeEmpty(t *testing.T) {
	for group, want := range map[string]string{"kube_control_plane": "[kube-master]", "masters": "[]"} {
		job := jobOf(t, site(), "["+group+"]\n192.0.2.1")
		job.Idle = []string{"kube-master"}
		adopted := adopt(t, job)
		testenv.Equal(t, lists.Distinct(adopted.Built.Config.MeantEmpty()), want)
	}
}

func TestHostsOfOutputs(t *testing.T) {
	f := fleet.Of()
	f.Outputs = map[string]fleet.Output{"web_ips": {Value: []any{"192.0.2.1", "192.0.2.2"}}, "db_ip": {Value: "192.0.2.3"}}
	adopted := adopt(t, jobOf(t, f, "[web]\n192.0.2.[1:2]\n[db]\npg ansible_host=192.0.2.3"))
	testenv.Equal(t, settingsOf(adopted.Config), `
rename:
  db_ip: pg
members:
  db: [pg]
  web: [web_ips]
`)
}

func TestASharedAddressPairsNothing(t *testing.T) {
	job := jobOf(t, fleet.Of(ec2("a", nil, "one", 1), ec2("b", nil, "two", 1)), "192.0.2.1")
	pin(job, "host_vars: {one: {ansible_port: 1}, two: {ansible_port: 2}}\n")
	_, err := Adopt(job)
	testenv.Has(t, err, "no host of hosts has the address or the name")
}

func TestTheProofTrustsNoStep(t *testing.T) {
	job := jobOf(t, site(), "[g]\nweb-2 ansible_host=192.0.2.12 x=1\nweb-1 ansible_host=192.0.2.11\n[h]\nweb-1")
	pin(job, "filter: 'true'\nmembers: {g: [web-1, web-2], h: [gate]}\nhost_vars: {web-2: {x: 2, ansible_user: me}}\n")
	adopted := adopt(t, job)
	for _, line := range []string{"variable x of web-2", "g started with web-2", "h had web-1, and has gate-1", "web-3 is new", "ansible_user of web-2 is new"} {
		testenv.Has(t, adopted.Report, line)
	}
}

// Whatever the groups and the names, they are kept, and no address is copied.
func TestAnyGroupingIsKept(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 5))
	for range testenv.Rounds(150) {
		var machines []fleet.Instance
		var names, hosts []string
		for _, resource := range []string{"db", "web", "web_cache"} {
			for i := range 1 + random.IntN(4) {
				n := len(machines) + 1
				own := []string{fmt.Sprint(resource, "-", i), resource, ""}[random.IntN(3)]
				machines = append(machines, ec2(resource, i, own, n))
				at := fmt.Sprint([]string{"192.0.2.", "10.0.0."}[random.IntN(2)], n)
				names = append(names, []string{at, fmt.Sprint("n", n), fmt.Sprint(resource, "-", i)}[random.IntN(3)])
				hosts = append(hosts, names[n-1]+" ansible_host="+at)
			}
		}
		old := strings.Join(hosts, "\n")
		for _, group := range []string{"web", "db", "a", "b-c"} {
			old += "\n[" + group + "]"
			for _, i := range random.Perm(len(names))[:random.IntN(len(names)+1)] {
				old += "\n" + names[i]
			}
		}
		job := jobOf(t, fleet.Of(machines...), old)
		adopted := adopt(t, job)
		before, after := inventory.NewView(job.Old, inventory.Surroundings{}), inventory.NewView(adopted.Built.Inventory, inventory.Surroundings{})
		isKept := func(g *inventory.Group) bool { return lists.SameSet(before.Members(g.Name), after.Members(g.Name)) }
		hasAddress := slices.ContainsFunc([]string{"192.0.2.", "10.0.0."}, func(start string) bool { return strings.Contains(adopted.Config.String(), start) })
		if !lists.Every(job.Old.Groups, isKept) || hasAddress || !strings.Contains(adopted.Report, "are as before") {
			t.Fatalf("%s\n\nbecame\n\n%s\n%s", old, adopted.Config, adopted.Report)
		}
	}
}

func TestWhatAStateMarksIsSecretUnderAnyName(t *testing.T) {
	f := fleet.Of(fleet.Instance{Type: "local_sensitive_file", Name: "i", Attributes: fleet.Object{"content": "a ansible_user=deploy licence=abc\n"}})
	f.Outputs = map[string]fleet.Output{"k": {Value: "top/secret", Sensitive: true}}
	known := sensitive.ValuesOf(stacksOf(t, f))
	got := []bool{known.AreIn("licence", "abc"), known.AreIn("options", "--join top/secret"), known.AreIn("ansible_user", "deploy"), known.AreIn("licence", "MIT")}
	testenv.Equal(t, got, "[true true false false]")
}

func TestWhatAResourceMarksOrGeneratesIsSecret(t *testing.T) {
	known := sensitive.ValuesOf(stacksOf(t, fleet.Of(
		fleet.Instance{Type: "random_password", Name: "p", Attributes: fleet.Object{"result": "generated-1"}},
		fleet.Instance{Type: "random_pet", Name: "p", Attributes: fleet.Object{"result": "friendly-1"}},
		fleet.Instance{Type: "x_db", Name: "d", Attributes: fleet.Object{"licence": "marked-123"}, Sensitive: [][]string{{"licence"}}},
	)))
	testenv.Equal(t, known.AreIn("a", "generated-1"), "true")
	testenv.Equal(t, known.AreIn("a", "friendly-1"), "false")
	testenv.Equal(t, known.AreIn("a", "marked-123"), "true")
}

func TestAJumpIsTheBastionOnlyIfItReachesItsHostAsAnsibleDoes(t *testing.T) {
	const hosts = "gate-1 ansible_host=192.0.2.1 ansible_ssh_private_key_file=/own\n[web]\nweb-1 ansible_host=10.0.0.11\n"
	for jump, want := range map[string]string{
		"gate-1":              "true",
		"-i /own 192.0.2.1":   "true",
		"-i /other 192.0.2.1": "false",
		"-p 2222 192.0.2.1":   "false",
		"10.0.0.1":            "false",
	} {
		adopted := adopt(t, jobOf(t, site(), hosts+"[web:vars]\nansible_ssh_common_args=-o ProxyCommand='ssh -W %h:%p "+jump+"'"))
		if got := fmt.Sprint(strings.Contains(settingsOf(adopted.Config), "bastion: gate-1")); got != want {
			t.Errorf("the jump %q becomes the bastion: %s", jump, got)
		}
	}
}

func TestAPlayOnUngroupedIsToldOfItsLoss(t *testing.T) {
	job := jobOf(t, site(), "gate-1 ansible_host=192.0.2.1\nnas\n[web]\nweb-1 ansible_host=192.0.2.11")
	job.Idle = []string{"ungrouped"}
	testenv.Has(t, adopt(t, job).Report, "the group ungrouped had gate-1, which")
}

func TestThePathToAnAddress(t *testing.T) {
	path, found := pathTo(tfstate.ValueOf(json.RawMessage(`[{"ip": "10.0.0.11"}, {"config": "ip=10.0.0.1/24"}]`)), "10.0.0.1")
	testenv.Equal(t, path+" "+found, "[1].config ip=10.0.0.1/24")
}
