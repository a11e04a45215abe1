package workdir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/text/decode"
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
		return record{}, fmt.Errorf("%s is damaged; run terraform init -reconfigure", path)
	}
	if file.StateStore.Type != "" {
		return record{Type: "state_store"}, nil
	}
	return file.Backend, nil
}

// compare notes where the files, which d holds so far, have moved on from the record.
func (d *Dir) compare(recorded record) {
	const advice = "; run terraform init, with -reconfigure or -migrate-state"
	switch d.Backend {
	case recorded.Type:
		d.Edited = differing(d.Args, recorded.Config)
	case "":
		d.Outdated = errors.New("it was initialised with the " + recorded.Type + " backend, and its files now name none" + advice)
	default:
		d.Outdated = errors.New("it was initialised with the " + recorded.Type + " backend, and its files now name " + d.Backend + advice)
	}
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
