// Package files has the few steps on paths that many packages need, and writes files whole or not at all.
package files

import (
	"os"
	"path/filepath"
	"strings"
)

// Resolve expands a leading ~, and starts a relative path at dir.
func Resolve(dir, name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// Absolute returns a path from the root. It fails only if the working directory is gone, and then returns "".
func Absolute(path string) string {
	path, _ = filepath.Abs(path)
	return path
}

// Exists reports whether a path leads to something.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// IsTaken reports whether there is something at a path, even a link that leads nowhere.
func IsTaken(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsRegular reports whether a path leads to a file that can be read twice, as a pipe cannot.
func IsRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Same reports whether two paths lead to one file or directory.
func Same(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
