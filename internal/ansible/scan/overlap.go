package scan

import (
	"path"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/lists"
)

// NamesOverlap reports whether two globs, whose only wildcard is *, can match one name.
func NamesOverlap(a, b string) bool {
	aStart, _, aIsGlob := strings.Cut(a, unknown)
	bStart, _, bIsGlob := strings.Cut(b, unknown)
	aEnd, bEnd := a[strings.LastIndex(a, unknown)+1:], b[strings.LastIndex(b, unknown)+1:]
	startsFit := (aIsGlob && strings.HasPrefix(bStart, aStart)) || (bIsGlob && strings.HasPrefix(aStart, bStart))
	endsFit := (aIsGlob && strings.HasSuffix(bEnd, aEnd)) || (bIsGlob && strings.HasSuffix(aEnd, bEnd))
	return a == b || (startsFit && endsFit)
}

// pathsOverlap reports whether a file that one glob writes can be one that another reads. Either may name a directory.
func pathsOverlap(written, read string) bool {
	if strings.HasPrefix(written, unknown) { // it may be anywhere, so only its last part can tell
		isNamed := path.Base(written) != unknown && path.Base(read) != unknown
		return (isNamed || strings.HasPrefix(read, unknown)) && NamesOverlap(path.Base(written), path.Base(read))
	}
	if path.IsAbs(written) != path.IsAbs(read) {
		return false
	}
	for written != "" && read != "" && written != "." && read != "." {
		var writtenPart, readPart string
		writtenPart, written, _ = strings.Cut(written, "/")
		readPart, read, _ = strings.Cut(read, "/")
		if !NamesOverlap(writtenPart, readPart) {
			return false
		}
	}
	return true
}

// MayRead reports whether it may read a file that is written at a glob.
func (u *Uses) MayRead(written string) bool {
	if u.mayRead == nil {
		u.mayRead = map[string]bool{}
		u.computedOpens = lists.Filter(u.opens, func(glob string) bool { return strings.Contains(glob, unknown) })
	}
	answer, isKnown := u.mayRead[written]
	if !isKnown {
		overlaps := func(read string) bool { return pathsOverlap(written, read) }
		answer = slices.ContainsFunc(u.computedOpens, overlaps) || slices.ContainsFunc(u.opensNear(written), overlaps)
		u.mayRead[written] = answer
	}
	return answer
}

// opensNear returns the paths that start as a glob does, and the directories above it. A large project has too many to try each.
func (u *Uses) opensNear(glob string) []string {
	start, _, _ := strings.Cut(glob, unknown)
	if start == "" || start == "." {
		return u.opens
	}
	first, _ := slices.BinarySearch(u.opens, start)
	end, _ := slices.BinarySearch(u.opens, start+"\xff")
	near := slices.Clip(u.opens[first:end])
	for dir := start; dir != "." && dir != "/"; {
		dir = path.Dir(dir)
		if _, isRead := slices.BinarySearch(u.opens, dir); isRead {
			near = append(near, dir)
		}
	}
	return near
}
