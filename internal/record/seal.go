package record

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/crypto/argon2"

	"github.com/tf-inventory/tf-inventory/internal/lists"
)

// The cost of Argon2id. A record's digests depend on it, so a change selects every host.
const (
	passes    = 1
	memoryKiB = 8 << 10
)

// Seal turns plain hashes of inputs, by name, into digests that may be stored: salted, and slow to guess a password from.
//
// Sealing thousands of inputs on every run would be slow too. So they form a tree by the hashes of their names, and each
// branch has a seal of all that is below it. Where that is as the record has it, so are the seals below.
func (r *Record) Seal(hashes map[string][]byte) map[string]string {
	s := &sealer{salt: []byte(r.Salt), old: r.Seals, seals: map[string]string{}, slots: make(chan struct{}, runtime.NumCPU())}
	leaves := lists.Map(slices.Sorted(maps.Keys(hashes)), func(name string) leaf {
		path := sha256.Sum256([]byte(name))
		return leaf{name, hex.EncodeToString(path[:]), hashes[name]}
	})
	if len(leaves) > 0 {
		s.seal(leaves, 0, false)
	}
	r.Seals = s.seals
	return s.seals
}

type leaf struct {
	name, path string
	hash       []byte
}

type sealer struct {
	salt  []byte
	old   map[string]string
	slots chan struct{}

	mu    sync.Mutex
	seals map[string]string // by an input's name, or by # and a branch's path
}

func (s *sealer) seal(leaves []leaf, depth int, isUnchanged bool) {
	name := leaves[0].name
	if len(leaves) > 1 {
		name = "#" + leaves[0].path[:depth]
	}
	seal := s.old[name]
	if !isUnchanged || seal == "" {
		seal = s.compute(leaves)
	}
	s.mu.Lock()
	s.seals[name] = seal
	s.mu.Unlock()
	if len(leaves) == 1 {
		return
	}
	var branches sync.WaitGroup
	for _, branch := range lists.Partition(leaves, func(l leaf) byte { return l.path[depth] }) {
		branches.Go(func() { s.seal(branch, depth+1, seal == s.old[name]) })
	}
	branches.Wait()
}

func (s *sealer) compute(leaves []leaf) string {
	s.slots <- struct{}{}
	defer func() { <-s.slots }()
	var text []byte
	for _, l := range leaves {
		text = append(append(text, l.path...), l.hash...)
	}
	return encode(argon2.IDKey(text, s.salt, passes, memoryKiB, 1, digestSize))
}
