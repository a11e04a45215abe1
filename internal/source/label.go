package source

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

// label names each target's source by its folder or file, with as many parents
// as it takes to tell different sources apart.
func label(targets []*target) {
	paths := map[*origin][]string{}
	for _, t := range targets {
		if paths[t.origin] == nil {
			paths[t.origin] = t.origin.parts()
		}
	}
	tail := func(parts []string, n int) string { return strings.Join(parts[max(len(parts)-n, 0):], "-") }
	for _, t := range targets {
		mine, n := paths[t.origin], 1
		for _, theirs := range paths {
			for n < len(mine) && !slices.Equal(mine, theirs) && tail(mine, n) == tail(theirs, n) {
				n++
			}
		}
		t.Label = tail(mine, n)
	}
}

// parts returns the words of the origin's path, less those that every source has.
func (o *origin) parts() []string {
	path := o.backend.Location(backend.Default)
	switch {
	case o.file == "-":
		return []string{"stdin"}
	case o.dir+o.file != "":
		path, _ = filepath.Abs(o.dir + o.file)
	default:
		path, _, _ = strings.Cut(path, " ")
	}
	parts := strings.FieldsFunc(filepath.ToSlash(path), func(r rune) bool { return r == '/' })
	if i := slices.Index(parts, "terraform.tfstate.d"); i > 0 {
		return parts[:i]
	}
	if last := len(parts) - 1; o.dir == "" && last > 0 {
		for _, extension := range []string{".gz", ".json", ".tfstate"} {
			parts[last] = strings.TrimSuffix(parts[last], extension)
		}
		if parts[last] == "terraform" || parts[last] == backend.Default {
			return parts[:last]
		}
	}
	return parts
}
