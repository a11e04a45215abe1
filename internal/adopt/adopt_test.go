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

// live returns a config's lines less its head, its comments and its indents.
func live(document *config.Document) string {
	var lines []string
	for line := range strings.Lines(strings.TrimPrefix(document.String(), config.NewDocument(false).String())) {
		line, _, _ = strings.Cut(line, "# ")
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, " ")
}

func TestConfigs(t *testing.T) {
	const all = "gate-1 ansible_host=192.0.2.1\nweb-1 ansible_host=192.0.2.11\nweb-2 ansible_host=192.0.2.12\nweb-3 ansible_host=192.0.2.13\n"
	const inside = "web-1 ansible_host=10.0.0.11\nweb-2 ansible_host=10.0.0.12\nweb-3 ansible_host=10.0.0.13\n"
	const same = "are as before."
	for _, c := range []struct{ about, old, config, report string }{
		{"nothing to say", all + "[web]\nweb-[1:3]", "", same},
		{"a resource", all + "[front]\nweb-[1:3]\n[spare]\n[top:children]\nfront", "members: front: [web] spare: [] children: top: [front]", same},
		{"every machine", "[nodes]\n" + all, `members: nodes: [gate, web]`, same},
		{"the first and the rest", all + "[lead]\nweb-1\n[rest]\nweb-2\nweb-3", `members: lead: [web-1] rest: [web, "!lead"]`, same},
		{"the first stays first", all + "[front]\nweb-3\nweb-1\nweb-2", "members: front: [web-3, web]", same},
		{"a derived group gives way", all + "[web]\ngate-1", `members: web: ["!*", gate]`, same},
		{"or loses its first", all + "[web]\nweb-[2:3]", `members: web: ["!web-1"]`, same},
		{"names with a domain", "gate-1.lan\nweb-[1:3].lan", `hostnames: ["inventory_hostname ~ '.lan'"] compose: ansible_host: inventory_hostname`, same},
		{"DNS names of the state", "ip1.internal\nip[11:13].internal", "address: [dns] hostnames: [ansible_host]", same},
		{"an alias", strings.Replace(all, "web-2", "beta", 1), `rename: web-2: beta`, same},
		{"a user in the address", strings.ReplaceAll(all, "=", "=me@"), "vars: ansible_user: me", same},
		{
			"addresses of two kinds, as names", "[one]\n10.0.0.11\n[more]\n192.0.2.1\n10.0.0.12\n10.0.0.13",
			`address: [private] hostnames: ["tf.private_ip if 'web' in group_names", "tf.public_ip if 'gate' in group_names"] ` +
				`members: more: [gate, web, "!one"] one: [web-1] compose: ansible_host: "tf.public_ip if 'gate' in group_names"`, same,
		},
		{"a stale address", strings.Replace(all, "0.2.11", "0.2.99", 1), "", "web-1 was at 192.0.2.99, and the state has it at 192.0.2.11"},
		{"the name beats the address", strings.NewReplacer("2.11", "2.12", "2.12", "2.11").Replace(all), "", "web-2 was at 192.0.2.11"},
		{
			"two names of one machine", all + "[db]\nstore ansible_host=10.0.0.1 x=1",
			`static_hosts: store: {ansible_host: "{{ hostvars['gate-1'].tf.private_ip }}", x: 1} members: db: [store]`, "store is a second name for gate-1",
		},
		{
			"a host outside the state", all + "[disks]\nnas ansible_host=192.0.2.200\ngate-1",
			`static_hosts: nas: {ansible_host: "192.0.2.200"} members: disks: [nas, gate]`, "no longer exist:\n  nas\n",
		},
		{
			"a series", strings.ReplaceAll(all, "web-", "cache0"),
			`hostnames: - "'cache' ~ '%02d' | format(inventory_hostname | regex_findall('[0-9]+') | last | int) if inventory_hostname is match('web-[0-9]+$')"`,
			"aws_instance.web[3] would be cache04",
		},
		{
			"names that count from another number", strings.NewReplacer("web-1", "web-2", "web-2", "web-3", "web-3", "web-4").Replace(all),
			`hostnames: - "'web-' ~ (inventory_hostname | regex_findall('[0-9]+') | last | int + 1) if inventory_hostname is match('web-[0-9]+$')"`, same,
		},
		{"a leader that is not the first", all + "[primary]\nweb-2\n[rest]\nweb-1\nweb-3", `members: primary: [web-2] rest: [web, "!primary"]`, "web-4, in rest"},
		{"a leader stays alone", all + "[control]\ngate-1", `members: control: [gate-1]`, same},
		{"a count in three parts", all + "[a]\nweb-1\n[b]\nweb-2\n[c]\nweb-3", `members: a: [web-1] b: [web-2] c: [web-3]`, "web-4, and join no group"},
		{"an exception at the end", all + "[backup]\nweb-3", `members: backup: [web-3]`, "join no group"},
		{
			"a router", "gate-1 ansible_host=192.0.2.1\nweb-[1:1] ansible_host=192.0.2.9 ansible_port=2201\nweb-2 ansible_host=192.0.2.9 ansible_port=2202\nweb-3 ansible_host=192.0.2.13",
			`host_vars: web-1: {ansible_host: "192.0.2.9", ansible_port: 2201} web-2: {ansible_host: "192.0.2.9", ansible_port: 2202}`, same,
		},
		{"the older spelling", strings.ReplaceAll(all, "ansible_host", "ansible_ssh_host"), "compose: ansible_ssh_host: tf.public_ip", same},
		{
			"variables of one resource", all + "web-1 id=7 at='{\"url\": \"http://10.0.0.11:80\"}'\nweb-2 id=8 at='{\"url\": \"http://10.0.0.12:80\"}'\n" +
				"web-3 id=9 at='{\"url\": \"http://10.0.0.13:80\"}'",
			`compose: at: "{'url': 'http://' ~ tf.private_ip ~ ':80'} if 'web' in group_names" host_vars: web-1: {id: 7} web-2: {id: 8} web-3: {id: 9}`, same,
		},
		{"a machine that it lacks", inside, `filter: "tf.address.split('[')[0] not in ['aws_instance.gate'] and (tags.Name | default('')) not in ['gate-1']" address: [private]`, "gate-1 (aws_instance.gate)"},
		{
			"own facts", "gate-1 ansible_host=192.0.2.1 ip=10.0.0.1 id=i-1 fqdn=ip1.internal\n" +
				"web-1 ansible_host=192.0.2.11 ip=10.0.0.11 id=i-11 fqdn=ip11.internal\n",
			`filter: "tf.address.split('[')[0] not in ['aws_instance.web'] or (tags.Name | default('')) in ['web-1']" ` +
				`compose: ip: tf.private_ip id: tf.id fqdn: private_dns`, same,
		},
		{
			"others' addresses and outputs", all + "[all:vars]\nurl=http://10.0.0.1:80/110.0.0.1\napi=https://api.example.com\nuser=ubuntu\n" +
				"[web]\nweb-[1:3] to=https://api.example.com",
			`vars: url: "http://{{ hostvars['gate-1'].tf.private_ip }}:80/110.0.0.1" user: ubuntu state_vars: api: output.api tf_api: output.api ` +
				`group_vars: web: {to: "{{ tf_api }}"}`, same,
		},
		{
			"the address of a machine that it lacks", inside + "[all:vars]\ngate=10.0.0.1",
			`filter: "tf.address.split('[')[0] not in ['aws_instance.gate'] and (tags.Name | default('')) not in ['gate-1']" address: [private] vars: gate: "{{ tf_gate_private }}" ` +
				"state_vars: tf_gate_private: aws_instance.gate.private_ip", same,
		},
		{"an address inside a template", all + "[all:vars]\nx={{ y | default('10.0.0.1') }}", "", "with hostvars:\n  x of the group all"},
		{
			"secrets", all + "[all:vars]\nansible_become_pass=abcdef\nmagic=--word=opensesame\ndb_password={{ vault_db }}\nansible_private_key_file=~/.ssh/id",
			`vars: db_password: "{{ vault_db }}" ansible_private_key_file: ~/.ssh/id`, "ansible_become_pass of the group all\n  magic of the group all",
		},
		{
			"a jump", "gate-1 ansible_host=192.0.2.1\n[web]\n" + inside + "[all:vars]\nansible_user=me\nansible_ssh_common_args='-C -o ProxyJump=me@192.0.2.1'",
			`bastion: gate-1 vars: ansible_user: me ansible_ssh_common_args: "-C"`, same,
		},
		{
			"a jump through a machine that it lacks", inside + "[all:vars]\nansible_ssh_common_args='-o ProxyCommand=\"ssh -q -W %h:%p me@192.0.2.1\"'",
			`filter: "tf.address.split('[')[0] not in ['aws_instance.gate'] and (tags.Name | default('')) not in ['gate-1']" bastion: gate-1 host_vars: gate-1: {ansible_user: me}`, same,
		},
		{
			"a jump as another user", "gate-1 ansible_host=192.0.2.1\n[web]\n" + inside + "[web:vars]\nansible_ssh_common_args='-J you@192.0.2.1'",
			`bastion: you@gate-1`, same,
		},
		{
			"a host in a larger group of its name", strings.Replace(all, "web-1", "front", 1) + "[front]\nfront\nweb-[2:3]",
			`rename: web-1: front-host members: front: [web]`, "front is now called front-host",
		},
	} {
		t.Run(c.about, func(t *testing.T) {
			adopted := adopt(t, jobOf(t, site(), c.old))
			testenv.Equal(t, live(adopted.Config), c.config)
			testenv.Has(t, adopted.Report, c.report)
		})
	}
}

