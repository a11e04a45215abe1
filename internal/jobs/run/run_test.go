//go:build unix

package run

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/wait"
)

var (
	lb   = fleet.Machine("lb-1", "i-1", "10.0.0.1")
	web1 = fleet.Machine("web-1", "i-2", "10.0.0.2")
	web2 = fleet.Machine("web-2", "i-3", "10.0.0.3")
	web3 = fleet.Machine("web-3", "i-4", "10.0.0.4")
)

// The mock logs its arguments and its limit, reports as the callback would, and connects to nothing.
const mockAnsible = `#!/bin/sh
PRIVATE=${ANSIBLE_CALLBACK_PLUGINS%%/callback:*}
echo "$*" | sed "s|$PRIVATE/||g; s|$PWD/||g" >>"$MOCK/log"
cat "$PRIVATE/limit" >>"$MOCK/log" 2>/dev/null
eval "$BEFORE"
cp "$MOCK/events" "$PRIVATE/events.json"
exit ${CODE:-0}
`

func inProjectOf(t *testing.T, project tree) {
	testenv.InTree(t, project)
	mock := t.TempDir()
	testenv.Check(t, os.WriteFile(mock+"/ansible-playbook", []byte(mockAnsible), 0o700))
	testenv.Check(t, os.Mkdir(mock+"/tmp", 0o700))
	t.Setenv("MOCK", mock)
	t.Setenv("PATH", mock+":"+os.Getenv("PATH"))
	t.Setenv("TMPDIR", mock+"/tmp")
	ansibleReports(t, "")
}

// ansibleReports takes a line for each event, with its name and its values. Without any, one play ends with no failure.
func ansibleReports(t *testing.T, lines string) {
	var events []byte
	for line := range strings.Lines(strings.TrimSpace(cmp.Or(lines, "playbook all\nplay"))) {
		words := strings.Fields(line)
		event, err := json.Marshal(map[string]any{"event": strings.ReplaceAll(words[0], "_", " "), "values": words[1:]})
		testenv.Check(t, err)
		events = append(append(events, event...), '\n')
	}
	write(t, os.Getenv("MOCK")+"/events", string(events))
}

// ansibleLog returns how the mock was called since the last time.
func ansibleLog() string {
	defer os.Remove(os.Getenv("MOCK") + "/log")
	return read(os.Getenv("MOCK") + "/log")
}

// inProject has saved last.json with lb-1, web-1 and web-2, and now has these machines.
func inProject(t *testing.T, machines ...fleet.Object) {
	inProjectOf(t, tree{
		"terraform.tfstate": fleet.Machines(lb, web1, web2),
		"c.yml":             "plugin: tf-inventory\nmembers: {web: ['web-*'], lb: ['lb-*']}\n",
		"site.yml":          "- hosts: web\n- hosts: lb\n  gather_facts: false\n",
	})
	testenv.Has(t, outcome(t, Job{Save: "last.json"}), "runs on [lb-1 web-1 web-2]")
	write(t, "terraform.tfstate", fleet.Machines(machines...))
	ansibleLog()
}

func write(t *testing.T, name, text string) {
	testenv.Check(t, os.MkdirAll(filepath.Dir(name), 0o700))
	testenv.Check(t, os.WriteFile(name, []byte(text), 0o600))
}

func read(name string) string {
	text, _ := os.ReadFile(name)
	return string(text)
}

func runJob(t *testing.T, j Job) (selected []string, told string, err error) {
	c, err := config.Load("c.yml", nil)
	testenv.Check(t, err)
	var lines []string
	if j.Playbooks == nil {
		j.Playbooks = []string{"site.yml"}
	}
	j.Tell = func(line string) { lines = append(lines, line) }
	if j.Waiting.Status == nil {
		j.Waiting = wait.Job{Timeout: time.Minute, Status: func(string) {}}
	}
	selected, err = j.Run(t.Context(), c)
	return selected, strings.Join(lines, "\n"), err
}

// outcome returns the hosts that a job selects, or its error, and then what it told the user.
func outcome(t *testing.T, j Job) string {
	selected, told, err := runJob(t, j)
	if err != nil {
		return fmt.Sprintf("error: %v\n%s\n", err, told)
	}
	return fmt.Sprintf("runs on %v\n%s\n", selected, told)
}

