package drift

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"reflect"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tf-inventory/tf-inventory/internal/child"
	"github.com/tf-inventory/tf-inventory/internal/plan"
	"github.com/tf-inventory/tf-inventory/internal/source/cli"
)

// Plan adds what an apply in one workspace would change, and returns that plan.
func (r *Report) Plan(ctx context.Context, terraform *cli.Terraform, workspace string, args []string) (*plan.Plan, error) {
	scratch, remove, err := child.TempDir("")
	if err != nil {
		return nil, err
	}
	defer remove()
	file := filepath.Join(scratch, "plan")
	// Without a lock, so that the check never holds up an apply.
	if _, err := terraform.Run(ctx, workspace, append([]string{"plan", "-no-color", "-lock=false", "-out=" + file}, args...)...); err != nil {
		return nil, err
	}
	text, err := terraform.Run(ctx, workspace, "show", "-json", file)
	if err != nil {
		return nil, err
	}
	var document tfjson.Plan
	if json.Unmarshal(text, &document) != nil {
		return nil, errors.New("its plan is not in a format that this release reads")
	}
	outside := map[string]bool{}
	for _, c := range document.ResourceDrift {
		outside[c.Address] = true
	}
	add := func(address, action string, attributes []string) {
		if action != "" {
			r.add(Resource{terraform.Dir, workspace, address, action, attributes, outside[address]})
		}
	}
	for _, c := range document.ResourceChanges {
		if c.Mode == "ephemeral" { // OpenTofu 1.11 lists these as opened, in every plan
			continue
		}
		action := actionOf(c.Change)
		if action == "" && c.PreviousAddress != "" {
			action = "move"
		}
		add(c.Address, action, changedAttributes(c.Change))
	}
	for _, name := range slices.Sorted(maps.Keys(document.OutputChanges)) {
		add("output."+name, actionOf(document.OutputChanges[name]), nil)
	}
	return plan.Parse("its plan", text)
}

func actionOf(c *tfjson.Change) string {
	switch {
	case c == nil || len(c.Actions) == 0 || c.Actions.Read():
		return ""
	case len(c.Actions) > 1: // create, with delete or forget
		return "replace"
	case c.Importing != nil:
		return "import"
	case c.Actions.NoOp():
		return ""
	}
	return string(c.Actions[0])
}

// changedAttributes names the attributes that differ, but not those that are merely unknown.
func changedAttributes(c *tfjson.Change) []string {
	if c == nil {
		return nil
	}
	before, _ := c.Before.(map[string]any)
	after, _ := c.After.(map[string]any)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(after)), func(name string) bool {
		return before == nil || reflect.DeepEqual(before[name], after[name])
	})
}
