package source

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/source/pattern"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
)

// A glob is one source that may match many origins.
type glob struct {
	text       string
	isDeep     bool // it has **, and so passes over directories without state
	isSelected bool // select narrows it, perhaps to nothing
	origins    []*origin
}

// expandGlob returns an origin for each file or directory that a source matches.
func (l *loader) expandGlob(spec Spec) ([]*origin, error) {
	g := &glob{text: files.Resolve(spec.Dir, spec.Path), isSelected: l.selection.touches(spec.Path)}
	matches, err := l.matchFiles(spec, g)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", g.text, err)
	}
	for _, match := range matches {
		if err := workdir.CheckStack(match.Path); err != nil {
			return nil, err
		}
	}
	if g.isDeep {
		matches = l.withoutModules(matches)
	}
	if len(matches) == 0 && !g.isSelected {
		return nil, fmt.Errorf("%s: the glob matches nothing", g.text)
	}
	l.several = l.several || len(matches) > 1
	for _, match := range matches {
		spec.Path = match.Path
		o, err := l.newOrigin(spec)
		if err != nil {
			return nil, o.explain(err)
		}
		o.glob = g
		o.wildcards = match.Values
		g.origins = append(g.origins, o)
	}
	return g.origins, nil
}

func (l *loader) matchFiles(spec Spec, g *glob) ([]pattern.Match, error) {
	start, text := splitStart(spec.Dir, spec.Path)
	patterns, err := l.selection.narrow(text, nil)
	if err != nil {
		return nil, err
	}
	var matches []pattern.Match
	for _, p := range patterns {
		found, err := p.Walk(start)
		if err != nil {
			return nil, err
		}
		g.isDeep = p.IsDeep()
		matches = append(matches, found...)
	}
	slices.SortFunc(matches, func(a, b pattern.Match) int { return lists.CompareNaturally(a.Path, b.Path) })
	return matches, nil
}

// splitStart returns the directory that a glob starts from, which is no pattern whatever its name, and the rest.
func splitStart(dir, text string) (start, rest string) {
	rest, isInHome := strings.CutPrefix(filepath.ToSlash(text), "~/")
	volume := filepath.VolumeName(text)
	switch {
	case isInHome:
		return files.Resolve("", "~/"), rest
	case filepath.IsAbs(text):
		return volume + string(filepath.Separator), strings.TrimLeft(rest[len(volume):], "/")
	}
	return dir, rest
}

// withoutModules drops the directories that cannot have a state.
func (l *loader) withoutModules(matches []pattern.Match) []pattern.Match {
	kinds := map[string]workdir.Kind{}
	hasUnits := false
	for _, match := range matches {
		info, err := os.Stat(match.Path)
		kinds[match.Path] = workdir.Root // a file is read, and an error is reported
		if err == nil && info.IsDir() {
			kinds[match.Path] = workdir.KindOf(match.Path)
		}
		hasUnits = hasUnits || kinds[match.Path] == workdir.Unit
	}
	return slices.DeleteFunc(matches, func(match pattern.Match) bool {
		kind := kinds[match.Path]
		// An empty backend block is for Terragrunt to fill, where there is Terragrunt.
		isModule := kind == workdir.Module || (kind == workdir.Unconfigured && hasUnits)
		if isModule {
			l.passedOver = append(l.passedOver, match.Path)
		}
		return isModule || kind == workdir.Other
	})
}
