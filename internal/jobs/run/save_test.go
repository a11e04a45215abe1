//go:build unix

package run

import (
	"io/fs"
	"maps"
	"os"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/wait"
)

var pipeline = Job{Since: []string{"last.json"}, Save: "last.json"}

// inChangedShop has run once. Since then every role has changed, and web-3 is new. The load balancer reads web's facts.
func inChangedShop(t *testing.T) {
	project := maps.Clone(shop)
	project[lbTasks] = "- debug: var=hostvars[groups.web[0]].ansible_hostname\n"
	inProjectOf(t, project)
	testenv.Has(t, outcome(t, pipeline), "last.json does not exist, so this is a first run: selected 5 of 5 hosts")
	for _, name := range []string{dbTasks, webTasks, lbTasks} {
		write(t, name, read(name)+"- ping:\n")
	}
	write(t, "terraform.tfstate", withWeb3["terraform.tfstate"])
}

func stillDue(t *testing.T) string {
	hosts, _, err := runJob(t, Job{Since: []string{"last.json"}, DryRun: true})
	testenv.Check(t, err)
	return strings.Join(hosts, " ")
}

func TestWhichHostsAreDone(t *testing.T) {
	const all = "db-1 db-2 lb-1 web-1 web-2 web-3"
	for name, c := range map[string]struct {
		events string // as the callback reports them
		code   string
		job    Job
		due    string
		err    string
	}{
		"all":                      {},
		"all but one that failed":  {events: "playbook db\nplay db-1 db-2\nfailed db-2\nbatch db-1 db-2", code: "2", due: "db-2", err: "exit status 2"},
		"nor its reader":           {events: "playbook web\nplay web-1\nfailed web-1\nbatch web-1", due: "lb-1 web-1"},
		"nor a batch that is left": {events: "playbook db\nplay db-1 db-2\nbatch db-1", code: "2", due: "db-2", err: "exit status 2"},
		"nor a play that is left":  {events: "playbook db lb\nplay db-1\nbatch db-1", code: "2", due: "lb-1", err: "exit status 2"},
		"nor a playbook":           {events: "playbook\nplay", code: "2", job: Job{Playbooks: []string{"site.yml", "site.yml"}}, due: all, err: "exit status 2"},
		"none without a report":    {events: "\n", due: all, err: "did not report"},
		"within a limit":           {job: Job{Args: []string{"--limit", "db"}}, due: "lb-1 web-1 web-2 web-3"},
		"of one kind":              {job: Job{Only: []string{"added"}}, due: "db-1 db-2 lb-1 web-1 web-2"},
		"not without facts":        {events: "playbook web\nplay\nungathered web-1", job: Job{Args: []string{"-l", "lb:db"}}, due: "lb-1 web-1 web-2 web-3"},
		"nor if gathering failed":  {events: "playbook web\nplay\ngathering_failed web-1", job: Job{Args: []string{"-l", "lb:db"}}, due: "lb-1 web-1 web-2 web-3", err: "exit status 4"},
	} {
		t.Run(name, func(t *testing.T) {
			inChangedShop(t)
			ansibleReports(t, c.events)
			t.Setenv("CODE", c.code)
			c.job.Since, c.job.Save = []string{"last.json"}, "last.json"
			_, _, err := runJob(t, c.job)
			if c.err == "" {
				testenv.Check(t, err)
			} else {
				testenv.Has(t, err, c.err)
			}
			testenv.Equal(t, stillDue(t), c.due)
		})
	}
}

func TestAChangeThatFailedIsRepairedAfterItsRevert(t *testing.T) {
	inProjectOf(t, shop)
	outcome(t, pipeline)
	write(t, dbTasks, "- ping:")
	t.Setenv("BEFORE", "cp last.json during.json") // as if both processes were killed here
	outcome(t, pipeline)
	write(t, "last.json", read("during.json"))
	write(t, dbTasks, "")
	testenv.Has(t, outcome(t, pipeline), "selected 2 of 5 hosts\n  not finished in an earlier run: db-1, db-2\n")
}

func TestPlaysLearnOfAChangeUntilTheyHaveRun(t *testing.T) {
	inChangedShop(t)
	write(t, "terraform.tfstate", strings.ReplaceAll(withoutWeb1["terraform.tfstate"], "i-6", "i-66"))
	t.Setenv("BEFORE", `cp "$PRIVATE/changes.json" .`)
	const changes = `{"tf_changes":{"added":[],"replaced":["db-2"],"changed":[],"removed":["web-1"]}}`
	ansibleReports(t, "\n")
	outcome(t, pipeline)
	testenv.Equal(t, read("changes.json"), changes)
	ansibleReports(t, "")
	outcome(t, pipeline)
	testenv.Equal(t, read("changes.json"), changes)
	write(t, lbTasks, "")
	outcome(t, pipeline)
	testenv.Equal(t, read("changes.json"), `{"tf_changes":{"added":[],"replaced":[],"changed":[],"removed":[]}}`)
}

