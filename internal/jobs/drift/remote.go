package drift

import (
	"context"
	"errors"
	"os/exec"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/source/cli"
)

// PlanRemotely is Plan for a workspace whose runs are remote. Saving the plan is refused
// there, or leaves a run that someone could apply, so it goes by what Terraform prints.
func (r *Report) PlanRemotely(ctx context.Context, terraform *cli.Terraform, workspace string, args []string) error {
	const hasChanges = 2
	printed, err := terraform.Run(ctx, workspace, append([]string{"plan", "-no-color", "-lock=false", "-detailed-exitcode"}, args...)...)
	var exit *exec.ExitError
	if !errors.As(err, &exit) || exit.ExitCode() != hasChanges {
		return err
	}
	changes := printedChanges(string(printed))
	if len(changes) == 0 {
		changes = []Resource{{Address: "(the plan)", Action: "update"}}
	}
	for _, c := range changes {
		c.Source = terraform.Dir
		c.Workspace = workspace
		r.add(c)
	}
	return nil
}

// headings are the ways in which a plan announces a change to a resource, after its address.
var headings = []struct{ text, action string }{
	{" will be created", "create"},
	{" will be updated in-place", "update"},
	{" will be destroyed", "delete"},
	{" is tainted, so must be replaced", "replace"},
	{" is tainted, so it must be replaced", "replace"},
	{" must be replaced", "replace"},
	{" will be replaced", "replace"},
	{" will be imported", "import"},
	{" has moved to ", "move"},
	{" will no longer be managed", "forget"},
	{" will be removed from the OpenTofu state", "forget"},
}

// printedChanges reads the headings alone. The values below them are indented further.
func printedChanges(plan string) []Resource {
	var changes []Resource
	for line := range strings.Lines(plan) {
		heading, isHeading := strings.CutPrefix(line, "  # ")
		if !isHeading { // Terraform indents the heading of a forget less
			heading, isHeading = strings.CutPrefix(line, " # ")
		}
		if !isHeading {
			continue
		}
		for _, known := range headings {
			address, _, found := strings.Cut(heading, known.text)
			if found {
				changes = append(changes, Resource{Address: address, Action: known.action})
				break
			}
		}
	}
	return changes
}
