package record

import (
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"slices"
	"strconv"

	"github.com/tf-inventory/tf-inventory/internal/lists"
)

// A Fingerprint is what one host was configured from.
type Fingerprint struct {
	Entry  string // the digest of its name, variables and groups in the inventory
	Inputs []*Set // none if its last run did not finish
}

// IsFinished reports whether the host's last run left nothing undone.
func (f Fingerprint) IsFinished() bool { return len(f.Inputs) > 0 }

// A Set is the digests of some inputs by their names, such as those of one play.
type Set struct {
	digests map[string]string
	key     string
}

// NewSet returns a set, which keeps the map.
func NewSet(digests map[string]string) *Set {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(digests)) {
		parts = append(parts, name, digests[name])
	}
	return &Set{digests, Digest(parts...)}
}

// Key returns a digest of the whole set.
func (s *Set) Key() string { return s.key }

// Digest is a quick hash, for texts that are digests themselves or that the record shows anyway.
func Digest(parts ...string) string {
	var text []byte
	for _, part := range parts {
		text = strconv.AppendInt(text, int64(len(part)), 10)
		text = append(append(text, ':'), part...)
	}
	sum := sha256.Sum256(text)
	return encode(sum[:])
}

const digestSize = 15

func encode(sum []byte) string { return base64.RawURLEncoding.EncodeToString(sum[:digestSize]) }

// A Comparer finds the inputs that differ between fingerprints. It remembers its answers, as most hosts differ alike.
type Comparer map[string][]string

// Changed returns the names of the inputs that differ, or that only one side has, in order.
func (c Comparer) Changed(was, is Fingerprint) []string {
	if slices.EqualFunc(was.Inputs, is.Inputs, func(a, b *Set) bool { return a.key == b.key }) {
		return nil
	}
	key := Digest(slices.Concat(lists.Map(was.Inputs, (*Set).Key), []string{""}, lists.Map(is.Inputs, (*Set).Key))...)
	if names, isKnown := c[key]; isKnown {
		return names
	}
	old, now := was.digests(), is.digests()
	var names []string
	for name := range old {
		if now[name] != old[name] {
			names = append(names, name)
		}
	}
	for name := range now {
		if _, wasInput := old[name]; !wasInput {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	c[key] = names
	return names
}

func (f Fingerprint) digests() map[string]string {
	all := map[string]string{}
	for _, set := range f.Inputs {
		maps.Copy(all, set.digests)
	}
	return all
}
