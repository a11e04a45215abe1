package words

import (
	"regexp"
	"sync"
)

// LazyRegexp returns a pattern that is compiled on first use. That keeps the work out of start-up, which every Ansible command pays for.
func LazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
