// Package workdir reads what a Terraform working directory says about its
// state, without running Terraform.
package workdir

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/text/decode"
)

const maxFile = 64 << 20

// Dir is a working directory.
type Dir struct {
	Backend     string // empty if none is configured
	Args        map[string]any
	Initialised bool   // terraform init recorded the backend
	Dynamic     string // an argument that only OpenTofu can evaluate, if there is one
	Workspace   string // the selected one
	IsTofu      bool   // its files show that OpenTofu runs it
	Terragrunt  bool
}

// Read looks at the directory at path.
func Read(path string) (*Dir, error) {
	d := &Dir{}
	data := backend.Resolve(path, cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform"))
	selected, _ := decode.File(filepath.Join(data, "environment"), maxFile)
	d.Workspace = cmp.Or(strings.TrimSpace(string(selected)), backend.Default)
	_, err := os.Stat(filepath.Join(path, "terragrunt.hcl"))
	d.Terragrunt = err == nil
	files, _ := ConfigFiles(path)
	lock, _ := os.ReadFile(filepath.Join(path, ".terraform.lock.hcl"))
	d.IsTofu = bytes.Contains(lock, []byte("tofu init")) ||
		slices.ContainsFunc(files, func(name string) bool { return strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tofu") })

	recorded, err := readRecord(filepath.Join(data, "terraform.tfstate"))
	if err != nil {
		return nil, err
	}
	// A record of the local backend may date from before a move to another, so
	// the files are asked too: a leftover local state must never win.
	if recorded.Type == "" || recorded.Type == "local" {
		if err := d.readFiles(path); err != nil {
			return nil, err
		}
	}
	if recorded.Type != "" && (d.Backend == "" || d.Backend == "local") {
		d.Backend, d.Args, d.Initialised, d.Dynamic = recorded.Type, recorded.Config, true, ""
	}
	return d, nil
}

type record struct {
	Type   string
	Config map[string]any
}

func readRecord(path string) (record, error) {
	var file struct {
		Backend    record
		StateStore record `json:"state_store"`
	}
	text, err := decode.File(path, maxFile)
	if errors.Is(err, fs.ErrNotExist) {
		return record{}, nil
	} else if err != nil {
		return record{}, err
	}
	if len(text) > 0 && json.Unmarshal(text, &file) != nil {
		return record{}, fmt.Errorf("%s is damaged; run terraform init -reconfigure", path)
	}
	if file.StateStore.Type != "" {
		return record{Type: "state_store"}, nil
	}
	return file.Backend, nil
}

// isConfig reports whether Terraform or OpenTofu reads a file of this name as configuration.
func isConfig(name string) bool {
	ext := filepath.Ext(strings.TrimSuffix(name, ".json"))
	return (ext == ".tf" || ext == ".tofu") && !strings.HasPrefix(name, ".")
}

// ConfigFiles returns a directory's configuration files in the order in which
// they apply: overrides last, and a .tofu file in place of its .tf twin.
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
		twin := stem + ".tofu"
		if isJSON {
			twin += ".json"
		}
		switch {
		case entry.IsDir() || !isConfig(name) || twin != name && present[twin]:
		case stem == "override" || strings.HasSuffix(stem, "_override"):
			overrides = append(overrides, filepath.Join(dir, name))
		default:
			files = append(files, filepath.Join(dir, name))
		}
	}
	return append(files, overrides...), err
}
