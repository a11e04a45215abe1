// Package lazy keeps work out of start-up, which every Ansible command pays for.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a pattern that is compiled on first use.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
