//go:build unix

package drift

import (
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/source/cli"
	"github.com/tf-inventory/tf-inventory/internal/stack"
)

// program is a mock of Terraform, as a shell script.
func program(t *testing.T, script string) *cli.Terraform {
	return &cli.Terraform{Binary: testenv.NewShell(t).Write("terraform", "#!/bin/sh\n"+script), Limit: 1 << 20}
}

func TestEphemeralResourcesAreNoDrift(t *testing.T) {
	r := NewReport()
	_, err := r.Plan(t.Context(), program(t, `echo '{"format_version": "1.2", "resource_changes": [
		{"address": "ephemeral.random_password.p", "mode": "ephemeral", "change": {"actions": ["open"]}}]}'`), "default", nil)
	testenv.Check(t, err)
	testenv.Equal(t, r.Text(false), "No drift.\n")
}

func TestARemotePlanIsNotSaved(t *testing.T) {
	const refuseOut = `case "$*" in *-out*) exit 1;; *-detailed-exitcode*) ;; *) exit 1;; esac` + "\n"
	for script, want := range map[string]string{
		"exit 0": "",
		"exit 2": "dev: (the plan): update\n",
		`printf '  # a.b["x y"] must be replaced\n      # SECRET will be created\n  # c.d will be destroyed\n'; exit 2`: `dev: a.b["x y"]: replace
dev: c.d: delete
`,
	} {
		r := NewReport()
		testenv.Check(t, r.PlanRemotely(t.Context(), program(t, refuseOut+script), "dev", nil))
		got := ""
		for _, resource := range r.Resources {
			got += fmt.Sprintf("%s: %s: %s\n", resource.Workspace, resource.Address, resource.Action)
		}
		testenv.Equal(t, got, want)
	}

	r := NewReport()
	err := r.PlanRemotely(t.Context(), program(t, refuseOut+"echo 'Error: no' >&2; exit 1"), "dev", nil)
	testenv.Equal(t, err, "terraform plan: exit status 1: no")
	testenv.Equal(t, r.Resources, "[]")
}

func TestIgnore(t *testing.T) {
	report := func(globs ...string) string {
		r := NewReport()
		r.add(Resource{Address: "a.web[0]", Action: "update", Attributes: []string{"tags", "tags_all"}})
		r.add(Resource{Address: "a.db", Action: "update", Attributes: []string{"size", "tags"}})
		r.Ignore(globs)
		return r.Text(false)
	}
	testenv.Equal(t, report("*.tags*"), "Drift in 1 resource and 0 tasks (1 change ignored).\n   (): a.db: update (size)\n")
	testenv.Equal(t, report("a.web[0]", "a.??"), "No drift (2 changes ignored).\n")
	testenv.Has(t, report("a.web"), "Drift in 2 resources and 0 tasks.")

	r := NewReport()
	r.add(Resource{Address: "terraform_data.tags_store[0]", Action: "delete"})
	r.add(Resource{Address: "terraform_data.tags_store[1]", Action: "update", Attributes: []string{"input"}})
	r.add(Resource{Address: "a.web", Action: "replace", Attributes: []string{"tags"}})
	r.Ignore([]string{"*.tags*", "*tags*"})
	testenv.Has(t, r.Text(false), "Drift in 3 resources and 0 tasks.")
	r.Ignore([]string{"terraform_data.tags*"})
	testenv.Has(t, r.Text(false), "Drift in 1 resource")
}

func TestAPlanTakesNoLock(t *testing.T) {
	terraform := program(t, `case "$*" in plan*-lock=false*|show*) echo '{"format_version": "1.2", "planned_values": {}}';; *) exit 1;; esac`)
	_, err := NewReport().Plan(t.Context(), terraform, "default", nil)
	testenv.Check(t, err)
	testenv.Check(t, NewReport().PlanRemotely(t.Context(), terraform, "default", nil))
}

func TestAForgottenResourceIsNamed(t *testing.T) {
	printed := " # a.b will no longer be managed by Terraform, but will not be destroyed\n # (destroy = false is set in the configuration)\n" +
		"  # c.d will be removed from the OpenTofu state but will not be destroyed\n"
	testenv.Equal(t, printedChanges(printed), "[{  a.b forget [] false} {  c.d forget [] false}]")
	testenv.Equal(t, actionOf(&tfjson.Change{Actions: tfjson.Actions{"forget", "create"}}), "replace")
}