func TestTagsAndNameGlobs(t *testing.T) {
	machines := []fleet.Instance{ec2("vm", "a", "lead-1", 1), ec2("vm", "b", "lead-2", 2), ec2("vm", "c", "eu-db", 3), ec2("vm", "d", "us-db", 4)}
	adopted := adopt(t, jobOf(t, fleet.Of(machines...), "[a]\nlead-[1:2]\n[b]\neu-db\nus-db"))
	testenv.Equal(t, live(adopted.Config), `address: [name] members: a: [lead-1, "lead-[0-9]*"] b: [eu-db, "*-db"]`)

	for i, m := range machines {
		m.Attributes["tags"] = fleet.Object{"Alias": fmt.Sprint("n", i), "Half": fmt.Sprint(i % 2)}
	}
	adopted = adopt(t, jobOf(t, fleet.Of(machines...), "n0 ansible_host=192.0.2.1\nn2 ansible_host=192.0.2.3\n[odd]\nn1 ansible_host=192.0.2.2\nn3 ansible_host=192.0.2.4"))
	testenv.Equal(t, live(adopted.Config), `hostnames: [tf.tags.Alias] members: odd: [n1, tag_Half_1]`)
}

func TestFilesKeepTheirPower(t *testing.T) {
	job := jobOf(t, site(), "gate-1 ansible_host=192.0.2.1 size=1 tier=a\nweb-1 ansible_host=192.0.2.11 size=1 tier=a")
	job.Files = []setup.VarsEntry{{Owner: "web", IsOfGroup: true, Variables: []setup.Variable{{Field: inventory.Field{Key: "size", Value: "2"}}}}}
	job.Idle = []string{"calico_rr", "typo"}
	adopted := adopt(t, job)
	// The file of web must not start to apply, and size must still override every file.
	testenv.Has(t, live(adopted.Config), `members: web: ["!*"] calico_rr: [] vars: tier: a compose: size: "1"`)
	testenv.Equal(t, lists.Distinct(adopted.Built.Config.MeantEmpty()), "[calico_rr web]")
}

func TestStoppedMachinesComeInOnlyIfTheyWereThere(t *testing.T) {
	stopped := ec2("b", nil, "two", 2)
	stopped.Attributes["instance_state"] = "stopped"
	for old, want := range map[string]string{"192.0.2.1": "hostnames: [tf.public_ip]", "192.0.2.[1:2]": "include_stopped: true hostnames: [tf.public_ip]"} {
		adopted := adopt(t, jobOf(t, fleet.Of(ec2("a", nil, "one", 1), stopped), old))
		testenv.Equal(t, live(adopted.Config), want)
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
	testenv.Equal(t, live(adopted.Config), "rename: db_ip: pg members: db: [pg] web: [web_ips]")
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
	testenv.Equal(t, []bool{known.AreIn("a", "generated-1"), known.AreIn("a", "friendly-1"), known.AreIn("a", "marked-123")}, "[true false true]")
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
		testenv.Equal(t, fmt.Sprint(jump, " ", strings.Contains(live(adopted.Config), "bastion: gate-1")), jump+" "+want)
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
