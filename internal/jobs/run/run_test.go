//go:build unix

package run

import (
	"fmt"
	"maps"
	"os"
	"testing"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/jobs/probe"
)

var (
	lb   = fleet.Machine("lb-1", "i-1", "10.0.0.1")
	web1 = fleet.Machine("web-1", "i-2", "10.0.0.2")
	web2 = fleet.Machine("web-2", "i-3", "10.0.0.3")
	web3 = fleet.Machine("web-3", "i-4", "10.0.0.4")
)

// The mock logs its arguments and its limit, and connects to nothing.
const mockAnsible = `#!/bin/sh
echo "$* cache=${ANSIBLE_CACHE_PLUGIN:-none}" | sed "s|$TMPDIR/[^/]*/||g; s|$PWD/||g; s|limit-[0-9]*|FILE|" >>log
for word; do case $word in *@*) file=${word##*@}; cat "${file%,}" >>log;; esac; done
exit ${CODE:-0}
`

// inProject has saved last.json with lb-1, web-1 and web-2, and now has these machines.
func inProject(t *testing.T, machines ...fleet.Object) {
	testenv.InTree(t, map[string]string{
		"terraform.tfstate": fleet.Machines(lb, web1, web2),
		"c.yml":             "plugin: tf-inventory\nmembers: {web: ['web-*'], lb: ['lb-*']}\n",
		"site.yml":          "- hosts: web\n- hosts: lb\n  gather_facts: false\n",
		"bin/.keep":         "",
		"tmp/.keep":         "",
	})
	here, _ := os.Getwd()
	testenv.Check(t, os.WriteFile("bin/ansible-playbook", []byte(mockAnsible), 0o700))
	t.Setenv("PATH", here+"/bin:"+os.Getenv("PATH"))
	t.Setenv("TMPDIR", here+"/tmp")
	testenv.Has(t, outcome(t, Job{Save: "last.json"}), "[lb-1 web-1 web-2] <nil>")
	write(t, "terraform.tfstate", fleet.Machines(machines...))
	write(t, "log", "")
}

func write(t *testing.T, name, text string) {
	testenv.Check(t, os.WriteFile(name, []byte(text), 0o600))
}

func read(name string) string {
	text, _ := os.ReadFile(name)
	return string(text)
}

func outcome(t *testing.T, j Job) string {
	c, err := config.Load("c.yml", nil)
	testenv.Check(t, err)
	var told []string
	if j.Playbooks == nil {
		j.Playbooks = []string{"site.yml"}
	}
	j.NoWait = true
	j.Tell = func(line string) { told = append(told, line) }
	j.Waiting = probe.Job{Timeout: time.Minute, Status: func(string) {}}
	selected, err := j.Run(t.Context(), c)
	return fmt.Sprintln(selected, err, told)
}

func TestSelecting(t *testing.T) {
	inProject(t, lb, fleet.Machine("web-2", "i-9", "10.0.0.3"), web3)
	write(t, "limit", "web-3\n")
	write(t, "empty", "\n")
	write(t, "typo.yml", "- hosts: wbe\n")
	write(t, "more.ini", "[wbe]\nfar\n")
	since := func(j Job) Job {
		j.Since, j.DryRun = "last.json", true
		return j
	}
	for name, c := range map[string]struct {
		job  Job
		want string
	}{
		"all":                {Job{DryRun: true}, "[lb-1 web-2 web-3] <nil> [selected 3 of 3 hosts: "},
		"since":              {since(Job{}), "[web-2 web-3] <nil> [selected 2 of 3 hosts\n  added: web-3\n  replaced: web-2]"},
		"only":               {since(Job{Only: []string{"added"}}), "[web-3] <nil>"},
		"also":               {since(Job{Only: []string{"changed"}, Also: []string{"lb"}}), "[lb-1] <nil>"},
		"also nothing":       {since(Job{Also: []string{"bl"}}), `--also: "bl" matches no host`},
		"a limit":            {since(Job{Args: []string{"-l", "lb", "-vl", "web-2:lb"}}), "[web-2] <nil>"},
		"a limit in a file":  {since(Job{Args: []string{"--lim=@limit"}}), "[web-3] <nil>"},
		"a limit beside":     {since(Job{Args: []string{"-llb"}}), "[] <nil> [nothing to do"},
		"an empty limit":     {since(Job{Args: []string{"--limit", ""}}), "matches no host"},
		"an empty file":      {since(Job{Args: []string{"--limit", "@empty"}}), "matches no host"},
		"a further -i":       {since(Job{Args: []string{"-i", "more.ini"}}), "another -i"},
		"only removed":       {since(Job{Only: []string{"removed"}}), "those hosts are gone"},
		"no baseline":        {Job{Since: "none.json"}, "omit --since"},
		"a play":             {Job{Playbooks: []string{"typo.yml"}}, "typo.yml:1: Ansible would skip"},
		"a play elsewhere":   {Job{Playbooks: []string{"typo.yml"}, DryRun: true, Args: []string{"-i", "more.ini"}}, "<nil>"},
		"no playbook":        {Job{Playbooks: []string{}}, "requires a playbook"},
		"both":               {since(Job{RemovedBy: "p"}), "cannot be combined"},
		"also alone":         {Job{Also: []string{"lb"}}, "need --since"},
		"not a plan":         {Job{RemovedBy: "last.json"}, "is not a plan"},
		"save a trial":       {Job{Save: "s", Args: []string{"-vC"}}, "cannot be combined with --check"},
		"save some tags":     {Job{Save: "s", Args: []string{"--skip-t", "x"}}, "cannot be combined with --skip-tags"},
		"save a dry run":     {since(Job{Save: "s"}), "cannot be combined with --dry-run"},
		"save some kinds":    {Job{Since: "last.json", Save: "s", Only: []string{"added"}}, "cannot be combined with --only"},
		"save a drain":       {Job{RemovedBy: "p", Save: "s"}, "cannot be combined with --removed-by"},
		"save over a state":  {Job{Save: "terraform.tfstate"}, "name of a Terraform state"},
		"save over the play": {Job{Save: "site.yml"}, "is not a saved inventory"},
	} {
		t.Run(name, func(t *testing.T) {
			testenv.Has(t, outcome(t, c.job), c.want)
			testenv.Equal(t, read("log"), "")
		})
	}
}