func TestAWebhookIsTriedAgain(t *testing.T) {
	var requests atomic.Int32
	server := testenv.Serve(t, func(w http.ResponseWriter, _ *http.Request) {
		if requests.Add(1) == 1 {
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	testenv.Check(t, NewReport().Post(t.Context(), server))
	testenv.Equal(t, requests.Load(), "2")
}

func TestAWebhookMustTakeTheMessage(t *testing.T) {
	server := testenv.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		code, err := strconv.Atoi(r.URL.Path[1:])
		if err == nil {
			http.Redirect(w, r, "/taken", code)
		}
	})
	testenv.Has(t, NewReport().Post(t.Context(), server+"/302"), "returned 302")
	testenv.Check(t, NewReport().Post(t.Context(), server+"/307"))
}

func TestMachinesThatChangedOutsideTerraform(t *testing.T) {
	up, moved, gone := fleet.Machine("up", "i-1", "10.0.0.1"), fleet.Machine("moved", "i-2", "10.0.0.2"), fleet.Machine("gone", "i-3", "10.0.0.3")
	same := fleet.Machine("same", "i-4", "10.0.0.4")
	with := func(m fleet.Object, key, value string) fleet.Object {
		m = maps.Clone(m)
		m[key] = value
		return m
	}
	testenv.InTree(t, map[string]string{"main.tf": "", "terraform.tfstate": fleet.Machines(up, moved, gone, same), "site.yml": "- hosts: typo", "plan.json": fleet.Plan(
		fleet.Change{Actions: "drift", Name: "up", Before: up, After: with(up, "instance_state", "stopped")},
		fleet.Change{Actions: "drift", Name: "moved", Before: moved, After: with(moved, "private_ip", "10.0.0.9")},
		fleet.Change{Actions: "drift", Name: "gone", Before: gone},
		fleet.Change{Actions: "drift", Name: "same", Before: same, After: with(same, "monitoring", "on")},
	)})
	c := &config.Config{}
	c.Options.Binary = program(t, "cat plan.json").Binary
	report, _ := Job{Playbooks: []string{"site.yml"}}.Run(t.Context(), c)
	testenv.Has(t, report.Text(false), `
  . (default): aws_instance.gone: gone, changed outside Terraform
  . (default): aws_instance.moved: readdressed, changed outside Terraform
  . (default): aws_instance.up: stopped, changed outside Terraform
`)
	testenv.Has(t, report.Text(false), "Drift in 3 resources")
	testenv.Has(t, report.Text(false), "site.yml:1: Ansible would skip this play")
}

func TestAChangedMachineIsListedOnce(t *testing.T) {
	web := fleet.Machine("web", "i-1", "10.0.0.1")
	ended := maps.Clone(web)
	ended["instance_state"] = "terminated"
	testenv.InTree(t, map[string]string{"plan.json": fleet.Plan(fleet.Change{Actions: "drift", Name: "web", Before: web, After: ended})})
	p, err := NewReport().Plan(t.Context(), program(t, "cat plan.json"), "dev", nil)
	testenv.Check(t, err)
	stacks := []stack.Stack{{Location: "app/terraform.tfstate", Dir: "app", Workspace: "dev", State: p.Saved}}

	const gone = "app (dev): aws_instance.web: gone"
	for name, c := range map[string]struct {
		listed  Resource
		isAdded bool
	}{
		"the plan replaces it":     {Resource{Source: "app", Workspace: "dev", Action: "replace"}, false},
		"the plan only updates it": {Resource{Source: "app", Workspace: "dev", Action: "update"}, true},
		"in another directory":     {Resource{Source: "net", Workspace: "dev", Action: "replace"}, true},
		"in another workspace":     {Resource{Source: "app", Workspace: "prod", Action: "replace"}, true},
	} {
		r := NewReport()
		c.listed.Address = "aws_instance.web"
		r.add(c.listed)
		r.addChangedMachines(&config.Config{}, stacks, 0, p)
		if strings.Contains(r.Text(false), gone) != c.isAdded {
			t.Errorf("%s: %s", name, r.Text(false))
		}
	}
}

func TestAnUpdateWithoutAttributesIsStillDrift(t *testing.T) {
	r := NewReport()
	r.add(Resource{Address: "a.web", Action: "update"})
	r.Ignore([]string{"*.tags*"})
	testenv.Equal(t, r.Drift, "true")
	testenv.Equal(t, r.Ignored, "0")
}

func TestAnIgnoredResourceLeavesTheTasks(t *testing.T) {
	r := NewReport()
	r.add(Resource{Address: "a.web", Action: "delete"})
	testenv.Check(t, r.addEvents("p.yml", []byte(`{"event": "changed", "host": "web", "task": "t"}`), nil, nil))
	r.Ignore([]string{"*.*"})
	testenv.Equal(t, r.Drift, "true")
	testenv.Equal(t, r.Ignored, "1")
}
