package source

import (
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/tf-inventory/tf-inventory/internal/decode"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// checkErrored fails if an apply could not save its result, and left a newer state in the
// working directory. state is nil if the backend has none.
func (l *loader) checkErrored(o *origin, state *tfstate.State) error {
	dir := o.dir
	if filepath.Base(o.file) == "terraform.tfstate" {
		dir = filepath.Dir(o.file)
	}
	if dir == "" {
		return nil
	}
	path := filepath.Join(dir, "errored.tfstate")
	text, err := decode.File(path, l.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return hint.Errorf("%s may be newer, and cannot be read: %w", path, err).Hint("make it readable, or delete it if it is obsolete")
	}
	// Both fields are in the clear even if the state is encrypted.
	header := gjson.GetManyBytes(text, "lineage", "serial")
	isNewer := state == nil || (state.Lineage != "" && header[0].Str == state.Lineage && header[1].Int() > state.Serial)
	if !isNewer {
		return nil
	}
	return hint.Errorf("the last apply could not save its state, and left a newer one in %s", path).
		Hint("run terraform state push errored.tfstate in that directory")
}