func TestAFileThatThePlaysWriteIsNoChange(t *testing.T) {
	project := maps.Clone(shop)
	project[dbTasks] = `- debug: {msg: "{{ lookup('password', 'secrets/' ~ inventory_hostname) }}"}`
	project["secrets/.keep"] = ""
	inProjectOf(t, project)
	t.Setenv("BEFORE", "echo made >secrets/db-1")
	outcome(t, pipeline)
	testenv.Equal(t, stillDue(t), "")
	write(t, "secrets/db-1", "edited")
	testenv.Equal(t, stillDue(t), "db-1 db-2")
}

func TestTheRecordHasNoText(t *testing.T) {
	project := maps.Clone(shop)
	project["group_vars/all.yml"] = "a: planted\nb: \"{{ lookup('env', 'TOKEN') }}\""
	project["hosts"] = "old ansible_password=planted"
	inProjectOf(t, project)
	t.Setenv("TOKEN", "planted")
	t.Setenv("ANSIBLE_BECOME_PASS", "planted")
	for _, name := range []string{"a.json", "b.json"} {
		testenv.Has(t, outcome(t, Job{Save: name, Args: []string{"-e", "password=planted", "-i", "hosts"}}), "runs on")
	}
	if strings.Contains(read("a.json"), "planted") || read("a.json") == read("b.json") {
		t.Errorf("the record has a secret, or no salt: %s", read("a.json"))
	}
}

func TestAnotherEnvironmentsRecordIsRefused(t *testing.T) {
	project := maps.Clone(shop)
	project["dev/terraform.tfstate"], project["prod/terraform.tfstate"] = shop["terraform.tfstate"], shop["terraform.tfstate"]
	project["c.yml"] += "sources: ['{env}/terraform.tfstate']\n"
	inProjectOf(t, project)
	t.Setenv("TF_INVENTORY_SELECT", "env=dev")
	testenv.Has(t, outcome(t, pipeline), "runs on")
	saved := read("last.json")
	t.Setenv("TF_INVENTORY_SELECT", "env=prod")
	for _, job := range []Job{pipeline, {Save: "last.json"}, {Since: []string{"last.json"}}} {
		testenv.Has(t, outcome(t, job), "last.json: it is the record of env=dev, and this run is for env=prod")
	}
	testenv.Equal(t, read("last.json"), saved)
}

func TestARecordInUTF16IsReadAndReplaced(t *testing.T) {
	inChangedShop(t)
	encoded := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(read("last.json"))) {
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	for _, job := range []Job{pipeline, {Save: "last.json"}} {
		write(t, "last.json", string(encoded))
		testenv.Has(t, outcome(t, job), "runs on")
		testenv.Equal(t, stillDue(t), "")
	}
}

func TestASecondRunWaitsAndThenReadsTheState(t *testing.T) {
	inProjectOf(t, shop)
	outcome(t, pipeline)
	unlock, err := files.TryLock("last.json")
	testenv.Check(t, err)
	job := pipeline
	job.Waiting = wait.Job{Timeout: time.Millisecond, Status: func(string) {}}
	testenv.Has(t, outcome(t, job), "another run is still using last.json")

	job.Waiting = wait.Job{Timeout: time.Minute, Status: func(line string) {
		if line == "Waiting for last.json: another run is using it" {
			write(t, "terraform.tfstate", withWeb3["terraform.tfstate"])
			unlock()
		}
	}}
	testenv.Has(t, outcome(t, job), "runs on [web-3]")
	if _, err := os.Stat(".tf-inventory-lock-last.json"); err == nil {
		t.Error("the lock's file is left behind")
	}
}

// The files of testdata/released/run are a project, and what the commit that its README names saved there.
func TestARecordWithoutFingerprintsOpens(t *testing.T) {
	inProjectOf(t, tree{})
	testenv.Check(t, os.CopyFS(".", os.DirFS(testenv.Root()+"/testdata/released/run")))
	testenv.Equal(t, stillDue(t), "")
	testenv.Has(t, outcome(t, Job{Since: []string{"last.json"}, Save: "other.json", Only: []string{"added", "replaced", "changed"}}), "nothing to do")
	testenv.Has(t, outcome(t, pipeline), "no fingerprint in last.json: db-1, web-1, web-2\n")
	testenv.Has(t, outcome(t, pipeline), "nothing to do")
}

// How digests are made may change, which selects every host once. The record must still open, and say what it has.
func TestARecordWithFingerprintsOpens(t *testing.T) {
	inProjectOf(t, tree{"last.json": read(testenv.Root() + "/testdata/released/record/last.json")})
	project := os.DirFS(testenv.Root() + "/testdata/released/run")
	for _, name := range []string{"c.yml", "site.yml", "terraform.tfstate"} {
		text, err := fs.ReadFile(project, name)
		testenv.Check(t, err)
		write(t, name, string(text))
	}
	testenv.Has(t, outcome(t, Job{Since: []string{"last.json"}, DryRun: true, Only: []string{"added", "replaced", "changed"}}), "nothing to do")
	write(t, "group_vars/dbservers.yml", "a: 1")
	testenv.Has(t, outcome(t, pipeline), "group_vars/dbservers.yml changed: db-1")
}
