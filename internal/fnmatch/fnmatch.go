// Package fnmatch matches globs against the names of hosts, groups and workspaces.
package fnmatch

import (
	"path"
	"strings"
)

// Match reports whether a name fits a glob: * is any text, ? is one character, [a-c] is one of
// those, [!a-c] or [^a-c] is any other, and \ escapes. A glob that is not valid matches nothing.
func Match(glob, name string) bool {
	matches, _ := path.Match(ForPath(glob), name)
	return matches
}

// IsValid reports whether a glob's brackets and escapes are complete.
func IsValid(glob string) bool {
	_, err := path.Match(ForPath(glob), "")
	return err == nil
}

// ForPath spells a glob as path.Match reads it.
func ForPath(glob string) string {
	if !strings.Contains(glob, "[!") {
		return glob
	}
	return strings.NewReplacer(`\\`, `\\`, `\[`, `\[`, "[!", "[^").Replace(glob)
}