func TestAFailureIsRetried(t *testing.T) {
	inProject(t, lb, web1, web2, web3)
	job := Job{Since: "last.json", Save: "last.json", Args: []string{"--flush-cache", "-e", "a=b"}}
	t.Setenv("CODE", "2")
	job.NoFacts = true
	testenv.Has(t, outcome(t, job), "exit status 2")
	t.Setenv("CODE", "0")
	job.NoFacts = false
	write(t, "log", "")
	testenv.Has(t, outcome(t, job), "[web-3] <nil>")
	testenv.Equal(t, read("log"), `-i c.yml --limit all,@FILE, gather-0/facts.yml -e a=b cache=jsonfile
!~(?:lb-1|web-3)\Z
-i c.yml --limit all,localhost,@FILE, site.yml -e a=b cache=jsonfile
!~(?:lb-1|web-(?:1|2))\Z
`)
	write(t, "log", "")
	testenv.Has(t, outcome(t, job), "[] <nil> [nothing to do")
	left, _ := os.ReadDir("tmp")
	testenv.Equal(t, fmt.Sprint(len(left), read("log")), "1")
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
		"a drain":             {[]fleet.Change{remove, replace, create}, machines{web1, web2}, Job{RemovedBy: "p"}, "removed: web-1\n  replaced: web-2]"},
		"of one kind":         {[]fleet.Change{remove, replace}, machines{web1, web2}, Job{RemovedBy: "p", Only: []string{"removed"}}, "[web-1] <nil>"},
		"none forgotten":      {[]fleet.Change{forget, replace}, machines{web1, web2}, Job{RemovedBy: "p"}, "[web-2] <nil>"},
		"none updated":        {[]fleet.Change{update}, machines{web1}, Job{RemovedBy: "p"}, "[] <nil>"},
		"a drain too late":    {[]fleet.Change{replace}, machines{newWeb2}, Job{RemovedBy: "p"}, "p is out of date: aws_instance.web2"},
		"or gone":             {[]fleet.Change{remove}, machines{web3}, Job{RemovedBy: "p"}, "p is out of date: aws_instance.web1"},
		"applied":             {[]fleet.Change{remove, replace, create}, machines{newWeb2, web3}, Job{Since: "p"}, "[web-2 web-3] <nil>"},
		"with the old id":     {[]fleet.Change{{Actions: "delete,create", Name: "web2", Before: oldMAC, After: web2}}, machines{sameID}, Job{Since: "p"}, "replaced: web-2"},
		"nothing created yet": {[]fleet.Change{create}, machines{web1}, Job{Since: "p"}, "aws_instance.web3 does not exist"},
		"nothing deleted yet": {[]fleet.Change{remove}, machines{web1}, Job{Since: "p"}, "aws_instance.web1 still exists"},
		"nor replaced":        {[]fleet.Change{replace}, machines{web2}, Job{Since: "p"}, "aws_instance.web2 is as it was"},
		"nor updated":         {[]fleet.Change{update}, machines{web1}, Job{Since: "p"}, "aws_instance.web1 is as it was"},
	} {
		t.Run(name, func(t *testing.T) {
			inProject(t, append(c.machines, lb)...)
			write(t, "p", fleet.Plan(append(c.changes, keep)...))
			c.job.DryRun = true
			testenv.Has(t, outcome(t, c.job), c.want)
		})
	}
}
