// Package record is the file that run --save writes: an inventory as --list prints it,
// with a fingerprint of what each host was configured from under _meta.tf_inventory.
package record

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tf-inventory/tf-inventory/internal/ansible/ssh"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A Record is what the file has beside its inventory.
type Record struct {
	Environment  Environment
	Salt         string
	Seals        map[string]string // see Seal
	Fingerprints map[string]Fingerprint
	HostKeys     ssh.HostKeys
}

// New returns a record of no hosts.
func New() *Record { return &Record{Salt: rand.Text(), Fingerprints: map[string]Fingerprint{}} }

const format = 1

// stored is the layout in the file. Most hosts share their sets of inputs, so each set is written once.
type stored struct {
	Format      int                   `json:"format"`
	Environment Environment           `json:"environment,omitempty"`
	Salt        string                `json:"salt"`
	Seals       map[string]string     `json:"seals,omitempty"`
	Sets        []map[string]string   `json:"sets"`
	Hosts       map[string]storedHost `json:"hosts"`
	HostKeys    ssh.HostKeys          `json:"host_keys,omitempty"`
}

type storedHost struct {
	Entry string `json:"entry"`
	Sets  []int  `json:"sets,omitempty"`
}

// Parse reads the text of a saved inventory. It returns nil for one that has no fingerprints.
func Parse(text []byte) (*Record, error) {
	part := gjson.GetBytes(text, "_meta.tf_inventory")
	if !part.Exists() {
		return nil, nil
	}
	if part.Get("format").Int() > format {
		return nil, hint.Errorf("a later release of tf-inventory wrote it").Hint("upgrade tf-inventory")
	}
	damaged := hint.Errorf("its fingerprints are damaged").Hint("restore it, or delete it so that every host is selected")
	var s stored
	if json.Unmarshal([]byte(part.Raw), &s) != nil || s.Format != format || s.Salt == "" || !s.HostKeys.AreValid() {
		return nil, damaged
	}
	sets := make([]*Set, len(s.Sets))
	for i, digests := range s.Sets {
		sets[i] = NewSet(digests)
	}
	r := &Record{Environment: s.Environment, Salt: s.Salt, Seals: s.Seals, HostKeys: s.HostKeys, Fingerprints: make(map[string]Fingerprint, len(s.Hosts))}
	for name, host := range s.Hosts {
		f := Fingerprint{Entry: host.Entry}
		for _, i := range host.Sets {
			if i < 0 || i >= len(sets) {
				return nil, damaged
			}
			f.Inputs = append(f.Inputs, sets[i])
		}
		r.Fingerprints[name] = f
	}
	return r, nil
}

// JSON returns the file's text.
func (r *Record) JSON(inv *inventory.Inventory) ([]byte, error) {
	s := stored{Format: format, Environment: r.Environment, Salt: r.Salt, Seals: r.Seals, HostKeys: r.HostKeys, Hosts: make(map[string]storedHost, len(r.Fingerprints))}
	places := map[string]int{}
	for _, name := range slices.Sorted(maps.Keys(r.Fingerprints)) {
		f := r.Fingerprints[name]
		host := storedHost{Entry: f.Entry}
		for _, set := range f.Inputs {
			if _, isWritten := places[set.key]; !isWritten {
				places[set.key] = len(s.Sets)
				s.Sets = append(s.Sets, set.digests)
			}
			host.Sets = append(host.Sets, places[set.key])
		}
		s.Hosts[name] = host
	}
	own, err := json.Marshal(s)
	if err != nil {
		return nil, err
	}
	var listing bytes.Buffer
	if err := inv.WriteJSON(&listing); err != nil {
		return nil, err
	}
	const start = `{"_meta":{`
	return slices.Concat([]byte(start+`"tf_inventory":`), own, []byte(","), listing.Bytes()[len(start):]), nil
}
