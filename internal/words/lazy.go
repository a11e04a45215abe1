package words

import (
	"regexp"
	"sync"
)

// This file keeps work out of start-up, which every Ansible command pays for.

// LazyRegexp returns a pattern that is compiled on first use.
func LazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
