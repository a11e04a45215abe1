//go:build unix

package drift

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/source"
)

// webhook returns a URL, and the texts that were posted to it.
func webhook(t *testing.T) (url string, texts chan string) {
	texts = make(chan string, 10)
	return testenv.Serve(t, func(_ http.ResponseWriter, r *http.Request) {
		var message struct{ Text string }
		_ = json.NewDecoder(r.Body).Decode(&message)
		texts <- message.Text
	}), texts
}

func TestEachKindOfChange(t *testing.T) {
	r := NewReport()
	_, err := r.Plan(t.Context(), program(t, `echo '{"format_version": "1.2",
		"resource_drift": [{"address": "a.edited", "type": "a", "name": "edited", "change": {"actions": ["update"]}}],
		"resource_changes": [
			{"address": "a.edited", "type": "a", "name": "edited", "change": {"actions": ["update"], "before": {"x": 1, "y": 1}, "after": {"x": 2, "y": 1}}},
			{"address": "a.new", "type": "a", "name": "new", "change": {"actions": ["create"], "after": {"x": 2}}},
			{"address": "a.same", "type": "a", "name": "same", "change": {"actions": ["no-op"]}},
			{"address": "a.moved", "type": "a", "name": "moved", "previous_address": "a.old", "change": {"actions": ["no-op"]}},
			{"address": "a.adopted", "type": "a", "name": "adopted", "change": {"actions": ["no-op"], "importing": {"id": "1"}}},
			{"address": "data.a.b", "type": "a", "name": "b", "change": {"actions": ["read"]}}],
		"output_changes": {"url": {"actions": ["delete"]}, "same": {"actions": ["no-op"]}}}'`), "dev", nil)
	testenv.Check(t, err)
	testenv.Equal(t, r.Text(false), `Drift in 5 resources and 0 tasks.
   (dev): a.edited: update (x), changed outside Terraform
   (dev): a.new: create
   (dev): a.moved: move
   (dev): a.adopted: import
   (dev): output.url: delete
`)
}

func TestWhatAnsibleReports(t *testing.T) {
	const changed = `{"event": "changed", "host": "web-10", "task": "a"}
[WARNING]: not JSON
{"event": "changed", "host": "web-9", "task": "b"}
{"event": "changed", "host": "web-9", "task": "b"}
`
	const failed, unreachable = `{"event": "failed", "host": "db", "task": "c"}`, `{"event": "unreachable", "host": "db"}`
	exit := errors.New("exit status 2")
	for _, c := range []struct {
		stdout, stderr string
		exit           error
		want           string
	}{
		{changed, "", nil, "Drift in 0 resources and 2 tasks.\n  p.yml: web-9: b\n  p.yml: web-10: a\n"},
		{failed, "", nil, "No drift.\n"}, // it was rescued
		{failed, "", exit, "The drift check failed. No drift in what could be checked.\n  error: p.yml: db: the task \"c\" failed\n"},
		{unreachable, "", exit, "The drift check failed. No drift in what could be checked.\n  error: p.yml: db is unreachable\n"},
		{"", "a warning\n[Error]: no such role\n", exit, "No drift.\nIt returns: exit status 2: [Error]: no such role"},
		{"", "", exit, "No drift.\nIt returns: exit status 2"},
	} {
		r := NewReport()
		err := r.addEvents("p.yml", []byte(c.stdout), []byte(c.stderr), c.exit)
		got := r.Text(false)
		if err != nil {
			got += "It returns: " + err.Error()
		}
		testenv.Equal(t, got, c.want)
	}
}

func TestAHintKeepsItsLine(t *testing.T) {
	r := NewReport()
	r.Fail("planning", hint.Errorf("no\x1b").Hint("retry"))
	testenv.Has(t, r.Text(false), "\n  error: planning: no\\x1b\n    hint: retry\n")
}

func TestTheWebhookGetsAnEscapedSummary(t *testing.T) {
	url, texts := webhook(t)
	r := NewReport()
	r.Fail("planning <!channel>", errors.New("SECRET"))
	for i := range 31 {
		r.add(Resource{Source: "app", Workspace: "dev", Address: fmt.Sprint("a.n", i), Action: "create"})
	}
	testenv.Check(t, r.Post(t.Context(), url))
	text := <-texts
	testenv.Has(t, text, "tf-inventory: The drift check failed. Drift in 31 resources and 0 tasks in what could be checked.\n• error: planning &lt;!channel&gt;\n")
	testenv.Has(t, text, "a.n28: create\n• and 2 more")
	testenv.Has(t, r.Post(t.Context(), testenv.Serve(t, http.NotFound)), "the server has no such webhook")
}

func TestAJobGoesOnAfterAFailure(t *testing.T) {
	web := fleet.Machine("web", "i-1", "10.0.0.1")
	testenv.InTree(t, map[string]string{
		"e/a/main.tf": "", "e/a/terraform.tfstate": fleet.Machines(fleet.Machine("db", "i-2", "10.0.0.2")),
		"e/b/main.tf": "", "e/b/terraform.tfstate": fleet.Machines(web), "e/b/b-default.json": fleet.Plan(fleet.Change{Actions: "delete", Name: "web", Before: web}),
		"site.yml": "- hosts: all",
	})
	tools := testenv.NewShell(t)
	tools.Write(tools.Bin+"/ansible-playbook", "#!/bin/sh\n"+`echo "{\"event\": \"changed\", \"host\": \"web\", \"task\": \"t\"}"`)
	t.Setenv("PATH", tools.Bin+":"+os.Getenv("PATH"))
	c := &config.Config{}
	c.Sources = source.Specs("e/{env}")
	c.Options.Binary = program(t, `if [ "$1" = plan ]; then cp "$5" saved 2>/dev/null; else cat saved; fi`).Binary
	url, texts := webhook(t)

	report, _ := Job{PlanArgs: []string{"{env}-{workspace}.json"}, Playbooks: []string{"site.yml"}, Webhook: url}.Run(t.Context(), c)
	testenv.Equal(t, len(report.Errors), "1")
	testenv.Equal(t, len(report.Resources), "1")
	testenv.Equal(t, len(report.Tasks), "1")
	testenv.Equal(t, len(texts), "1")
	testenv.Has(t, <-texts, "error: planning e/a (default)\n• e/b (default): aws_instance.web: delete\n• site.yml: web: ")

	// With nothing to report, nothing is posted.
	c.Sources = source.Specs("e/b")
	report, _ = Job{PlanArgs: []string{"b-default.json"}, Ignored: []string{"aws_instance.web"}, Webhook: url}.Run(t.Context(), c)
	testenv.Equal(t, strings.Join(strings.Fields(report.JSON()), ""), `{"drift":false,"resources":[],"tasks":[],"ignored":1}`)
	testenv.Equal(t, len(texts), "0")

	c.Sources = source.Specs("e/b/terraform.tfstate")
	report, _ = Job{Webhook: testenv.Serve(t, http.NotFound)}.Run(t.Context(), c)
	testenv.Has(t, report.Text(false), "only a Terraform directory can be planned")
	testenv.Has(t, report.Text(false), "error: posting to the webhook")
}
