package diff

import (
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestInputsReplaceOnlyTheirOwnState(t *testing.T) {
	gate, web, added := fleet.Machine("gate", "i-1", "10.0.0.1"), fleet.Machine("web", "i-2", "10.0.0.2"), fleet.Machine("new", "?", "?")
	create := fleet.Change{Actions: "create", Name: "new", After: added}
	testenv.InTree(t, map[string]string{
		"two.yml":                   "plugin: tf-inventory\nsources: [net, app]\nbastion: gate\nstate_vars: {gate: aws_instance.gate.id}\n",
		"three.yml":                 "plugin: tf-inventory\nsources: [net, app, 'envs/{env}']\nhostnames: [\"tags.Name ~ (tf.env | default(''))\"]\n",
		"net/terraform.tfstate":     fleet.Machines(gate),
		"app/terraform.tfstate":     fleet.Machines(web, fleet.Machine("extra", "i-3", "10.0.0.3")),
		"envs/dev/main.tf":          "",
		"older.tfstate":             fleet.Machines(web),
		"plan.json":                 fleet.Plan(fleet.Change{Actions: "no-op", Name: "web", Before: web, After: web}, create),
		"first.json":                fleet.Plan(create),
		"hosts.ini":                 "web ansible_host=10.0.0.2\n",
		"e/a/terraform.tfstate":     fleet.Machines(web),
		"e/b/terraform.tfstate":     fleet.Machines(fleet.Machine("web", "i-7", "10.0.0.7"), gate),
		"environments/environments": "plugin: tf-inventory\nsources: ['../e/{env}']\n",
	})
	for name, c := range map[string]struct {
		config string
		job    Job
		want   string
	}{
		"a plan":                  {"two.yml", Job{Old: "plan.json"}, "[new added]"},
		"an older copy":           {"two.yml", Job{Old: "older.tfstate"}, "[extra added]"},
		"a copy and a plan":       {"two.yml", Job{Old: "app/terraform.tfstate", New: "plan.json"}, "[extra removed new added]"},
		"a plan alone":            {"", Job{Old: "plan.json"}, "[new added]"},
		"two states":              {"", Job{Old: "older.tfstate", New: "app"}, "[extra added]"},
		"a static inventory":      {"", Job{Old: "hosts.ini", New: "net"}, "[gate added web removed]"},
		"a first plan":            {"two.yml", Job{Old: "first.json"}, "--plan-for"},
		"a source without state":  {"three.yml", Job{Old: "plan.json"}, "there is no state"},
		"unless the plan is its":  {"three.yml", Job{Old: "first.json", PlanFor: []string{"envs/dev"}}, "[newdev added]"},
		"environments":            {"environments/environments", Job{Old: "@env=a", New: "@env=b"}, "[gate added web replaced]"},
		"the present with itself": {"two.yml", Job{Old: "@"}, "[]"},
	} {
		t.Run(name, func(t *testing.T) {
			loaded, err := config.Load(c.config, nil)
			testenv.Check(t, err)
			report, _, err := c.job.Run(t.Context(), loaded)
			if err != nil {
				testenv.Has(t, err, c.want)
				return
			}
			changes := []string{}
			for _, h := range report.Hosts {
				changes = append(changes, h.Name, h.Change)
			}
			testenv.Equal(t, changes, c.want)
		})
	}
}

func TestAPlanStandsAloneOnlyIfNothingSaysWhereItBelongs(t *testing.T) {
	db := fleet.Machine("db", "i-9", "10.0.0.9")
	testenv.InTree(t, map[string]string{
		"main.tf":           "",
		"terraform.tfstate": fleet.Machines(fleet.Machine("web", "i-1", "10.0.0.1")),
		"terraform.tfstate.d/prod/terraform.tfstate": fleet.Machines(fleet.Machine("web", "i-2", "10.0.0.2")),
		"other.json": fleet.Plan(fleet.Change{Actions: "delete", Name: "db", Before: db}),
	})
	preview := func(settings, planFor string) string {
		c, err := config.Parse([]byte("plugin: tf-inventory\n"+settings), "c.yml", nil, nil)
		testenv.Check(t, err)
		report, _, err := Job{Old: "other.json", PlanFor: strings.Fields(planFor)}.Run(t.Context(), c)
		if err != nil {
			return "error: " + err.Error()
		}
		return report.Text(false)
	}
	testenv.Equal(t, preview("", ""), "- db: removed\n1 removed.\n")
	testenv.Has(t, preview("sources: [.]", ""), "error: other.json")
	testenv.Has(t, preview("", "elsewhere"), "error: --plan-for")
	testenv.Has(t, preview("workspace: prod", ""), "error: other.json")
}
