package build

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// An Outcome is an inventory with what it was built from.
type Outcome struct {
	*mapping.Result
	Config   *config.Config
	Stacks   []stack.Stack
	Refusals []error // why it must not be used
}

// Refused returns the refusals as one error, or nil.
func (o *Outcome) Refused() error {
	if len(o.Refusals) == 0 {
		return nil
	}
	return &mapping.RefusedError{Reasons: o.Refusals, Result: o.Result}
}

// AnsibleSettings returns the connection variables that Ansible finds outside the inventory:
// in its own config, and in group_vars and host_vars beside ours, in the working directory or in dirs.
func (o *Outcome) AnsibleSettings(dirs ...string) (inventory.Surroundings, error) {
	ansibleSettings := setup.AnsibleSettings(append([]string{o.Config.Dir(), "."}, dirs...)...)
	return ansibleSettings, ansibleSettings.Check(o.Inventory)
}

// Save replaces the file that path leads to with content, which only its owner can read.
func (o *Outcome) Save(ctx context.Context, path string, content []byte) error {
	target, err := o.Target(path)
	if err != nil {
		return err
	}
	return files.Replace(ctx, target, content, 0o600)
}

// Target returns the file that Save would write, unless that must not be replaced.
func (o *Outcome) Target(path string) (string, error) {
	path, err := files.FollowLinks(path)
	if err != nil {
		return "", err
	}
	old, err := os.Stat(path)
	var problem string
	switch {
	case strings.HasSuffix(path, ".tfstate"): // even one that is still to be made
		problem = "is the name of a Terraform state"
	case err != nil:
		return path, nil //nolint:nilerr // there is nothing to lose
	case slices.ContainsFunc(o.inputs(), func(input os.FileInfo) bool { return os.SameFile(old, input) }):
		problem = "is one of this run's inputs"
	case !old.Mode().IsRegular():
		problem = "is not a regular file"
	case workdir.IsState(path):
		problem = "contains a Terraform state"
	default:
		return path, nil
	}
	return "", hint.Errorf("%s %s", path, problem).Hint("choose another file")
}

func (o *Outcome) inputs() []os.FileInfo {
	var inputs []os.FileInfo
	add := func(info os.FileInfo, err error) {
		if err == nil {
			inputs = append(inputs, info)
		}
	}
	add(os.Stdin.Stat())
	add(os.Stat(o.Config.File))
	for _, s := range o.Stacks {
		add(os.Stat(s.Location))
	}
	for _, item := range o.Config.Options.BackendConfig {
		add(os.Stat(item))
	}
	return inputs
}
