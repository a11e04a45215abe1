package workdir

import (
	"bytes"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tf-inventory/tf-inventory/internal/decode"
	"github.com/tf-inventory/tf-inventory/internal/files"
)

// Kind is what a directory in a tree of Terraform code is.
type Kind int

// The kinds.
const (
	Other        Kind = iota // it has nothing of Terraform's
	Module                   // it has code, but no backend and no state
	Unconfigured             // its backend block is empty, and it was not initialised
	Unit                     // Terragrunt runs it
	Root                     // it has a backend or a local state
)

// KindOf looks at a directory's files alone.
func KindOf(dir string) Kind {
	d, err := Read(dir)
	if err != nil {
		return Root // so that reading it reports the error
	}
	files, _ := ConfigFiles(dir)
	switch {
	case d.Terragrunt && (len(files) > 0 || runsModule(dir)):
		return Unit
	case d.Backend != "" && d.Backend != "local" && !d.Initialised && len(d.Args) == 0:
		return Unconfigured
	case d.Backend != "" || hasTraceOfState(dir):
		return Root
	case len(files) > 0:
		return Module
	}
	return Other
}

func hasTraceOfState(dir string) bool {
	names := []string{"terraform.tfstate", "terraform.tfstate.d", "terraform.tfstate.backup", ".terraform.tfstate.lock.info", "errored.tfstate"}
	return slices.ContainsFunc(names, func(name string) bool { return files.Exists(filepath.Join(dir, name)) })
}

// runsModule tells a unit from the terragrunt.hcl at the top of a tree, which only others include.
func runsModule(dir string) bool {
	for _, name := range []string{"terragrunt.hcl", "terragrunt.hcl.json"} {
		text, err := decode.File(filepath.Join(dir, name), maxFile)
		if err != nil {
			continue
		}
		body, err := Parse(name, text, filepath.Ext(name) == ".json")
		if err != nil {
			return true // Terragrunt says what is wrong
		}
		native, isNative := body.(*hclsyntax.Body)
		if !isNative {
			return bytes.Contains(text, []byte(`"source"`)) || bytes.Contains(text, []byte(`"include"`))
		}
		return slices.ContainsFunc(native.Blocks, func(block *hclsyntax.Block) bool {
			return block.Type == "include" || (block.Type == "terraform" && block.Body.Attributes["source"] != nil)
		})
	}
	return false
}
