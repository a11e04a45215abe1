package workdir

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tf-inventory/tf-inventory/internal/decode"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

// A record is the backend as terraform init wrote it down.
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
	}
	if err != nil {
		return record{}, err
	}
	if len(text) > 0 && json.Unmarshal(text, &file) != nil {
		return record{}, hint.Errorf("%s is damaged", path).Hint("run terraform init -reconfigure")
	}
	if file.StateStore.Type != "" {
		return record{Type: "state_store"}, nil
	}
	return file.Backend, nil
}

// compare notes where the files, which d holds so far, have moved on from the record.
func (d *Dir) compare(path string, recorded record) {
	if d.Backend == recorded.Type {
		d.Edited = d.edits(path, recorded.Config)
		return
	}
	d.Outdated = hint.Errorf("it was initialised with the %s backend, and its files now name %s", recorded.Type, cmp.Or(d.Backend, "none")).
		Hint("run terraform init, with -reconfigure or -migrate-state")
}

// edits evaluates the block's variables as OpenTofu would now. An argument that needs
// a function counts as edited. One whose variable has no value here is as it was recorded.
func (d *Dir) edits(path string, recorded map[string]any) []string {
	if len(d.Dynamic) == 0 {
		return differing(d.Args, recorded)
	}
	inputs := readScope(path)
	known := inputs.context()
	written, unsure := evaluate(d.block, func(e hcl.Expression) (any, bool) {
		if inputs.lacksInput(e, map[string]bool{}) {
			return nil, true
		}
		return Constant(e, known)
	})
	names := differing(written, recorded)
	for _, name := range unsure {
		argument, _, _ := strings.Cut(name, ".")
		names = append(names, argument)
	}
	return lists.Distinct(names)
}

// differing names the constants that the record has otherwise. Lists are passed over, as it may reorder them.
func differing(written, recorded map[string]any) []string {
	var names []string
	is, was := backend.Args{Values: written}, backend.Args{Values: recorded}
	for _, name := range slices.Sorted(maps.Keys(written)) {
		_, isBlock := written[name].(map[string]any)
		changedInside := isBlock && name != "tags" && differing(is.Block(name).Values, was.Block(name).Values) != nil
		changed := is.String(name) != "" && is.String(name) != was.String(name)
		if changed || changedInside {
			names = append(names, name)
		}
	}
	return names
}