func TestSelecting(t *testing.T) {
	inProject(t, lb, fleet.Machine("web-2", "i-9", "10.0.0.3"), web3)
	write(t, "limit", "web-3\n# web-2\n")
	write(t, "empty", "\n")
	write(t, "typo.yml", "- hosts: wbe\n")
	write(t, "more.ini", "[wbe]\nfar\n")
	since := func(j Job) Job {
		j.Since, j.DryRun = []string{"last.json"}, true
		return j
	}
	for name, c := range map[string]struct {
		job  Job
		want string
	}{
		"all":                {Job{DryRun: true}, "runs on [lb-1 web-2 web-3]\nselected 3 of 3 hosts: "},
		"since":              {since(Job{}), "runs on [web-2 web-3]\nselected 2 of 3 hosts\n  added: web-3\n  replaced: web-2\n"},
		"only":               {since(Job{Only: []string{"added"}}), "runs on [web-3]"},
		"also":               {since(Job{Only: []string{"changed"}, Also: []string{"lb"}}), "runs on [lb-1]"},
		"also nothing":       {since(Job{Also: []string{"bl"}}), `--also: "bl" matches no host`},
		"a limit":            {since(Job{Args: []string{"-l", "lb", "-vl", "web-2:lb"}}), "runs on [web-2]"},
		"a limit in a file":  {since(Job{Args: []string{"--lim=@limit"}}), "runs on [web-3]"},
		"a limit beside":     {since(Job{Args: []string{"-llb"}}), "runs on []\nnothing to do"},
		"an empty limit":     {since(Job{Args: []string{"--limit", ""}}), "matches no host"},
		"an empty file":      {since(Job{Args: []string{"--limit", "@empty"}}), "matches no host"},
		"a further -i":       {since(Job{Args: []string{"-i", "more.ini"}}), "added: web-3, far\n"},
		"a limit there":      {since(Job{Args: []string{"-i", "more.ini", "-l", "far"}}), "runs on [far]"},
		"a typo there":       {since(Job{Args: []string{"-i", "more.ini", "-l", "fra"}}), "matches no host"},
		"a late playbook":    {since(Job{Args: []string{"--check", "typo.yml"}}), "typo.yml is among Ansible's arguments"},
		"only removed":       {since(Job{Only: []string{"removed"}}), "those hosts are gone"},
		"no baseline":        {Job{Since: []string{"none.json"}}, "give the same file to --since and --save"},
		"a play":             {Job{Playbooks: []string{"typo.yml"}}, "typo.yml:1: Ansible would skip"},
		"a play elsewhere":   {Job{Playbooks: []string{"typo.yml"}, DryRun: true, Args: []string{"-i", "more.ini"}}, "runs on"},
		"no playbook":        {Job{Playbooks: []string{}}, "requires a playbook"},
		"both":               {since(Job{RemovedBy: []string{"p"}}), "cannot be combined"},
		"also alone":         {Job{Also: []string{"lb"}}, "need --since"},
		"not a plan":         {Job{RemovedBy: []string{"last.json"}}, "is not a plan"},
		"save a trial":       {Job{Save: "s", Args: []string{"-vC"}}, "cannot be combined with --check"},
		"save some tags":     {Job{Save: "s", Args: []string{"--skip-t", "x"}}, "cannot be combined with --skip-tags"},
		"save a dry run":     {since(Job{Save: "s"}), "cannot be combined with --dry-run"},
		"save a drain":       {Job{RemovedBy: []string{"p"}, Save: "s"}, "cannot be combined with --removed-by"},
		"save over a state":  {Job{Save: "terraform.tfstate"}, "name of a Terraform state"},
		"save over the play": {Job{Save: "site.yml"}, "is not a saved inventory"},
	} {
		t.Run(name, func(t *testing.T) {
			testenv.Has(t, outcome(t, c.job), c.want)
			testenv.Equal(t, ansibleLog(), "")
		})
	}
}

func TestAnsibleIsStartedOnceWithALimit(t *testing.T) {
	inProject(t, lb, web1, web2, web3)
	job := Job{Since: []string{"last.json"}, Save: "last.json", Args: []string{"--flush-cache", "-v"}}
	testenv.Has(t, outcome(t, job), "runs on [web-3]")
	testenv.Equal(t, ansibleLog(), `-i c.yml --limit all,localhost,@limit, --extra-vars=@changes.json --flush-cache --verbose site.yml
!~(?:lb-1|web-(?:1|2))\Z
`)
	testenv.Has(t, outcome(t, job), "runs on []\nnothing to do")
	testenv.Equal(t, ansibleLog(), "")
	left, _ := os.ReadDir(os.Getenv("TMPDIR"))
	testenv.Equal(t, left, "[]")
}

// A limit by exclusion would let a drain reach every host of a dynamic inventory.
func TestFollowingTheHintForAHostWithAGroupsName(t *testing.T) {
	inProject(t, lb, web1, web2)
	write(t, "more.ini", "[lb-1]\nfar\n[web]\nfar\n")
	job := Job{Since: []string{"last.json"}, Only: []string{"added"}, Args: []string{"-i", "more.ini"}}
	_, _, err := runJob(t, job)
	testenv.Equal(t, err, `a limit cannot distinguish the host lb-1 from the group of that name
  hint: set "rename: {lb-1: lb-1-host}"`)

	write(t, "c.yml", read("c.yml")+"rename: {lb-1: lb-1-host}\n")
	selected, _, err := runJob(t, job)
	testenv.Check(t, err)
	testenv.Equal(t, selected, "[far]")
}

