// Package workdir reads what a Terraform working directory says about its
// state, without running Terraform.
package workdir

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tf-inventory/tf-inventory/internal/decode"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

const maxFile = 64 << 20

// Dir is a working directory.
type Dir struct {
	Backend     string // empty if none is configured
	Args        map[string]any
	Initialised bool     // terraform init recorded the backend
	Dynamic     []string // the arguments that only OpenTofu can evaluate, nested ones with dots
	Workspace   string   // the selected one
	IsTofu      bool     // its files show that OpenTofu runs it
	Terragrunt  bool

	Outdated error    // set if the files name another backend than the recorded one
	Edited   []string // the arguments that the files may give otherwise than the record

	block hcl.Body // the backend's
}

// Read looks at the directory at path.
func Read(path string) (*Dir, error) {
	if isTerraformStack(path) {
		return nil, hint.Errorf("it is a Terraform Stacks configuration, and Stacks are not supported").
			Hint("save the outputs that list your machines as JSON, and give that file as the source")
	}
	d := &Dir{}
	data := files.Resolve(path, cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform"))
	selected, _ := decode.File(filepath.Join(data, "environment"), maxFile)
	d.Workspace = cmp.Or(strings.TrimSpace(string(selected)), backend.Default)
	d.Terragrunt = files.Exists(filepath.Join(path, "terragrunt.hcl")) || files.Exists(filepath.Join(path, "terragrunt.hcl.json"))
	files, _ := ConfigFiles(path)
	lock, _ := os.ReadFile(filepath.Join(path, ".terraform.lock.hcl"))
	d.IsTofu = bytes.Contains(lock, []byte("tofu init")) ||
		slices.ContainsFunc(files, func(name string) bool { return strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tofu") })

	recorded, err := readRecord(filepath.Join(data, "terraform.tfstate"))
	if err != nil {
		return nil, err
	}
	filesErr := d.readFiles(path)
	// A record of the local backend may date from before a move to another, and a leftover local state must never win.
	isFresh := recorded.Type == "" || recorded.Type == "local"
	movedOn := recorded.Type == "local" && d.Backend != "" && d.Backend != "local"
	switch {
	case isFresh && filesErr != nil:
		return nil, filesErr
	case recorded.Type == "" || movedOn:
		return d, nil
	case filesErr == nil && len(files) > 0 && !d.Terragrunt: // which writes its block elsewhere
		d.compare(path, recorded)
	}
	d.Backend = recorded.Type
	d.Args = recorded.Config
	d.Initialised = true
	d.Dynamic = nil
	return d, nil
}

// Missing returns the Dynamic arguments that args do not give either.
func (d *Dir) Missing(args backend.Args) []string {
	return slices.DeleteFunc(slices.Clone(d.Dynamic), func(name string) bool {
		within := args
		steps := strings.Split(name, ".")
		for _, block := range steps[:len(steps)-1] {
			within = within.Block(block)
		}
		return within.Values[steps[len(steps)-1]] != nil
	})
}

// isConfig reports whether Terraform or OpenTofu reads a file of this name as configuration.
func isConfig(name string) bool {
	ext := filepath.Ext(strings.TrimSuffix(name, ".json"))
	return (ext == ".tf" || ext == ".tofu") && !strings.HasPrefix(name, ".")
}

// ConfigFiles returns a directory's configuration files in the order in which
// they apply: overrides last, and a .tofu file in place of its .tf duplicate.
func ConfigFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	present := map[string]bool{}
	for _, entry := range entries {
		present[entry.Name()] = true
	}
	var files, overrides []string
	for _, entry := range entries {
		name := entry.Name()
		bare, isJSON := strings.CutSuffix(name, ".json")
		stem := strings.TrimSuffix(bare, filepath.Ext(bare))
		duplicate := stem + ".tofu"
		if isJSON {
			duplicate += ".json"
		}
		switch {
		case entry.IsDir(), !isConfig(name), duplicate != name && present[duplicate]:
			continue
		case stem == "override" || strings.HasSuffix(stem, "_override"):
			overrides = append(overrides, filepath.Join(dir, name))
		default:
			files = append(files, filepath.Join(dir, name))
		}
	}
	return append(files, overrides...), err
}
