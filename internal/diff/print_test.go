package diff

import (
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestEveryKindOfLine(t *testing.T) {
	const before = "[web]\nold\nkept\nsame tf=\"{'id': '1'}\"\n[blue]\nkept\n"
	const after = "[web]\nkept\nrenamed tf=\"{'id': '1'}\"\nnew ansible_host=10.0.0.1\nbare\n[green]\nkept\n"
	report := Compare(parsed(t, before), parsed(t, after))
	report.Unknown = []string{"nodes"}
	testenv.Equal(t, report.Text(false), `+ bare: added
    joined: web
~ kept: changed
    joined: green
    left: blue
+ new: added, at 10.0.0.1
    joined: web
- old: removed
~ renamed: renamed from same
! the first host of web was old and is kept
? output.nodes is not wholly known until the plan is applied
2 added, 1 removed, 1 renamed, 1 changed.
`)
	limit, err := report.Limit(nil)
	testenv.Check(t, err)
	testenv.Equal(t, limit, "bare,kept,new\n")
	limit, err = report.Limit([]string{Removed, Renamed})
	testenv.Check(t, err)
	testenv.Equal(t, limit, "bare,kept,new,old,renamed\n")
	testenv.Has(t, report.Text(true), "\x1b[31m- old: removed\x1b[0m\n")
	testenv.Has(t, report.Text(true), "\n    left: blue\n")
	testenv.Equal(t, Compare(parsed(t, before), parsed(t, before)).Text(false), "No differences.\n")
}

func TestEachKindOfInput(t *testing.T) {
	web := fleet.Machine("web", "i-1", "10.0.0.1")
	replace := fleet.Plan(fleet.Change{Actions: "delete,create", Name: "web", Before: web, After: fleet.Machine("web", "?", "?")})
	testenv.InTree(t, map[string]string{
		"app/main.tf": "", "app/terraform.tfstate": fleet.Machines(web),
		"app/terraform.tfstate.d/dev/terraform.tfstate": fleet.Machines(web, fleet.Machine("dev", "i-2", "10.0.0.2")),
		"old@home": fleet.Machines(), "inventory/hosts": "nas", "hosts.yml": "all: [", "saved.json": `{"_meta": {"hostvars": {}}, "ungrouped": {"hosts": ["nas"]}}`,
		"broken.json": `{"_meta": {"hostvars": {}}, "all": `, "plans/a.json": replace, "plans/b.json": replace,
		"outputs/terraform.tfstate": `{"version": 4, "resources": [], "outputs": {"nodes": {"value": {"n": "10.0.0.3"}}}}`,
	})
	for _, c := range []struct {
		config string
		job    Job
		want   string
	}{
		{"sources: [app]", Job{Old: "@default", New: "@dev"}, "+ dev: added, at 10.0.0.2"},
		{"", Job{Old: "app@dev", New: "app"}, "- dev: removed"},
		{"", Job{Old: "old@home", New: "app"}, "1 added."},
		{"", Job{Old: "inventory", New: "saved.json"}, "No differences."},
		{"sources: [app]", Job{Old: "saved.json"}, "1 added, 1 removed."},
		{"", Job{Old: "hosts.yml", New: "app"}, "hosts.yml:"},
		{"", Job{Old: "app", New: "broken.json"}, "broken.json: "},
		{"sources: [app]\naddress: 10.0.0.0/8", Job{Old: "plans/a*"}, `"10.0.0.1" -> "(known after apply)"`},
		{"sources: [app]", Job{Old: "plans/*"}, "and plans/b.json both belong to"},
		{"", Job{Old: "plans/a.json", New: "app"}, "No differences."},
		{"sources: [outputs]\noutputs: [nodes]\noutput_vars: [nodes.n]", Job{Old: "old@home"}, "+ n: added"},
	} {
		loaded, err := config.Parse([]byte("plugin: tf-inventory\n"+c.config), "c.yml", nil, nil)
		testenv.Check(t, err)
		report, _, err := c.job.Run(t.Context(), loaded)
		if err != nil {
			testenv.Has(t, err, c.want)
			continue
		}
		testenv.Has(t, report.Text(false), c.want)
	}
}

func TestEveryFileOfAFlagForPlansIsAPlan(t *testing.T) {
	testenv.InTree(t, map[string]string{"plan.json": fleet.Plan(), "state.json": fleet.Machines()})
	in, err := ReadPlans(t.Context(), &config.Config{}, build.Lean, "--plan", []string{"plan.json", "plan.json"})
	testenv.Check(t, err)
	testenv.Equal(t, len(in.Plans), "2")
	_, err = ReadPlans(t.Context(), &config.Config{}, build.Lean, "--plan", []string{"plan.json", "state.json"})
	testenv.Has(t, err, "--plan: state.json is not a plan")
}
