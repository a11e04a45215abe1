package describe

import (
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
)

type keyFile struct {
	source *draft.Source
	path   string
}

// addKeyFiles names the file of each machine's key, if that is on this disk.
func addKeyFiles(d *draft.Draft, o *options.Options) {
	found := map[keyFile]string{}
	for _, h := range d.Candidates {
		file := keyFile{h.Origin.Source, h.Facts.KeyFile}
		if file.path == "" || !h.Included() || h.Writes("ansible_private_key_file") {
			continue
		}
		absolute, isKnown := found[file]
		if !isKnown {
			absolute = file.locate(d, o)
			found[file] = absolute
		}
		if absolute != "" {
			d.Derive(h, "ansible_ssh_private_key_file", absolute, "the file in which the state keeps a key that it accepts")
		}
	}
}

func (f keyFile) locate(d *draft.Draft, o *options.Options) string {
	path, exists := f.path, false
	if o.Locate != nil {
		path, exists = o.Locate(&f.source.Stack, f.path)
	}
	if exists {
		return path
	}
	d.Warn("%s: the key file %s is not on this disk, so its hosts get no key. Run terraform apply to write it", f.source.Location, path)
	return ""
}