func TestRenameIsNotOfferedForAnotherInventorysHost(t *testing.T) {
	inProject(t, lb, web1, web2)
	write(t, "more.ini", "web\n")
	_, _, err := runJob(t, Job{Save: "last.json", Args: []string{"-i", "more.ini"}})
	testenv.Check(t, err)

	write(t, "terraform.tfstate", fleet.Machines(lb, web1, web2, web3))
	_, _, err = runJob(t, Job{Since: []string{"last.json"}, Only: []string{"added"}, Args: []string{"-i", "more.ini"}})
	testenv.Equal(t, err, `a limit cannot distinguish the host web from the group of that name
  hint: give the host another name in the inventory that lists it`)
}

func TestTheUsersChoiceKeepsOutDynamicHosts(t *testing.T) {
	inProject(t, lb, web1, web2, web3)
	write(t, "cloud.yml", "plugin: amazon.aws.aws_ec2")
	testenv.Has(t, outcome(t, Job{Since: []string{"last.json"}, Only: []string{"added"}, Args: []string{"-i", "cloud.yml"}}), "runs on [web-3]")
	testenv.Equal(t, ansibleLog(), "-i c.yml -i cloud.yml --limit @limit, --extra-vars=@changes.json site.yml\n~web-3\\Z\n")
}

func TestAStateOrAListingSelectsReadersToo(t *testing.T) {
	inProject(t, lb, web1, web2, web3)
	write(t, "old.tfstate", fleet.Machines(lb, web1, web2))
	write(t, "site.yml", "- {hosts: web, tasks: [{ping: , run_once: true}]}\n- {hosts: lb, tasks: [debug: var=groups.web]}\n")
	testenv.Has(t, outcome(t, Job{Since: []string{"old.tfstate"}, DryRun: true}),
		"hosts\n  added: web-3\n  reads web: lb-1\n  runs the run_once tasks of site.yml:1: web-1\n")
}

func TestPlans(t *testing.T) {
	newWeb2 := fleet.Machine("web-2", "i-9", "10.0.0.9")
	keep := fleet.Change{Actions: "no-op", Name: "lb1", Before: lb, After: lb}
	create := fleet.Change{Actions: "create", Name: "web3", After: fleet.Machine("web-3", "?", "?")}
	replace := fleet.Change{Actions: "delete,create", Name: "web2", Before: web2, After: fleet.Machine("web-2", "?", "?")}
	remove := fleet.Change{Actions: "delete", Name: "web1", Before: web1}
	forget := fleet.Change{Actions: "forget", Name: "web1", Before: web1}
	update := fleet.Change{Actions: "update", Name: "web1", Before: web1, After: fleet.Machine("web-1", "i-2", "10.0.0.8")}
	sameID := fleet.Machine("web-2", "i-3", "10.0.0.3")
	sameID["mac"] = "new"
	oldMAC := maps.Clone(sameID)
	oldMAC["mac"] = "old"
	type machines = []fleet.Object
	for name, c := range map[string]struct {
		changes  []fleet.Change
		machines machines
		job      Job
		want     string
	}{
		"a drain":             {[]fleet.Change{remove, replace, create}, machines{web1, web2}, Job{RemovedBy: []string{"p"}}, "removed: web-1\n  replaced: web-2\n"},
		"of one kind":         {[]fleet.Change{remove, replace}, machines{web1, web2}, Job{RemovedBy: []string{"p"}, Only: []string{"removed"}}, "runs on [web-1]"},
		"none forgotten":      {[]fleet.Change{forget, replace}, machines{web1, web2}, Job{RemovedBy: []string{"p"}}, "runs on [web-2]"},
		"none updated":        {[]fleet.Change{update}, machines{web1}, Job{RemovedBy: []string{"p"}}, "runs on []"},
		"a drain too late":    {[]fleet.Change{replace}, machines{newWeb2}, Job{RemovedBy: []string{"p"}}, "p is out of date: aws_instance.web2"},
		"or gone":             {[]fleet.Change{remove}, machines{web3}, Job{RemovedBy: []string{"p"}}, "p is out of date: aws_instance.web1"},
		"applied":             {[]fleet.Change{remove, replace, create}, machines{newWeb2, web3}, Job{Since: []string{"p"}}, "runs on [web-2 web-3]"},
		"with the old id":     {[]fleet.Change{{Actions: "delete,create", Name: "web2", Before: oldMAC, After: web2}}, machines{sameID}, Job{Since: []string{"p"}}, "replaced: web-2"},
		"nothing created yet": {[]fleet.Change{create}, machines{web1}, Job{Since: []string{"p"}}, "aws_instance.web3 does not exist"},
		"nothing deleted yet": {[]fleet.Change{remove}, machines{web1}, Job{Since: []string{"p"}}, "aws_instance.web1 still exists"},
		"nor replaced":        {[]fleet.Change{replace}, machines{web2}, Job{Since: []string{"p"}}, "aws_instance.web2 is as it was"},
		"nor updated":         {[]fleet.Change{update}, machines{web1}, Job{Since: []string{"p"}}, "aws_instance.web1 is as it was"},
	} {
		t.Run(name, func(t *testing.T) {
			inProject(t, append(c.machines, lb)...)
			write(t, "p", fleet.Plan(append(c.changes, keep)...))
			c.job.DryRun = true
			testenv.Has(t, outcome(t, c.job), c.want)
		})
	}
}
