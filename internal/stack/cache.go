package stack

import (
	"runtime"
	"sync"
	"weak"

	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A Cache keeps what was worked out from each state, for as long as others keep that state. The zero value is empty.
type Cache[K comparable, V any] struct{ known sync.Map }

type cacheKey[K comparable] struct {
	state weak.Pointer[tfstate.State]
	key   K
}

// Get returns the value for a state and a key, and calls compute if it has none. Several may call it at once.
func (c *Cache[K, V]) Get(state *tfstate.State, key K, compute func() V) V {
	entry := any(cacheKey[K]{weak.Make(state), key})
	if cached, isKnown := c.known.Load(entry); isKnown {
		return cached.(V)
	}
	value := compute()
	c.known.Store(entry, value)
	runtime.AddCleanup(state, c.known.Delete, entry)
	return value
}
