//go:build unix

package run

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

// A host from an output has no machine, so only its address ties it to what a plan destroys.
func TestPlansOfAHostFromAnOutput(t *testing.T) {
	const oldAddress, newAddress = "10.0.1.1", "10.0.1.2"
	for name, c := range map[string]struct {
		actions          string // on the resource that holds the old address; "" for none
		planned, present string // the host's address; "" if there is not a host
		job              Job
		want             string
	}{
		"removed":          {"delete", "", oldAddress, Job{RemovedBy: []string{"p"}}, "removed: cache\n"},
		"replaced":         {"delete,create", newAddress, oldAddress, Job{RemovedBy: []string{"p"}}, "replaced: cache\n"},
		"forgotten":        {"forget", "", oldAddress, Job{RemovedBy: []string{"p"}}, "runs on []"},
		"only readdressed": {"update", newAddress, oldAddress, Job{RemovedBy: []string{"p"}}, "runs on []"},
		"a drain too late": {"delete,create", newAddress, newAddress, Job{RemovedBy: []string{"p"}}, "p is out of date: cache"},
		"or gone":          {"delete", "", "", Job{RemovedBy: []string{"p"}}, "p is out of date: cache"},
		"applied":          {"", newAddress, newAddress, Job{Since: []string{"p"}}, "runs on [cache]"},
		"not applied":      {"", newAddress, oldAddress, Job{Since: []string{"p"}}, "output.cache is as it was before"},
	} {
		t.Run(name, func(t *testing.T) {
			inProject(t, lb, web1)
			write(t, "terraform.tfstate", withFields(t, read("terraform.tfstate"), fleet.Object{"outputs": cacheOutput(c.present)}))
			write(t, "p", planOfCache(t, c.actions, oldAddress, c.planned))
			c.job.DryRun = true
			testenv.Has(t, outcome(t, c.job), c.want)
		})
	}
}

func cacheOutput(address string) fleet.Object {
	if address == "" {
		return fleet.Object{}
	}
	return fleet.Object{"cache": fleet.Object{"value": cacheRecord(address)}}
}

func cacheRecord(address string) fleet.Object {
	return fleet.Object{"ansible_host": address}
}

// planOfCache keeps lb-1 and web-1, and changes the output "cache" with a resource that is not a machine.
func planOfCache(t *testing.T, actions, before, after string) string {
	holder := fleet.Object{"address": "terraform_data.cache", "mode": "managed", "type": "terraform_data", "name": "cache"}
	holder["values"] = fleet.Object{"id": "d-1", "input": before}
	holder["change"] = fleet.Object{"actions": strings.Split(actions, ","), "before": holder["values"], "after": holder["values"]}
	outputChange := fleet.Object{"actions": []string{"update"}, "before": cacheRecord(before), "after": cacheRecord(after)}
	if after == "" {
		outputChange = fleet.Object{"actions": []string{"delete"}, "before": cacheRecord(before)}
	}

	var plan fleet.Object
	testenv.Check(t, json.Unmarshal([]byte(fleet.Plan(
		fleet.Change{Actions: "no-op", Name: "lb1", Before: lb, After: lb},
		fleet.Change{Actions: "no-op", Name: "web1", Before: web1, After: web1},
	)), &plan))
	prior := plan["prior_state"].(fleet.Object)["values"].(fleet.Object)
	prior["outputs"] = cacheOutput(before)
	root := prior["root_module"].(fleet.Object)
	root["resources"] = append(root["resources"].([]any), holder)
	if actions != "" {
		plan["resource_changes"] = append(plan["resource_changes"].([]any), holder)
	}
	plan["planned_values"] = fleet.Object{"outputs": cacheOutput(after)}
	plan["output_changes"] = fleet.Object{"cache": outputChange}
	return encode(t, plan)
}

func withFields(t *testing.T, text string, fields fleet.Object) string {
	var object fleet.Object
	testenv.Check(t, json.Unmarshal([]byte(text), &object))
	maps.Copy(object, fields)
	return encode(t, object)
}

func encode(t *testing.T, object fleet.Object) string {
	text, err := json.Marshal(object)
	testenv.Check(t, err)
	return string(text)
}
