package source

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

// label names each target's source by its directory or file, with as many parents
// as it takes to tell different sources apart.
func label(targets []*target) {
	paths := map[*origin][]string{}
	longest := 0
	for _, t := range targets {
		if paths[t.origin] == nil {
			paths[t.origin] = t.origin.parts()
			longest = max(longest, len(paths[t.origin]))
		}
	}
	// For each ending, the different paths that have it.
	endings := map[ending]map[string]bool{}
	for _, parts := range paths {
		for n := 1; n <= longest; n++ {
			key := endingOf(parts, n)
			if endings[key] == nil {
				endings[key] = map[string]bool{}
			}
			endings[key][strings.Join(parts, "/")] = true
		}
	}
	for _, t := range targets {
		parts, n := paths[t.origin], 1
		for n < len(parts) && len(endings[endingOf(parts, n)]) > 1 {
			n++
		}
		t.Label = endingOf(parts, n).text
		t.Folder = strings.Join(parts[:max(len(parts)-1, 0)], "/")
	}
}

// An ending is the last parts of a path.
type ending struct {
	text  string
	parts int // at most
}

func endingOf(parts []string, n int) ending {
	return ending{strings.Join(parts[max(len(parts)-n, 0):], "-"), n}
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
