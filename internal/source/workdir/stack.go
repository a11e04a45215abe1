package workdir

import (
	"path/filepath"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/hint"
)

// stackDir is where Terragrunt generates the units of a stack.
const stackDir = ".terragrunt-stack"

// CheckStack fails if dir defines a Terragrunt stack whose units are not all there to be read.
func CheckStack(dir string) error {
	file := filepath.Join(dir, "terragrunt.stack.hcl")
	if !files.Exists(file) || isGenerated(file) {
		return nil
	}
	return hint.Errorf("%s: its Terragrunt stack is not generated, so its machines are unknown", dir).
		Hint("run terragrunt stack generate in that directory")
}

func isGenerated(file string) bool {
	dir := filepath.Dir(file)
	bodies := parseAll([]string{file})
	for _, body := range bodies {
		for _, block := range slices.Concat(Blocks(body, "unit", "name"), Blocks(body, "stack", "name")) {
			args, _ := values(block.Body)
			path, _ := args["path"].(string) // if it is not a constant, only the stack's directory can be checked
			home := filepath.Join(dir, stackDir)
			if args["no_dot_terragrunt_stack"] == true {
				home = dir
			}
			if !files.Exists(filepath.Join(home, path)) {
				return false
			}
		}
	}
	return len(bodies) > 0
}

// isTerraformStack reports whether dir holds a configuration of Terraform Stacks, and no ordinary one.
func isTerraformStack(dir string) bool {
	files, _ := ConfigFiles(dir)
	isStackFile := func(pattern string) bool {
		found, _ := filepath.Glob(filepath.Join(dir, pattern))
		return len(found) > 0
	}
	return len(files) == 0 && slices.ContainsFunc([]string{"*.tfdeploy.hcl", "*.tfcomponent.hcl", "*.tfstack.hcl"}, isStackFile)
}
